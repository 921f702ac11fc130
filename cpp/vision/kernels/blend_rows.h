#pragma once

// The vertical pass of a resize, over the rows of the horizontal one, and what may follow it.

#include <cstddef>
#include <cstdint>

#include "vision/kernels/taps.h"

namespace tensorlane::kernels {

// Rows between the passes are padded to a multiple of this many lanes.
inline constexpr size_t kRowBlock = 16;

// One channel of one row of results.
struct RowBlend {
  const std::byte* const* rows;
  size_t offset;  // Of the channel in each row, in bytes.
  const Weight* weights;
  int count;
  const float* column_counts = nullptr;  // For the area filter: the sum is divided by these times `count`.
  float gain = 1;
  float bias = -0.0F;            // Unlike 0, this changes no value.
  bool rounds_to_bytes = false;  // Before the gain.
};

// Writes exactly `width` floats: the weighted sum, times the gain, plus the bias.
void blend_rows(float* to, size_t width, Arithmetic arithmetic, const RowBlend& blend);

// These take rows that are padded to a multiple of kRowBlock.

// Replaces the first of three rows of colours, `pitch` floats each, by 0.299 R + 0.587 G + 0.114 B.
void mix_gray(float* rows, size_t pitch, bool is_bgr);

// Replaces real values by the levels that stand for them, not yet saturated.
void quantize_row(float* row, size_t width, float scale, float zero_point);

// Replaces what is above zero by 1, and all else by 0.
void mark_positive(float* row, size_t width);

// Makes pixel words from up to four rows, `pitch` floats each. It rounds halves to even, and saturates to the
// 256 values from `lowest`. A NaN gives 0.
void round_to_words(std::byte* to, const float* rows, size_t pitch, int channels, float lowest);

// Replaces the first of the rows, `pitch` floats each, by the int32 position of the largest in each column.
// A NaN counts as the largest, and ties go to the first.
void argmax_rows(float* rows, size_t pitch, int count);

}  // namespace tensorlane::kernels
