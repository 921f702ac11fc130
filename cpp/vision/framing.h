#pragma once

// Where a source ends up in a model's input, and the way back.

#include <array>
#include <optional>
#include <string_view>

#include "core/tensor.h"
#include "vision/homography.h"
#include "vision/source.h"

namespace tensorlane::vision {

enum class Fit : uint8_t { Stretch, Letterbox, Cover };
inline constexpr std::array<std::string_view, 3> kFitNames = {"stretch", "letterbox", "cover"};

// What the caller asks for, in the order in which it applies.
struct Framing {
  std::optional<PixelRegion> crop;
  int64_t rotate = 0;  // Degrees, clockwise.
  std::optional<int64_t> short_side;
  std::optional<int64_t> width;
  std::optional<int64_t> height;
  std::optional<Fit> fit;
  std::optional<Homography> warp;  // In place of all but the width and the height.
};

// `crop` of the source, turned clockwise, is stretched over `picture`, which may overhang the target.
struct Transform {
  PixelRegion crop;
  int quarter_turns;
  PixelRegion picture;
  // If present, this says where the source went, and the rest is all of the source and of the target.
  std::optional<Homography> warp = std::nullopt;
};

struct Frame {
  Transform transform;
  int width;
  int height;
};

Frame frame_for(int source_width, int source_height, const Framing& framing);

enum class Direction : uint8_t { ToTarget, ToSource };

// Maps a last axis of (x, y) or of (x1, y1, x2, y2), in float64. A box keeps its corners in order.
Tensor map_coordinates(const Tensor& coordinates, const Transform& transform, Direction direction);

}  // namespace tensorlane::vision
