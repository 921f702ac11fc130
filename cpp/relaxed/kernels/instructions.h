#pragma once

// The relaxed SIMD instructions, whose results an engine chooses to suit its processor. Only functions of
// this family's part may contain them, since an engine without them refuses the whole module.

#include "kernels/simd/simd.h"

namespace tensorlane::kernels::relaxed {

// sum + a b, rounded once or twice.
template <simd::FloatVec V>
TL_INLINE V multiply_add(V sum, V a, V b) {
#ifdef __wasm_relaxed_simd__
  using simd::as;
  if constexpr (simd::kLanes<V> == 4) {
    return as<V>(wasm_f32x4_relaxed_madd(as<v128_t>(a), as<v128_t>(b), as<v128_t>(sum)));
  } else {
    return as<V>(wasm_f64x2_relaxed_madd(as<v128_t>(a), as<v128_t>(b), as<v128_t>(sum)));
  }
#else
  return simd::each_lane([](auto z, auto x, auto y) { return std::fma(x, y, z); }, sum, a, b);
#endif
}

// Adds four products of bytes to each lane. Those of `b` are signed, and those of `a` must be below 128.
// Trying larger ones proves nothing about later calls: on ARM, V8's two compilers give different sums for
// them.
TL_INLINE simd::U32 add_quads(simd::U32 sum, simd::U32 a, simd::U32 b) {
  using namespace simd;
#ifdef __wasm_relaxed_simd__
  return as<U32>(wasm_i32x4_relaxed_dot_i8x16_i7x16_add(as<v128_t>(b), as<v128_t>(a), as<v128_t>(sum)));
#else
  for (int i = 0; i < 16; ++i) sum[i / 4] += as<I8>(a)[i] * as<I8>(b)[i];
  return sum;
#endif
}

}  // namespace tensorlane::kernels::relaxed
