#pragma once

// The horizontal pass of a resize in floats. It turns a row of words into a row for each channel. Taps are
// added in order, so a result depends on its samples alone.

#include <array>
#include <cstddef>

#include "vision/kernels/taps.h"

namespace tensorlane::kernels {

// Writes each channel after the one before, taps.results lanes apart.
using ColumnFilter = void (*)(std::byte* to, const std::byte* words, const LaneTaps& taps);

// For words of 1 to 4 byte channels. With 2, a third row of results is written too.
ColumnFilter byte_filter(int channels, int taps);

// A sample without weight is left out, so a NaN or an infinity spreads only as far as the filter reaches.
ColumnFilter float_filter(int taps);

// Both passes at once, with the same bits, for three byte channels and one or two taps each way. When an
// image shrinks no filtered row is used twice, so keeping them would only cost time.
struct FusedRow {
  std::array<const std::byte*, 2> rows;
  std::array<Weight, 2> row_weights;
  std::array<float*, 3> to;  // Each gets exactly `width` floats: the sum, times the gain, plus the bias.
  std::array<float, 3> gains;
  std::array<float, 3> biases;
};
void pick_samples(const FusedRow& job, const LaneTaps& taps, size_t width);  // From the first row alone.
void filter_two_by_two(const FusedRow& job, const LaneTaps& taps, const ShortWeights& shorts, size_t width);

}  // namespace tensorlane::kernels
