#pragma once

// The width or the height of a picture.

#include <cstdint>
#include <string_view>

namespace tensorlane {

// Positions on a longer axis are not exact in float32, in which the filters find them.
inline constexpr int64_t kMaxSide = 1 << 24;

// Refuses what is not from 1 to kMaxSide.
int checked_side(std::string_view name, int64_t side);

}  // namespace tensorlane
