#include "ops/elementwise_step.h"

#include <cmath>
#include <cstring>

#include "core/error.h"
#include "kernels/elementwise/simple_powers.h"

namespace tensorlane {
namespace {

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

bool any_is(Op relation, const Tensor& t, int bound) {
  const Tensor mask = elementwise(relation, {t, bound});
  return std::memchr(mask.bytes(), 1, mask.storage().size()) != nullptr;
}

}  // namespace

void ElementwiseStep::add(const Operand& operand, DType as, DType kernel_dtype) {
  const Tensor* tensor = operand.tensor();
  if (tensor == nullptr) {
    bits_[count_] = encode_element(operand.scalar(), as);
    tensor = &scalars_[count_].emplace(borrow_element(bits_[count_], as));
  }
  inputs_[count_++] = {tensor, as, kernel_dtype};
  if (!tensor->shape().empty() && tensor->shape() != shape_)
    shape_ = broadcast_shapes(shape_, tensor->shape());
}

// Compares integers with a number that their dtype does not hold, by an equivalent comparison that it does.
void ElementwiseStep::plan_misfit_comparison(Op op, const Tensor& t, const Scalar& number) {
  const DType dtype = t.dtype();
  const auto constant = [&](bool truth) { plan(truth ? Op::Ge : Op::Lt, {t, end_of_range(dtype, false)}); };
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
  if (in_range && whole == value) return plan(op, {t, *floor});
  if (op == Op::Eq || op == Op::Ne) return constant(op == Op::Ne);
  if (in_range) return plan(wants_below ? Op::Le : Op::Gt, {t, *floor});
  return constant(wants_below == (value > 0));
}

void ElementwiseStep::plan(Op op, std::span<const Operand> operands) {
  const kernels::OpTraits& traits = kernels::traits_of(op);
  if (std::ssize(operands) != traits.arity) {
    fail(ErrorCode::InvalidArgument, "{} takes {} operands, got {}", traits.name, traits.arity,
         operands.size());
  }
  const DType common = common_dtype(operands, traits.rule);
  const bool compares = traits.rule == ResultRule::Comparison;
  if (compares && traits.arity == 2) {
    const Tensor* left = operands[0].tensor();
    const Tensor* right = operands[1].tensor();
    if (left == nullptr && right != nullptr) return plan(mirrored(op), {operands[1], operands[0]});
    if (left != nullptr && right == nullptr && is_integer(left->dtype()) &&
        !operands[1].scalar().fits(common)) {
      return plan_misfit_comparison(op, *left, operands[1].scalar());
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
  for (const Operand& operand : operands) add(operand, common, kernel_dtype);
  task_ = {kernel, nullptr, traits.cost};
  kernel_result_ = compares ? DType::Bool : kernel_dtype;
  const DType number = traits.rule == ResultRule::Count ? DType::UInt8 : common;
  dtype_ = compares ? DType::Bool : number;

  if (is_integer(common)) {
    if (op == Op::FloorDiv || op == Op::Mod) undefined_if_ = Op::Eq;
    if (op == Op::Pow) undefined_if_ = Op::Lt;
  } else if (op == Op::Pow && scalars_[1]) {
    task_ = kernels::simple_power(get_flat(*inputs_[1].tensor, 0).real(), kernel_dtype).value_or(task_);
  }
}

void ElementwiseStep::plan_clip(const Tensor& t, const std::optional<Operand>& low,
                                const std::optional<Operand>& high) {
  if (low && high) return plan(Op::Clip, {t, *low, *high});
  if (high) return plan(Op::Minimum, {t, *high});
  plan(Op::Maximum, {t, low.value_or(t)});
}

void ElementwiseStep::plan_where(const Tensor& mask, const Operand& if_true, const Operand& if_false) {
  mask.require_computable();
  kernel_result_ = dtype_ = common_dtype(std::array{if_true, if_false}, ResultRule::Common);
  add(mask, DType::Bool, DType::Bool);
  add(if_true, dtype_, dtype_);
  add(if_false, dtype_, dtype_);
  task_ = {kernels::where_kernel(width_of(dtype_))};
}

void ElementwiseStep::refuse_undefined(Op relation) {
  fail(ErrorCode::InvalidArgument,
       relation == Op::Eq ? "integer division by zero; use astype('float32') for infinities and NaN"
                          : "a negative power of an integer is no integer; use astype('float32')");
}

Tensor ElementwiseStep::run(const Tensor* out) const {
  // Checked before the first write, so that a refused call changes nothing.
  if (undefined_if_ && checked_count(shape_) > 0 && any_is(*undefined_if_, *inputs_[1].tensor, 0))
    refuse_undefined(*undefined_if_);
  Tensor result = result_in(out, dtype_, shape_);
  map_into(result, kernel_result_, task_, inputs());
  return result;
}

}  // namespace tensorlane
