#include "bindings/call.h"
#include "relaxed/kernels/relaxed_tiles.h"

namespace tensorlane::bindings {
namespace {

void bind_use_relaxed_simd(Call& /*call*/) { kernels::relaxed::use_relaxed_tiles(); }

}  // namespace

EMSCRIPTEN_BINDINGS(relaxed) { expose<bind_use_relaxed_simd>("useRelaxedSimd"); }

}  // namespace tensorlane::bindings
