#include "vision/framing.h"

#include <cmath>

#include "core/error.h"
#include "ops/copy.h"

namespace tensorlane::vision {
namespace {

// Python's round(), as the pipelines that we reproduce use it: halves go to even.
int64_t rounded(double value) { return static_cast<int64_t>(std::nearbyint(value)); }

PixelRegion checked_crop(const std::optional<PixelRegion>& crop, int width, int height) {
  const PixelRegion region = crop.value_or(PixelRegion{0, 0, width, height});
  if (region.width < 1 || region.height < 1)
    fail(ErrorCode::InvalidArgument, "crop is empty: {} x {} pixels", region.width, region.height);
  if (region.x < 0 || region.y < 0 || region.width > width - region.x || region.height > height - region.y) {
    fail(ErrorCode::InvalidArgument, "crop of {} x {} pixels at ({}, {}) reaches outside the {} x {} image",
         region.width, region.height, region.x, region.y, width, height);
  }
  return region;
}

// One side of the turned crop, and what was asked of it.
struct Side {
  int64_t length;
  std::optional<int64_t> target;

  double ratio() const { return static_cast<double>(*target) / static_cast<double>(length); }
};

int64_t resized_length(const Side& side, const Side& other, const Framing& framing) {
  if (framing.short_side) return *framing.short_side * side.length / std::min(side.length, other.length);
  const Fit fit = framing.fit.value_or(Fit::Stretch);
  if (!other.target) return side.target.value_or(side.length);
  if (side.target && (fit == Fit::Stretch || (fit == Fit::Letterbox) == (side.ratio() < other.ratio())))
    return *side.target;
  const double exact = static_cast<double>(side.length * *other.target) / static_cast<double>(other.length);
  return std::max<int64_t>(rounded(exact), 1);
}

// Where a resized side starts when it is centred. Only torchvision's crop does not round down.
int64_t centred_start(int64_t length, int64_t target, const Framing& framing) {
  if (framing.short_side && length > target) return -rounded(static_cast<double>(length - target) / 2);
  return (target - length) / 2;
}

struct Interval {
  double start;
  double length;
};

Interval interval_of(const PixelRegion& region, int axis) {
  return {static_cast<double>(axis == 0 ? region.x : region.y),
          static_cast<double>(axis == 0 ? region.width : region.height)};
}

Frame warped_frame(int source_width, int source_height, const Framing& framing) {
  if (framing.crop || framing.rotate != 0 || framing.short_side || framing.fit) {
    fail(ErrorCode::InvalidArgument,
         "warp already says where each pixel goes; leave out {}, or set it to undefined",
         framing.crop          ? "crop"
         : framing.rotate != 0 ? "rotate"
         : framing.fit         ? "fit"
                               : "shortSide");
  }
  if (!framing.width || !framing.height)
    fail(ErrorCode::InvalidArgument, "warp needs width and height, the size of the result");
  const int width = checked_side("width", *framing.width);
  const int height = checked_side("height", *framing.height);
  return {{{0, 0, source_width, source_height}, 0, {0, 0, width, height}, framing.warp}, width, height};
}

// A matrix counts from the centre of the first pixel, and a transform from its corner.
Homography from_corners(const Homography& map) {
  const auto shift = [](double by) { return Homography{{1, 0, by, 0, 1, by, 0, 0, 1}}; };
  return shift(0.5) * map * shift(-0.5);
}

}  // namespace

Frame frame_for(int source_width, int source_height, const Framing& framing) {
  if (framing.warp) return warped_frame(source_width, source_height, framing);
  const PixelRegion crop = checked_crop(framing.crop, source_width, source_height);
  if (framing.rotate < 0 || framing.rotate > 270 || framing.rotate % 90 != 0)
    fail(ErrorCode::InvalidArgument, "rotate must be 0, 90, 180 or 270, got {}", framing.rotate);
  if (framing.short_side && framing.fit) {
    fail(ErrorCode::InvalidArgument,
         "shortSide and fit both say how to resize; leave one out, or set it to undefined");
  }
  checked_side("shortSide", framing.short_side.value_or(1));
  checked_side("width", framing.width.value_or(1));
  checked_side("height", framing.height.value_or(1));

  const auto turns = static_cast<int>(framing.rotate / 90);
  const Side across{turns % 2 == 0 ? crop.width : crop.height, framing.width};
  const Side down{turns % 2 == 0 ? crop.height : crop.width, framing.height};
  const int resized_width = checked_side("the resized width", resized_length(across, down, framing));
  const int resized_height = checked_side("the resized height", resized_length(down, across, framing));
  const auto width = static_cast<int>(framing.width.value_or(resized_width));
  const auto height = static_cast<int>(framing.height.value_or(resized_height));
  const PixelRegion picture{centred_start(resized_width, width, framing),
                            centred_start(resized_height, height, framing), resized_width, resized_height};
  return {{crop, turns, picture}, width, height};
}

Tensor map_coordinates(const Tensor& coordinates, const Transform& transform, Direction direction) {
  coordinates.require_computable();
  // tensor([]) has no axis of coordinates, yet plainly stands for no detections.
  if (coordinates.shape() == Shape{0}) return astype(coordinates, float_dtype(coordinates.dtype()));
  const int64_t count = coordinates.rank() > 0 ? coordinates.shape().back() : 0;
  if (count != 2 && count != 4) {
    fail(ErrorCode::Shape, "the last axis must be 2 for points or 4 for xyxy boxes, got shape {}",
         coordinates.shape());
  }
  if (const std::optional<Homography>& warp = transform.warp)
    return transform_points(coordinates,
                            from_corners(direction == Direction::ToTarget ? *warp : warp->inverse()), true);
  const Tensor given = contiguous_as(coordinates, DType::Float64);
  const Tensor mapped = Tensor::empty(DType::Float64, given.shape());
  const double* values = given.data<double>();
  auto* results = mapped.data<double>();
  const int64_t size = given.size();
  const int turns = transform.quarter_turns;
  for (int entry = 0; entry < count; ++entry) {
    const int target_axis = direction == Direction::ToTarget ? entry % 2 : (entry + turns) % 2;
    Interval from = interval_of(transform.crop, (target_axis + turns) % 2);
    Interval to = interval_of(transform.picture, target_axis);
    const bool is_reversed = turns == 2 || turns == (target_axis == 0 ? 1 : 3);
    if (is_reversed) from = {from.start + from.length, -from.length};
    if (direction == Direction::ToSource) std::swap(from, to);
    // On a reversed axis, the first corner of a box comes from its second.
    const int origin = entry ^ (turns % 2) ^ (is_reversed && count == 4 ? 2 : 0);
    for (int64_t at = 0; at < size; at += count)
      results[at + entry] = (values[at + origin] - from.start) * to.length / from.length + to.start;
  }
  return contiguous_as(mapped, float_dtype(coordinates.dtype()));
}

}  // namespace tensorlane::vision
