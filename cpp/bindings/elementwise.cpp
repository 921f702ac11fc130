#include "bindings/call.h"
#include "bindings/elementwise_call.h"
#include "bindings/operand.h"
#include "ops/equality.h"

namespace tensorlane::bindings {
namespace {

void run(Call& call, const ElementwiseStep& step, size_t options_position) {
  const std::optional<Tensor> out = out_option(call.arg(options_position, "options"));
  call.give_unless(out, step.run(out ? &*out : nullptr));
}

void bind_unary(Call& call) {
  ElementwiseCall op;
  run(call, op.read_unary(op_of(call.arg(1, "op")), {call.arg(0, "this")}), 2);
}

void bind_binary(Call& call) {
  ElementwiseCall op;
  run(call, op.read_binary(op_of(call.arg(1, "op")), {call.arg(0, "this")}, {call.arg(2, "the operand")}), 3);
}

void bind_clip(Call& call) {
  ElementwiseCall op;
  run(call, op.read_clip({call.arg(0, "this")}, {call.arg(1, "min")}, {call.arg(2, "max")}), 3);
}

void bind_where(Call& call) {
  ElementwiseCall op;
  run(call, op.read_where({call.arg(0, "mask")}, {call.arg(1, "a")}, {call.arg(2, "b")}), 3);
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
  ElementwiseCall op;
  const Operand reference = op.operand({call.arg(1, "the operand")}, call.self().dtype(), DType::Float64);
  const Value options = call.arg(2, "options").options({"rtol", "atol", "equalNaN"});
  const Tolerance usual;
  const Tolerance tolerance{tolerance_of(options["rtol"], usual.relative),
                            tolerance_of(options["atol"], usual.absolute),
                            options["equalNaN"].boolean(usual.equal_nan)};
  call.give(Scalar(all_close(call.self(), reference, tolerance)));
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
