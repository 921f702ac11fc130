#pragma once

// OpenCV's bilinear filter on bytes, with exactly its integers. Its weights have 11 fraction bits. It drops
// four bits of each horizontal sum and 16 of each vertical product, and rounds what is left. So it is not a
// separable sum, and has a kernel of its own.

#include <array>
#include <cstddef>

#include "vision/kernels/taps.h"

namespace tensorlane::kernels {

// Two int16 weights for each result, from lanes of one or two float taps.
void pair_opencv_weights(const LaneTaps& lanes, Weight* pairs);

// Makes lanes.results words from two rows of words. The lower row has the weight `fraction`.
void filter_opencv_words(std::byte* to, std::array<const std::byte*, 2> rows, float fraction,
                         const LaneTaps& lanes, const Weight* pairs);

}  // namespace tensorlane::kernels
