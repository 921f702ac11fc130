#pragma once

// The best class at each pixel of a bilinear enlargement, with the same result as blend_rows() and then
// argmax_rows(). Between two rows of scores, most classes cannot win, and so need not be blended.

#include <cstddef>
#include <cstdint>

#include "vision/kernels/blend_rows.h"

namespace tensorlane::kernels {

// Each has `pitch` floats for every class, which is a multiple of kRowBlock.
struct ScoreRows {
  const std::byte* top;
  const std::byte* bottom;
  size_t pitch;
};

constexpr int64_t contenders_bytes(size_t pitch, int classes) {
  return 4 * static_cast<int64_t>(pitch / kRowBlock) * (int64_t{classes} + 1);
}

// For each block of columns: how many classes may win in it anywhere between the rows, and then which.
void find_contenders(int32_t* contenders, const ScoreRows& rows, int classes);

// Writes `pitch` labels. The two weights are not negative, and add up to 1 but for rounding.
void argmax_of_blend(int32_t* labels, const ScoreRows& rows, const Weight* weights,
                     const int32_t* contenders);

}  // namespace tensorlane::kernels
