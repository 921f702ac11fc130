#pragma once

// Where a source ends up in a model's input, and the way back.

#include <array>
#include <optional>
#include <string_view>

#include "core/tensor.h"
#include "vision/homography.h"
#include "vision/source.h"

namespace tensorlane::vision {

enum class Fit : uint8_t { Stretch, Letterbox, Cover, Inside, Closest };
inline constexpr std::array<std::string_view, 5> kFitNames = {"stretch", "letterbox", "cover", "inside",
                                                              "closest"};

enum class Align : uint8_t { Center, TopLeft };
inline constexpr std::array<std::string_view, 2> kAlignNames = {"center", "topLeft"};

// What the caller asks for, in the order in which it applies.
struct Framing {
  std::optional<Rect> crop;
  int64_t rotate = 0;  // Degrees, clockwise.
  std::optional<int64_t> short_side;
  std::optional<int64_t> long_side;
  std::optional<int64_t> width;
  std::optional<int64_t> height;
  std::optional<Fit> fit;
  std::optional<int64_t> multiple_of;
  std::optional<std::array<int64_t, 2>> crop_or_pad;  // A width and a height.
  std::optional<Align> align;
  std::optional<Homography> warp;  // In place of all but the width and the height.
};

// `crop` of the source, turned clockwise, is stretched over `picture`, which may overhang the target.
struct Transform {
  Rect crop;
  int quarter_turns;
  PixelRegion picture;
  int width;  // Of the target.
  int height;
  // If present, this says where the source went, and the rest is all of the source and of the target.
  std::optional<Homography> warp = std::nullopt;
};

// The crop may reach outside the source.
Transform transform_for(int source_width, int source_height, const Framing& framing);

enum class Direction : uint8_t { ToTarget, ToSource };

// Maps a last axis of (x, y), of (x, y, a value that is kept) or of (x1, y1, x2, y2), in float64. A box keeps
// its corners in order.
Tensor map_coordinates(const Tensor& coordinates, const Transform& transform, Direction direction);

}  // namespace tensorlane::vision
