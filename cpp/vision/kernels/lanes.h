#pragma once

// What the image kernels share.

#include "kernels/simd/nan.h"
#include "kernels/simd/opaque.h"
#include "kernels/simd/simd.h"
#include "vision/kernels/taps.h"

namespace tensorlane::kernels {

// Fewer than 16 bytes, and zeros.
[[gnu::noinline]] inline simd::U8 load_partly(const std::byte* from, size_t bytes) {
  simd::U8 v{};
  std::memcpy(&v, from, bytes);
  return v;
}

// What a sum starts from: half a unit in fixed point, which rounds it, and for floats what changes no value.
template <class V>
TL_INLINE V empty_sum() {
  if constexpr (simd::FloatVec<V>) {
    return simd::splat<V>(-0.0F);
  } else {
    return simd::splat<V>(1 << (kFixedPointBits - 1));
  }
}

TL_INLINE simd::F32 finish_sum(simd::F32 sum) { return sum; }
TL_INLINE simd::I32 finish_sum(simd::I32 sum) {
  using namespace simd;
  return min(max(sum >> kFixedPointBits, I32{}), splat<I32>(255));
}

// One step of an argmax over rising labels. A NaN counts as the largest, and ties go to the first.
TL_INLINE void challenge(simd::F32& best, simd::I32& winner, simd::F32 score, int32_t label) {
  using namespace simd;
  const I32 wins = ~(score <= best) & ~nan_lanes(best);
  best = select(wins, score, best);
  winner = max(winner, wins & label);
}

}  // namespace tensorlane::kernels
