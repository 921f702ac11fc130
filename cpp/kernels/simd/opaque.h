#pragma once

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

// A scalar or pointer whose value the compiler may not assume. Knowing that a lane is a byte, it picks the
// unsigned conversion to float, which is eight instructions on x86; it gathers pointers that move together
// into a vector; and V8 rebuilds a constant shuffle pattern at every use.
template <class T>
TL_INLINE T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

// False, which no compiler can know, so that a jump on it keeps the code after it from being scheduled
// earlier. Node 20's V8 starts a block with all of its loads and then spills: matmul takes 1.8 times as long
// without this. `valid` must not be a pointer just advanced. A jump fused with an addition would miss V8's
// padding against Intel's jump erratum.
TL_INLINE bool ends_basic_block(const void* valid) { return opaque(valid) == nullptr; }

// A vector, all of whose lanes the compiler must produce. If some are unused, it rewrites the shuffles that
// made them into patterns that V8 has no single instruction for.
template <class V>
TL_INLINE V whole(V vector) {
#ifdef __wasm_simd128__
  asm("" : "+r"(vector));
#endif
  return vector;
}

}  // namespace tensorlane::kernels
