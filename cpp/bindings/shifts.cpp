#include "ops/shifts.h"

#include "bindings/axis.h"
#include "bindings/call.h"

namespace tensorlane::bindings {
namespace {

void bind_diff(Call& call) {
  const Value options = call.arg(1, "options").options({"axis", "n"});
  call.give(diff(call.self(), axis_not_null(options["axis"], -1), options["n"].integer(1)));
}

void bind_roll(Call& call) {
  call.give(roll(call.self(), call.arg(1, "shift").dims(), call.arg(2, "axis").optional_dims()));
}

template <Triangle Kept>
void bind_triangle(Call& call) {
  call.give(triangle(call.self(), Kept, call.arg(1, "k").integer(0)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(shifts) {
  expose<bind_diff>("diff");
  expose<bind_roll>("roll");
  expose<bind_triangle<Triangle::Lower>>("tril");
  expose<bind_triangle<Triangle::Upper>>("triu");
}

}  // namespace tensorlane::bindings
