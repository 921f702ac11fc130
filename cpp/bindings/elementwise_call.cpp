#include "bindings/elementwise_call.h"

#include "bindings/operand.h"

namespace tensorlane::bindings {

const Tensor& ElementwiseCall::tensor(const OperandArg& arg) {
  return arg.known != nullptr ? *arg.known : kept_[kept_count_++].emplace(arg.value.tensor());
}

Operand ElementwiseCall::operand(const OperandArg& arg, DType partner, std::optional<DType> fallback) {
  const auto& [value, known] = arg;
  if (known != nullptr) return *known;
  if (value.is_scalar()) return value.scalar();
  if (!value.is(Tag::Tensor) && !value.is(Tag::List))
    value.refuse("a number, an array of numbers or a tensor, which tensor() makes");
  return kept_[kept_count_++].emplace(operand_beside(value, partner, fallback));
}

const ElementwiseStep& ElementwiseCall::read_unary(Op op, const OperandArg& t) {
  step_.plan(op, {tensor(t)});
  return step_;
}

const ElementwiseStep& ElementwiseCall::read_binary(Op op, const OperandArg& t, const OperandArg& other) {
  const Tensor& left = tensor(t);
  const kernels::ResultRule rule = kernels::traits_of(op).rule;
  const DType partner = rule == kernels::ResultRule::Float ? float_dtype(left.dtype()) : left.dtype();
  const auto fallback =
      rule == kernels::ResultRule::Comparison ? std::optional(DType::Float64) : std::nullopt;
  step_.plan(op, {left, operand(other, partner, fallback)});
  return step_;
}

const ElementwiseStep& ElementwiseCall::read_clip(const OperandArg& t, const OperandArg& low,
                                                  const OperandArg& high) {
  const Tensor& values = tensor(t);
  const auto bound = [&](const OperandArg& arg) {
    const bool is_given = arg.known != nullptr || arg.value.is_given();
    return is_given ? std::optional(operand(arg, values.dtype())) : std::nullopt;
  };
  const std::optional<Operand> least = bound(low);
  step_.plan_clip(values, least, bound(high));
  return step_;
}

const ElementwiseStep& ElementwiseCall::read_where(const OperandArg& mask, const OperandArg& a,
                                                   const OperandArg& b) {
  const Tensor& truths = mask.known != nullptr
                             ? *mask.known
                             : kept_[kept_count_++].emplace(operand_beside(mask.value, DType::Bool));
  const auto dtype_in = [](const OperandArg& arg) {
    if (arg.known != nullptr) return arg.known->dtype();
    return arg.value.is(Tag::Tensor) ? arg.value.layout().dtype : DType::Bool;
  };
  const Operand if_true = operand(a, dtype_in(b));
  step_.plan_where(truths, if_true, operand(b, dtype_in(a)));
  return step_;
}

kernels::CastRule cast_rule_of(const Value& options) {
  options.options({"rounding", "overflow"});
  kernels::CastRule rule{options["rounding"].choice(kernels::kRoundingNames, kernels::Rounding::Trunc)};
  if (options["overflow"].is_given())
    rule.overflow = options["overflow"].choice<kernels::Overflow>(kernels::kOverflowNames);
  return rule;
}

std::optional<Tensor> out_option(const Value& options) {
  if (!options.is_given()) return std::nullopt;
  return options.options({"out"})["out"].optional_target();
}

}  // namespace tensorlane::bindings
