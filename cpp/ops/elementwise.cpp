#include "ops/elementwise.h"

#include <cmath>
#include <cstring>

#include "core/error.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/map.h"

namespace tensorlane {
namespace {

using kernels::kMaxInputs;
using kernels::ResultRule;

// The dtype that a scalar has when nothing else gives it one.
DType own_dtype(const Scalar& scalar) {
  return scalar.dtype() == DType::Float64 ? DType::Float32 : scalar.dtype();
}

// Tensors decide the dtype, and scalars take it. Only bool gives way to a scalar.
DType common_dtype(std::span<const Operand> operands, ResultRule rule) {
  DType common = DType::Bool;
  bool has_wide_integer = false;
  bool has_integer = false;
  for (const Operand& operand : operands) {
    if (operand.tensor() == nullptr) continue;
    operand.tensor()->require_computable();
    const DType dtype = operand.tensor()->dtype();
    has_integer |= is_integer(dtype);
    has_wide_integer |= is_integer(dtype) && bits_of(dtype) >= 32;
    if (dtype != common) common = promote(common, dtype);
  }
  if (common == DType::Bool) {
    for (const Operand& operand : operands) {
      if (operand.tensor() == nullptr) common = promote(common, own_dtype(operand.scalar()));
    }
  }
  // A comparison has no result dtype to keep small, so integers meet floats where they keep their digits.
  if (rule == ResultRule::Comparison && has_integer && is_float(common)) {
    return has_wide_integer ? DType::Float64 : arithmetic_dtype(common);
  }
  return rule == ResultRule::Float ? float_dtype(common) : common;
}

// The inputs of one call as tensors. A scalar becomes one element on the stack.
class Inputs {
 public:
  Inputs() = default;
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs() = default;

  void add(const Operand& operand, DType as, DType kernel_dtype) {
    const Tensor* tensor = operand.tensor();
    if (tensor == nullptr) {
      bits_[count_] = encode_element(operand.scalar(), as);
      tensor = &scalars_[count_].emplace(borrow_element(bits_[count_], as));
    }
    inputs_[count_++] = {tensor, as, kernel_dtype};
    if (!tensor->shape().empty() && tensor->shape() != shape_)
      shape_ = broadcast_shapes(shape_, tensor->shape());
  }

  const Tensor& operator[](size_t k) const { return *inputs_[k].tensor; }
  const Shape& shape() const { return shape_; }

  Tensor run(const kernels::MapTask& task, DType kernel_result, DType result_dtype, const Tensor* out) const {
    if (out != nullptr) {
      out->require_computable();
      out->require_output(result_dtype, shape_);
    }
    Tensor result = out != nullptr ? *out : Tensor::empty(result_dtype, shape_);
    map_into(result, kernel_result, task, std::span(inputs_).first(count_));
    return result;
  }

