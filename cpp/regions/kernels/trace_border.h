#pragma once

#include <cstddef>
#include <cstdint>

#include "regions/kernels/runs.h"

namespace tensorlane::kernels {

// Follows a border once around, as Suzuki and Abe do, from a set pixel whose left neighbour is clear, or for
// a hole its right one. Returns the number of pixels at which it turns, and writes x and y of the first
// `room` of them.
size_t trace_border(int32_t* to, size_t room, const BitImage& image, int32_t x, int32_t y, bool is_hole);

}  // namespace tensorlane::kernels
