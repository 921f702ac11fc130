// A blend lies between its two scores, give or take 2^-22 of their magnitudes. So a class cannot win where
// its higher score is below another's lower one by more than that. With an infinity or a NaN, no such
// comparison holds, and the class stays in.

#include "vision/kernels/contest.h"

#include <array>
#include <cmath>

#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr size_t kVectors = kRowBlock / 4;

// The lowest and the highest that a blend can be.
TL_INLINE std::array<F32, 2> bounds_at(const ScoreRows& rows, size_t at) {
  const F32 a = load<F32>(rows.top + 4 * at);
  const F32 b = load<F32>(rows.bottom + 4 * at);
  const F32 margin = (abs(a) + abs(b)) * 0x1p-20F + 0x1p-120F;
  return {min(a, b) - margin, max(a, b) + margin};
}

}  // namespace

void find_contenders(int32_t* contenders, const ScoreRows& rows, int classes) {
  for (size_t x = 0; x < rows.pitch; x += kRowBlock) {
    F32 assured[kVectors];
    for (F32& score : assured) score = splat<F32>(-INFINITY);
#pragma GCC unroll 1
    for (int label = 0; label < classes; ++label) {
      for (size_t i = 0; i < kVectors; ++i) {
        const F32 lowest = bounds_at(rows, label * rows.pitch + x + 4 * i)[0];
        assured[i] = select(lowest > assured[i], lowest, assured[i]);
      }
    }
    int32_t count = 0;
#pragma GCC unroll 1
    for (int label = 0; label < classes; ++label) {
      I32 loses = splat<I32>(-1);
      for (size_t i = 0; i < kVectors; ++i)
        loses &= bounds_at(rows, label * rows.pitch + x + 4 * i)[1] < assured[i];
      contenders[1 + count] = label;
      count += any(~loses) ? 1 : 0;
    }
    contenders[0] = count;
    contenders += 1 + count;
  }
}

void argmax_of_blend(int32_t* labels, const ScoreRows& rows, const Weight* weights,
                     const int32_t* contenders) {
  const auto [top, bottom, pitch] = rows;
  const F32 top_weight = as<F32>(splat<U32>(weights[0]));
  const F32 bottom_weight = as<F32>(splat<U32>(weights[1]));
  for (size_t x = 0; x < pitch; x += kRowBlock) {
    const int32_t* end = contenders + 1 + *contenders;
    F32 best[kVectors];
    I32 winner[kVectors];
    for (F32& score : best) score = splat<F32>(-INFINITY);
    for (I32& label : winner) label = splat<I32>(contenders[1]);
    // One that stands alone has won.
    contenders = *contenders == 1 ? end : contenders + 1;
#pragma GCC unroll 1
    for (; contenders < end; ++contenders) {
      const size_t at = 4 * (*contenders * pitch + x);
      for (size_t i = 0; i < kVectors; ++i) {
        const F32 score =
            load<F32>(top + at + 16 * i) * top_weight + load<F32>(bottom + at + 16 * i) * bottom_weight;
        challenge(best[i], winner[i], score, *contenders);
      }
    }
    for (size_t i = 0; i < kVectors; ++i) store(labels + x + 4 * i, winner[i]);
  }
}

}  // namespace tensorlane::kernels
