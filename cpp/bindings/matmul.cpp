#include "ops/matmul.h"

#include "bindings/call.h"
#include "bindings/operand.h"

namespace tensorlane::bindings {
namespace {

void bind_matmul(Call& call) {
  const Tensor t = call.self();
  const Tensor other = operand_beside(call.arg(1, "the operand"), t.dtype());
  const std::optional<Tensor> out = call.arg(2, "options").options({"out"})["out"].optional_target();
  call.give_unless(out, matmul(t, other, out ? &*out : nullptr));
}

}  // namespace

EMSCRIPTEN_BINDINGS(matmul) { expose<bind_matmul>("matmul"); }

}  // namespace tensorlane::bindings
