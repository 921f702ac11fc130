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
