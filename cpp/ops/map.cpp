#include "ops/map.h"

#include <vector>

#include "ops/copy.h"

namespace tensorlane {

bool is_clobbered(const Tensor& in, const Tensor& out) {
  const Storage& a = in.storage();
  const Storage& b = out.storage();
  const std::less<> before;
  if (!before(a.data(), b.data() + b.size()) || !before(b.data(), a.data() + a.size())) return false;
  const bool coincides = in.bytes() == out.bytes() && bits_of(in.dtype()) == bits_of(out.dtype()) &&
                         in.shape() == out.shape() && in.strides() == out.strides();
  return !coincides && in.overlaps(out);
}

void map_into(const Tensor& out, DType result_dtype, const kernels::MapTask& task,
              std::span<const MapInput> inputs) {
  std::array<kernels::MapOperand, kernels::kMaxOperands> operands;
  const auto describe = [&](size_t k, const Tensor& t, DType kernel_dtype) {
    operands[k].memory = strided(t);
    operands[k].kernel_width = width_of(kernel_dtype);
  };
  describe(0, out, result_dtype);
  if (result_dtype != out.dtype()) operands[0].converter = kernels::Converter(result_dtype, out.dtype());

  std::vector<Tensor> copies;
  for (size_t k = 1; k <= inputs.size(); ++k) {
    auto [tensor, as, kernel_dtype] = inputs[k - 1];
    if (is_clobbered(*tensor, out)) {
      copies.reserve(inputs.size());
      tensor = &copies.emplace_back(clone(*tensor));
    }
    describe(k, *tensor, kernel_dtype);
    const DType own = tensor->dtype();
    if (own == as && as == kernel_dtype) continue;
    // Only a float dtype can change a value on the way.
    operands[k].converter = kernels::Converter(own, is_float(as) ? as : own).then(kernel_dtype);
  }
  kernels::map(task, out.shape(), std::span(operands).first(inputs.size() + 1));
}

Tensor map_lines(const kernels::LineTask& task, const Tensor& t, int axis, DType result_dtype) {
  Tensor result = Tensor::empty(result_dtype, t.shape());
  map_lines_into(result, task, t, axis);
  return result;
}

void map_lines_into(const Tensor& out, const kernels::LineTask& task, const Tensor& t, int axis) {
  if (t.size() > 0)
    kernels::map_lines(task, t.shape(), axis, strided(t), t.dtype(), strided(out), out.dtype());
}

}  // namespace tensorlane