 private:
  size_t count_ = 0;
  Shape shape_;
  std::array<MapInput, kMaxInputs> inputs_;
  std::array<ElementBits, kMaxInputs> bits_;
  std::array<std::optional<Tensor>, kMaxInputs> scalars_;
};

Scalar end_of_range(DType dtype, bool upper) {
  if (is_float(dtype)) return upper ? INFINITY : -INFINITY;
  if (dtype == DType::Bool) return upper;
  return upper ? Scalar(highest_of(dtype)) : Scalar(lowest_of(dtype));
}

Op mirrored(Op op) {
  if (op == Op::Lt || op == Op::Gt) return op == Op::Lt ? Op::Gt : Op::Lt;
  if (op == Op::Le || op == Op::Ge) return op == Op::Le ? Op::Ge : Op::Le;
  return op;
}

// Compares integers with a number that their dtype does not hold, by an equivalent comparison that it does.
Tensor compare_with_misfit(Op op, const Tensor& t, const Scalar& number, const Tensor* out) {
  const DType dtype = t.dtype();
  const auto constant = [&](bool truth) {
    return elementwise(truth ? Op::Ge : Op::Lt, {t, end_of_range(dtype, false)}, out);
  };
  const bool wants_below = op == Op::Lt || op == Op::Le;
  const double value = number.real();
  if (std::isnan(value)) return constant(op == Op::Ne);

  // A number past the safe integers is whole, and here it means just what it says.
  const double whole = std::floor(value);
  std::optional<Scalar> floor;
  if (number.dtype() == DType::Float64 && whole >= -0x1p63 && whole < 0x1p64) {
    floor = whole < 0 ? Scalar(static_cast<int64_t>(whole)) : Scalar(static_cast<uint64_t>(whole));
  }
  const bool in_range = floor && floor->fits(dtype);
  if (in_range && whole == value) return elementwise(op, {t, *floor}, out);
  if (op == Op::Eq || op == Op::Ne) return constant(op == Op::Ne);
  if (in_range) return elementwise(wants_below ? Op::Le : Op::Gt, {t, *floor}, out);
  return constant(wants_below == (value > 0));
}

bool any_is(Op relation, const Tensor& t, int bound) {
  const Tensor mask = elementwise(relation, {t, bound});
  return std::memchr(mask.bytes(), 1, mask.storage().size()) != nullptr;
}

// Checked before the first write, so that a refused call changes nothing.
void require_defined_on_integers(Op op, const Inputs& inputs) {
  const bool divides = op == Op::FloorDiv || op == Op::Mod;
  if ((!divides && op != Op::Pow) || checked_count(inputs.shape()) == 0) return;
  if (divides && any_is(Op::Eq, inputs[1], 0)) {
    fail(ErrorCode::InvalidArgument,
         "integer division by zero; use astype('float32') for infinities and NaN");
  }
  if (!divides && any_is(Op::Lt, inputs[1], 0)) {
    fail(ErrorCode::InvalidArgument, "a negative power of an integer is no integer; use astype('float32')");
  }
}

// The commonest power needs no logarithm.
bool is_float_square(Op op, std::span<const Operand> operands) {
  return op == Op::Pow && operands[0].tensor() != nullptr && is_float(operands[0].tensor()->dtype()) &&
         operands[1].tensor() == nullptr && operands[1].scalar().real() == 2;
}

}  // namespace

Tensor elementwise(Op op, std::span<const Operand> operands, const Tensor* out) {
  const kernels::OpTraits& traits = kernels::traits_of(op);
  if (std::ssize(operands) != traits.arity) {
    fail(ErrorCode::InvalidArgument, "{} takes {} operands, got {}", traits.name, traits.arity,
         operands.size());
  }
  if (is_float_square(op, operands)) return elementwise(Op::Square, operands.first(1), out);
  const DType common = common_dtype(operands, traits.rule);
  const bool compares = traits.rule == ResultRule::Comparison;
  if (compares && traits.arity == 2) {
    const Tensor* left = operands[0].tensor();
    const Tensor* right = operands[1].tensor();
    if (left == nullptr && right != nullptr)
      return elementwise(mirrored(op), {operands[1], operands[0]}, out);
    if (left != nullptr && right == nullptr && is_integer(left->dtype()) &&
        !operands[1].scalar().fits(common)) {
      return compare_with_misfit(op, *left, operands[1].scalar(), out);
    }
  }

  const DType kernel_dtype = common == DType::Bool ? common : arithmetic_dtype(common);
  const kernels::MapKernel kernel = traits.kernel_for(kernel_dtype);
  if (kernel == nullptr) {
    const bool is_from_scalar =
        std::ranges::all_of(operands,
                            [](const Operand& operand) {
                              return operand.tensor() == nullptr || operand.tensor()->dtype() == DType::Bool;
                            }) &&
        common != DType::Bool;
    fail(ErrorCode::DType, "not defined for dtype {}{}; convert the operands with astype('int32')", common,
         is_from_scalar ? ", which a bool tensor gives with a number" : "");
  }
  Inputs inputs;
  for (const Operand& operand : operands) inputs.add(operand, common, kernel_dtype);
  if (is_integer(common)) require_defined_on_integers(op, inputs);
  const DType number = traits.rule == ResultRule::Count ? DType::UInt8 : common;
  return inputs.run({kernel, nullptr, traits.cost}, compares ? DType::Bool : kernel_dtype,
                    compares ? DType::Bool : number, out);
}

Tensor clip(const Tensor& t, const std::optional<Operand>& low, const std::optional<Operand>& high,
            const Tensor* out) {
  if (low && high) return elementwise(Op::Clip, {t, *low, *high}, out);
  if (high) return elementwise(Op::Minimum, {t, *high}, out);
  return elementwise(Op::Maximum, {t, low.value_or(t)}, out);
}

Tensor where(const Tensor& mask, const Operand& if_true, const Operand& if_false, const Tensor* out) {
  mask.require_computable();
  const DType common = common_dtype(std::array{if_true, if_false}, ResultRule::Common);
  Inputs inputs;
  inputs.add(mask, DType::Bool, DType::Bool);
  inputs.add(if_true, common, common);
  inputs.add(if_false, common, common);
  return inputs.run({kernels::where_kernel(width_of(common))}, common, common, out);
}

}  // namespace tensorlane
