#include <algorithm>
#include <cmath>

#include "ops/points.h"
#include "regions/kernels/hull.h"
#include "regions/polygons.h"

namespace tensorlane::regions {
namespace {

std::vector<int32_t> hull_rows(const PointList& points) {
  std::vector<int32_t> rows(2 * points.size());
  std::vector<int32_t> scratch(points.size());
  rows.resize(kernels::find_hull(rows.data(), reinterpret_cast<const double*>(points.begin()), points.size(),
                                 scratch.data()));
  return rows;
}

// As OpenCV does, starts a hull whose rows run in order, up or down, so that they do so without a jump.
void start_at_the_jump(std::vector<int32_t>& hull) {
  if (hull.size() < 3) return;
  size_t rises = 0;
  for (size_t i = 0; i < hull.size(); ++i) rises += hull[i] < hull[(i + 1) % hull.size()] ? 1 : 0;
  if (rises == hull.size() - 1) std::ranges::rotate(hull, std::ranges::min_element(hull));
  if (rises == 1) std::ranges::rotate(hull, std::ranges::max_element(hull));
}

// Rotating calipers: the smallest rectangle has a side along an edge of the hull, and the corners that touch
// its other three sides only move on as the edge does.
std::array<Point, 4> smallest_rectangle(const PointList& points, const std::vector<int32_t>& hull) {
  const auto corner = [&](size_t i) { return points[hull[i % hull.size()]]; };
  const auto advance = [&](size_t& i, Point direction) {
    for (size_t left = hull.size(); left > 0 && dot(corner(i + 1) - corner(i), direction) > 0; --left) ++i;
  };
  std::array<Point, 4> best;
  best.fill(corner(0));
  double least_area = INFINITY;
  size_t ahead = 0;
  size_t opposite = 0;
  size_t behind = 0;
  for (size_t i = 0; i < hull.size() && hull.size() > 1; ++i) {
    const Point origin = corner(i);
    const Point along = corner(i + 1) - origin;
    const Point inward{-along.y, along.x};
    advance(ahead = std::max(ahead, i + 1), along);
    advance(opposite = std::max(opposite, ahead), inward);
    advance(behind = std::max(behind, opposite), along * -1);
    const double start = dot(corner(behind) - origin, along);
    const double end = dot(corner(ahead) - origin, along);
    const double depth = dot(corner(opposite) - origin, inward);
    const double unit = dot(along, along);
    const double area = (end - start) * depth / unit;
    if (!(area < least_area)) continue;
    least_area = area;
    const auto at = [&](double forward, double across) {
      const Point scaled = along * forward + inward * across;
      return origin + Point{scaled.x / unit, scaled.y / unit};
    };
    best = {at(start, 0), at(end, 0), at(end, depth), at(start, depth)};
    // OpenCV's first side points left, or up and to the left.
    for (Point side = along; !(side.x < 0 && side.y <= 0); side = {-side.y, side.x})
      std::ranges::rotate(best, best.begin() + 1);
  }
  return best;
}

}  // namespace

Tensor convex_hull(const Tensor& points) {
  const PointList list(points);
  std::vector<int32_t> hull = hull_rows(list);
  start_at_the_jump(hull);
  return list.pick(hull);
}

Tensor min_area_rect(const Tensor& points) {
  const PointList list(points);
  if (list.size() == 0) return Tensor::empty(DType::Float32, {0, 2});
  Tensor corners = Tensor::empty(DType::Float32, {4, 2});
  auto* next = corners.data<float>();
  for (const Point corner : smallest_rectangle(list, hull_rows(list))) {
    *next++ = static_cast<float>(corner.x);
    *next++ = static_cast<float>(corner.y);
  }
  return corners;
}

}  // namespace tensorlane::regions
