#pragma once

// The size that a picture is resized to. Each rule rounds as the Python pipeline that it is known from, down
// to the order of its floating-point operations: one row more or less moves every pixel.

#include <array>

#include "vision/framing.h"

namespace tensorlane::vision {

// The width and the height for a turned crop of these. Each is at least 1, and may be past kMaxSide.
std::array<double, 2> resized_size(std::array<double, 2> lengths, const Framing& framing);

}  // namespace tensorlane::vision
