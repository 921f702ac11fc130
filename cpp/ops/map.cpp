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

void describe_input(kernels::MapOperand& operand, const MapInput& input) {
  const auto [tensor, as, kernel_dtype] = input;
  operand.memory = strided(*tensor);
  operand.kernel_width = width_of(kernel_dtype);
  const DType own = tensor->dtype();
  if (own == as && as == kernel_dtype) return;
  // Only a float dtype can change a value on the way.
  operand.converter = kernels::Converter(own, is_float(as) ? as : own).then(kernel_dtype);
}

void describe_output(kernels::MapOperand& operand, const Tensor& out, DType result_dtype) {
  operand.memory = strided(out);
  operand.kernel_width = width_of(result_dtype);
  if (result_dtype != out.dtype()) operand.converter = kernels::Converter(result_dtype, out.dtype());
}

Tensor result_in(const Tensor* out, DType dtype, const Shape& shape) {
  if (out == nullptr) return Tensor::empty(dtype, shape);
  out->require_computable();
  out->require_output(dtype, shape);
  return *out;
}

void map_into(const Tensor& out, DType result_dtype, const kernels::MapTask& task,
              std::span<const MapInput> inputs) {
  std::array<kernels::MapOperand, kernels::kMaxOperands> operands;
  describe_output(operands[0], out, result_dtype);
  std::vector<Tensor> copies;
  for (size_t k = 1; k <= inputs.size(); ++k) {
    MapInput input = inputs[k - 1];
    if (is_clobbered(*input.tensor, out)) {
      copies.reserve(inputs.size());
      input.tensor = &copies.emplace_back(clone(*input.tensor));
    }
    describe_input(operands[k], input);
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
