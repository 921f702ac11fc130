// OpenCV's fillPoly, pixel for pixel: each side is a Bresenham line, and between the sides a row is filled
// from crossings in 16-bit fixed point. The crossings are marked in the mask itself, so nothing is sorted.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/error.h"
#include "core/sides.h"
#include "ops/create.h"
#include "ops/points.h"
#include "regions/polygons.h"

namespace tensorlane::regions {
namespace {

constexpr int kFractionBits = 16;
constexpr double kMostCoordinate = 1 << 30;

constexpr uint8_t kSet = 1;
constexpr uint8_t kCrossing = 2;  // From here on, the row is inside if it was outside, and the reverse.

using Pixel = std::array<int64_t, 2>;  // x and y.

class Canvas {
 public:
  explicit Canvas(const Tensor& mask)
      : pixels_(reinterpret_cast<uint8_t*>(mask.bytes())), last_{mask.shape()[1] - 1, mask.shape()[0] - 1} {}

  void add_side(Pixel from, Pixel to) {
    std::array ends = {from, to};
    if (clip(ends)) draw_line(std::min(ends[0], ends[1]), std::max(ends[0], ends[1]));
    if (from[1] == to[1]) return;
    if (ends[0][1] == ends[1][1]) ends = {{{ends[0][0], from[1]}, {ends[1][0], to[1]}}};
    mark_crossings(ends[from[1] < to[1] ? 0 : 1], ends[from[1] < to[1] ? 1 : 0], std::min(from[1], to[1]),
                   std::max(from[1], to[1]));
  }

  void fill_between_crossings() const {
    for (int64_t y = low_[1]; y <= high_[1]; ++y) {
      uint8_t* row = &at({0, y});
      uint8_t inside = 0;
      for (auto x = static_cast<size_t>(low_[0]); x <= static_cast<size_t>(high_[0]); ++x) {
        inside ^= row[x] / kCrossing;
        row[x] = (row[x] & kSet) | inside;
      }
    }
  }

 private:
  uint8_t& at(Pixel p) const { return pixels_[p[1] * (last_[0] + 1) + p[0]]; }

  // -1 before the mask, 1 past it, and otherwise 0.
  int side_of(Pixel p, int axis) const { return p[axis] < 0 ? -1 : p[axis] > last_[axis] ? 1 : 0; }

  // Cohen-Sutherland, truncating as OpenCV does. Returns whether anything is left.
  bool clip(std::array<Pixel, 2>& ends) const {
    const auto misses = [&](int axis) { return side_of(ends[0], axis) * side_of(ends[1], axis) > 0; };
    for (const int axis : {1, 0}) {
      if (misses(0) || misses(1)) return false;
      for (Pixel& end : ends) {
        if (side_of(end, axis) == 0) continue;
        const int64_t edge = end[axis] < 0 ? 0 : last_[axis];
        end[1 - axis] += static_cast<int64_t>(static_cast<double>(edge - end[axis]) *
                                              static_cast<double>(ends[1][1 - axis] - ends[0][1 - axis]) /
                                              static_cast<double>(ends[1][axis] - ends[0][axis]));
        end[axis] = edge;
      }
    }
    return std::ranges::all_of(ends, [&](Pixel p) { return side_of(p, 0) == 0 && side_of(p, 1) == 0; });
  }

  void draw_line(Pixel from, Pixel to) const {
    const Pixel length = {to[0] - from[0], std::abs(to[1] - from[1])};
    const Pixel step = {1, to[1] < from[1] ? -1 : 1};
    const int major = length[1] > length[0] ? 1 : 0;
    const int minor = 1 - major;
    int64_t error = length[major] - 2 * length[minor];
    for (int64_t left = length[major]; left >= 0; --left, from[major] += step[major]) {
      at(from) |= kSet;
      if (error < 0) {
        from[minor] += step[minor];
        error += 2 * length[major];
      }
      error -= 2 * length[minor];
    }
  }

  // Where the line through `upper` and `lower` crosses rows [top, bottom).
  void mark_crossings(Pixel upper, Pixel lower, int64_t top, int64_t bottom) {
    constexpr int64_t kOne = 1 << kFractionBits;
    const int64_t slope = (lower[0] - upper[0]) * kOne / (lower[1] - upper[1]);
    for (int64_t y = std::max<int64_t>(top, 0); y < bottom && y <= last_[1]; ++y) {
      const int64_t x = upper[0] * kOne + (y - upper[1]) * slope;
      const Pixel before = {x >> kFractionBits, y};
      if (x % kOne == 0 && side_of(before, 0) == 0) at(before) |= kSet;
      const Pixel after = {std::clamp<int64_t>(before[0] + 1, 0, last_[0]), y};
      if (before[0] < last_[0]) at(after) ^= kCrossing;
      for (const int axis : {0, 1}) {
        low_[axis] = std::min(low_[axis], after[axis]);
        high_[axis] = std::max(high_[axis], after[axis]);
      }
    }
  }

  uint8_t* pixels_;
  Pixel last_;
  Pixel low_ = {kMaxSide, kMaxSide};  // The bounds of the crossings.
  Pixel high_ = {-1, -1};
};

Pixel nearest_pixel(Point point) {
  if (std::max(std::abs(point.x), std::abs(point.y)) > kMostCoordinate)
    fail(ErrorCode::Limit, "the point ({}, {}) is past the limit of {}", point.x, point.y, kMostCoordinate);
  return {static_cast<int64_t>(std::nearbyint(point.x)), static_cast<int64_t>(std::nearbyint(point.y))};
}

}  // namespace

Tensor fill_polygons(std::span<const Tensor> polygons, int64_t width, int64_t height) {
  const int columns = checked_side("width", width);
  Tensor mask = zeros({checked_side("height", height), columns}, DType::Bool);
  Canvas canvas(mask);
  for (const Tensor& polygon : polygons) {
    const PointList corners(polygon);
    for (size_t i = 0; i < corners.size(); ++i)
      canvas.add_side(nearest_pixel(corners[(i == 0 ? corners.size() : i) - 1]), nearest_pixel(corners[i]));
  }
  canvas.fill_between_crossings();
  return mask;
}

}  // namespace tensorlane::regions
