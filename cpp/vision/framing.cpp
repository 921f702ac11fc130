#include "vision/framing.h"

#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "vision/kernels/taps.h"
#include "vision/resized_size.h"

namespace tensorlane::vision {
namespace {

using kernels::Interval;

// A box that was clamped to the picture, perhaps in float32, can still end a rounding error outside it.
void snap_to_edges(double& start, double& length, int size) {
  constexpr double kRounding = 1e-3;
  if (start < 0 && start > -kRounding) length += std::exchange(start, 0);
  if (length > size - start && length < size - start + kRounding) length = size - start;
}

Rect checked_crop(const std::optional<Rect>& crop, int width, int height) {
  Rect rect = crop.value_or(Rect::of({0, 0, width, height}));
  if (!std::isfinite(rect.x + rect.y + rect.width + rect.height)) {
    fail(ErrorCode::InvalidArgument, "crop must be finite, got {} x {} pixels at ({}, {})", rect.width,
         rect.height, rect.x, rect.y);
  }
  snap_to_edges(rect.x, rect.width, width);
  snap_to_edges(rect.y, rect.height, height);
  if (rect.x + rect.width <= rect.x || rect.y + rect.height <= rect.y)
    fail(ErrorCode::InvalidArgument, "crop is empty: {} x {} pixels", rect.width, rect.height);
  return rect;
}

// Refuses two options that are both given, and contradict each other.
void refuse_pair(const char* first, const char* second) {
  if (first == nullptr || second == nullptr) return;
  fail(ErrorCode::InvalidArgument, "{} and {} both say how to resize; leave one out, or set it to undefined",
       first, second);
}

const char* side_option(const Framing& framing) {
  if (framing.short_side) return "shortSide";
  return framing.long_side ? "longSide" : nullptr;
}

const char* finishing_option(const Framing& framing) {
  if (framing.multiple_of) return "multipleOf";
  return framing.crop_or_pad ? "cropOrPad" : nullptr;
}

void check_sizing(const Framing& framing) {
  refuse_pair(side_option(framing), framing.fit ? "fit" : nullptr);
  // These already cut the picture to a size.
  if (framing.fit == Fit::Cover) refuse_pair(finishing_option(framing), "fit 'cover'");
  if (side_option(framing) != nullptr && (framing.width || framing.height))
    refuse_pair(finishing_option(framing), framing.width ? "width" : "height");
  checked_side("shortSide", framing.short_side.value_or(1));
  checked_side("longSide", framing.long_side.value_or(1));
  checked_side("width", framing.width.value_or(1));
  checked_side("height", framing.height.value_or(1));
  checked_side("multipleOf", framing.multiple_of.value_or(1));
  for (size_t axis = 0; framing.crop_or_pad && axis < 2; ++axis)
    checked_side("each side of cropOrPad", (*framing.crop_or_pad)[axis]);
}

// Where a side starts in one of another length. Only torchvision's crop does not round down.
int64_t start_in(int64_t target, int64_t length, const Framing& framing, bool is_torchvision = false) {
  if (framing.align == Align::TopLeft) return 0;
  if (is_torchvision && length > target) return -std::llrint(static_cast<double>(length - target) / 2);
  return (target - length) / 2;
}

// One axis of the result.
struct Placed {
  int64_t start;
  int length;
  int total;
};

Placed place(size_t axis, double resized, const Framing& framing) {
  const int length = checked_side(axis == 0 ? "the resized width" : "the resized height",
                                  static_cast<int64_t>(std::min(resized, 0x1p53)));
  int64_t total = (axis == 0 ? framing.width : framing.height).value_or(length);
  if (framing.fit == Fit::Inside || framing.fit == Fit::Closest) total = length;
  if (const std::optional<int64_t> multiple = framing.multiple_of)
    total = (length + *multiple - 1) / *multiple * *multiple;
  int64_t start = start_in(total, length, framing, framing.short_side.has_value());
  const int64_t last = framing.crop_or_pad ? (*framing.crop_or_pad)[axis] : total;
  const int checked = checked_side(axis == 0 ? "width" : "height", last);
  start += start_in(last, total, framing);
  return {start, length, checked};
}

Interval interval_of(const Rect& rect, int axis) {
  return axis == 0 ? Interval{rect.x, rect.width} : Interval{rect.y, rect.height};
}

// The first option that says where the picture goes, if there is one.
const char* placing_option(const Framing& framing) {
  if (framing.crop) return "crop";
  if (framing.rotate != 0) return "rotate";
  if (framing.fit) return "fit";
  if (framing.align) return "align";
  return side_option(framing) != nullptr ? side_option(framing) : finishing_option(framing);
}

Transform warp_transform(int source_width, int source_height, const Framing& framing) {
  if (const char* option = placing_option(framing))
    fail(ErrorCode::InvalidArgument,
         "warp already says where each pixel goes; leave out {}, or set it to undefined", option);
  if (!framing.width || !framing.height)
    fail(ErrorCode::InvalidArgument, "warp needs width and height, the size of the result");
  const int width = checked_side("width", *framing.width);
  const int height = checked_side("height", *framing.height);
  return {
      Rect::of({0, 0, source_width, source_height}), 0, {0, 0, width, height}, width, height, framing.warp};
}

// A matrix counts from the centre of the first pixel, and a transform from its corner.
Homography from_corners(const Homography& map) {
  const auto shift = [](double by) { return Homography{{1, 0, by, 0, 1, by, 0, 0, 1}}; };
  return shift(0.5) * map * shift(-0.5);
}

}  // namespace

Transform transform_for(int source_width, int source_height, const Framing& framing) {
  if (framing.warp) return warp_transform(source_width, source_height, framing);
  const Rect crop = checked_crop(framing.crop, source_width, source_height);
  if (framing.rotate < 0 || framing.rotate > 270 || framing.rotate % 90 != 0)
    fail(ErrorCode::InvalidArgument, "rotate must be 0, 90, 180 or 270, got {}", framing.rotate);
  check_sizing(framing);

  const auto turns = static_cast<int>(framing.rotate / 90);
  const Rect turned = crop.turned(turns, source_width, source_height);
  const auto [resized_width, resized_height] = resized_size({turned.width, turned.height}, framing);
  const Placed across = place(0, resized_width, framing);
  const Placed down = place(1, resized_height, framing);
  return {crop, turns, {across.start, down.start, across.length, down.length}, across.total, down.total};
}

Tensor map_coordinates(const Tensor& coordinates, const Transform& transform, Direction direction) {
  coordinates.require_computable();
  // tensor([]) has no axis of coordinates, yet plainly stands for no detections.
  if (coordinates.shape() == Shape{0}) return astype(coordinates, float_dtype(coordinates.dtype()));
  const int64_t count = coordinates.rank() > 0 ? coordinates.shape().back() : 0;
  if (count < 2 || count > 4) {
    fail(ErrorCode::Shape,
         "the last axis must be 2 for points, 3 for points with scores, or 4 for xyxy boxes, got shape {}",
         coordinates.shape());
  }
  if (count == 3) {
    const Tensor result = astype(coordinates, float_dtype(coordinates.dtype()));
    const auto points_of = [](const Tensor& t) {
      return t.view(views::slice(t.info(), t.rank() - 1, {0, 2, 1}));
    };
    assign(points_of(result), map_coordinates(points_of(coordinates), transform, direction));
    return result;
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
    Interval to = interval_of(Rect::of(transform.picture), target_axis);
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
