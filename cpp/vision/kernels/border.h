#pragma once

// What lies outside a picture.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace tensorlane::kernels {

// Reflect mirrors about the centre of the last pixel (c b | a b c), and Symmetric about its edge (b a | a b
// c). Only gridSample has the second, so it has no name.
enum class Border : uint8_t { Constant, Edge, Reflect, Symmetric };
inline constexpr std::array<std::string_view, 3> kBorderNames = {"constant", "edge", "reflect"};

// The pixel that stands for any position on an axis of `size`. For Constant it is the nearest, though its
// value does not count.
inline int32_t pixel_for(int32_t position, int32_t size, Border border) {
  if (border < Border::Reflect || size == 1) return std::clamp(position, 0, size - 1);
  const int32_t repeat = border == Border::Symmetric ? 1 : 0;
  const int32_t period = 2 * (size - 1 + repeat);
  int32_t folded = position < 0 ? -position - repeat : position;
  if (folded >= period) folded %= period;
  return folded < size ? folded : period - repeat - folded;
}

}  // namespace tensorlane::kernels
