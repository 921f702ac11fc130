#include "ops/elementwise.h"

#include "bindings/call.h"
#include "bindings/operand.h"
#include "ops/equality.h"

namespace tensorlane::bindings {
namespace {

// Keeps the tensor that an Operand refers to.
class OperandArg {
 public:
  OperandArg(const Value& value, DType partner, std::optional<DType> fallback = std::nullopt) {
    if (value.is_scalar()) {
      scalar_ = value.scalar();
    } else if (value.is(Tag::Tensor) || value.is(Tag::List)) {
      tensor_.emplace(operand_beside(value, partner, fallback));
    } else {
      value.refuse("a number, an array of numbers or a tensor, which tensor() makes");
    }
  }
  Operand operator*() const { return tensor_ ? Operand(*tensor_) : Operand(scalar_); }

 private:
  std::optional<Tensor> tensor_;
  Scalar scalar_ = false;
};

std::optional<Tensor> out_option(const Value& options) {
  if (!options.is_given()) return std::nullopt;
  return options.options({"out"})["out"].optional_target();
}

const Tensor* pointer_to(const std::optional<Tensor>& out) { return out ? &*out : nullptr; }

Op op_of(const Value& id) { return static_cast<Op>(id.number()); }

void bind_unary(Call& call) {
  const std::optional<Tensor> out = out_option(call.arg(2, "options"));
  call.give_unless(out, elementwise(op_of(call.arg(1, "op")), {call.self()}, pointer_to(out)));
}

void bind_binary(Call& call) {
  const Tensor t = call.self();
  const Op op = op_of(call.arg(1, "op"));
  const kernels::ResultRule rule = kernels::traits_of(op).rule;
  const OperandArg other(
      call.arg(2, "the operand"), rule == kernels::ResultRule::Float ? float_dtype(t.dtype()) : t.dtype(),
      rule == kernels::ResultRule::Comparison ? std::optional(DType::Float64) : std::nullopt);
  const std::optional<Tensor> out = out_option(call.arg(3, "options"));
  call.give_unless(out, elementwise(op, {t, *other}, pointer_to(out)));
}

void bind_clip(Call& call) {
  const Tensor t = call.self();
  const auto bound = [&](const Value& value) {
    return value.is_given() ? std::optional(OperandArg(value, t.dtype())) : std::nullopt;
  };
  const auto operand = [](const std::optional<OperandArg>& arg) {
    return arg ? std::optional(**arg) : std::nullopt;
  };
  const std::optional<OperandArg> low = bound(call.arg(1, "min"));
  const std::optional<OperandArg> high = bound(call.arg(2, "max"));
  const std::optional<Tensor> out = out_option(call.arg(3, "options"));
  call.give_unless(out, clip(t, operand(low), operand(high), pointer_to(out)));
}

void bind_where(Call& call) {
  const Tensor mask = operand_beside(call.arg(0, "mask"), DType::Bool);
  const Value a = call.arg(1, "a");
  const Value b = call.arg(2, "b");
  const auto dtype_in = [](const Value& value) {
    return value.is(Tag::Tensor) ? value.layout().dtype : DType::Bool;
  };
  const OperandArg if_true(a, dtype_in(b));
  const OperandArg if_false(b, dtype_in(a));
  const std::optional<Tensor> out = out_option(call.arg(3, "options"));
  call.give_unless(out, where(mask, *if_true, *if_false, pointer_to(out)));
}

void bind_equals(Call& call) {
  const Tensor t = call.self();
  call.give(Scalar(equals(t, operand_beside(call.arg(1, "the operand"), t.dtype(), DType::Float64))));
}

double tolerance_of(const Value& value, double fallback) {
  const double tolerance = value.number(fallback);
  if (!(tolerance >= 0)) value.refuse("zero or more");
  return tolerance;
}

void bind_all_close(Call& call) {
  const OperandArg reference(call.arg(1, "the operand"), call.self().dtype(), DType::Float64);
  const Value options = call.arg(2, "options").options({"rtol", "atol", "equalNaN"});
  const Tolerance usual;
  const Tolerance tolerance{tolerance_of(options["rtol"], usual.relative),
                            tolerance_of(options["atol"], usual.absolute),
                            options["equalNaN"].boolean(usual.equal_nan)};
  call.give(Scalar(all_close(call.self(), *reference, tolerance)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(elementwise) {
  expose<bind_unary>("unary");
  expose<bind_binary>("binary");
  expose<bind_clip>("clip");
  expose<bind_where>("where");
  expose<bind_equals>("equals");
  expose<bind_all_close>("allClose");
}

}  // namespace tensorlane::bindings
