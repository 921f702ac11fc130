#pragma once

// The horizontal pass of Pillow's filters on bytes, with exactly its sums. Their windows are wide and
// overlap, so four rows are transposed once, and a vector then holds the same result of each.

#include <array>
#include <cstddef>

#include "vision/kernels/taps.h"

namespace tensorlane::kernels {

inline constexpr int kRowsAtOnce = 4;

// The scratch for rows of `samples` words.
constexpr int64_t fixed_point_scratch_bytes(int64_t samples, const LaneTaps& taps) {
  return 64 * (samples / 2 + 2 + taps.count);
}

struct FixedPointRows {
  std::array<const std::byte*, kRowsAtOnce> from;
  size_t samples;
  // Each gets a row of integers from 0 to 255 for each channel, taps.results apart.
  std::array<std::byte*, kRowsAtOnce> to;
  int channels;  // From 1 to 4. With 2, a third row is written too.
  std::byte* scratch;
};

void filter_fixed_point(const FixedPointRows& rows, const LaneTaps& taps);

}  // namespace tensorlane::kernels
