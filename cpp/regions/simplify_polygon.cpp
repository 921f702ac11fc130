// The Douglas-Peucker method, with OpenCV's choice of the first corners and its final pass, so that the same
// points remain.

#include <cmath>

#include "core/error.h"
#include "ops/points.h"
#include "regions/polygons.h"

namespace tensorlane::regions {
namespace {

double squared_length(Point p) { return dot(p, p); }

// Positions count on past the last point, to the first again.
class Simplifier {
 public:
  Simplifier(const PointList& points, double tolerance) : points_(points), limit_(tolerance * tolerance) {}

  // From two points that are far apart, found by `hops` moves to the farthest.
  void keep_ring(int hops) {
    size_t start = 0;
    size_t far = farthest_from(0);
    for (; hops > 1; --hops) far = farthest_from(start = far % points_.size());
    if (squared_length(at(far) - at(start)) <= limit_) return keep(start);
    keep_path(start, far);
    keep_path(far, start + points_.size());
  }

  // Keeps `first` and the corners after it, but not `last`.
  void keep_path(size_t first, size_t last) {
    std::vector<size_t> ends = {last};
    while (!ends.empty()) {
      const size_t corner = farthest_between(first, ends.back());
      if (corner != first) {
        ends.push_back(corner);
        continue;
      }
      keep(std::exchange(first, ends.back()));
      ends.pop_back();
    }
  }

  void keep(size_t position) { kept_.push_back(static_cast<int32_t>(position % points_.size())); }

  // Drops corners that lie nearly on a slanted line between their neighbours, but never two in a row.
  std::vector<int32_t> without_straight_corners(bool closed) const {
    const size_t count = kept_.size();
    std::vector<int32_t> rows;
    size_t left = count;
    for (size_t i = 0; i < count; ++i) {
      const bool is_last = i + 1 == count;
      if (left > 2 && (closed || (i > 0 && !is_last)) &&
          is_straight(rows.empty() ? kept_.back() : rows.back(), kept_[i],
                      is_last ? rows[0] : kept_[i + 1])) {
        --left;
        if (++i == count) break;
      }
      rows.push_back(kept_[i]);
    }
    return rows;
  }

 private:
  Point at(size_t position) const { return points_[position % points_.size()]; }

  size_t farthest_from(size_t start) const {
    size_t far = start;
    for (size_t i = start + 1; i < start + points_.size(); ++i) {
      if (squared_length(at(i) - at(start)) > squared_length(at(far) - at(start))) far = i;
    }
    return far;
  }

  // The point farthest from the segment, or `first` if all are within the tolerance. Squared distances are
  // scaled by the segment's, which keeps whole numbers whole.
  size_t farthest_between(size_t first, size_t last) const {
    const Point start = at(first);
    const Point segment = at(last) - start;
    const double scale = segment == Point{} ? 1 : squared_length(segment);
    double most = limit_ * scale;
    size_t far = first;
    for (size_t i = first + 1; i < last; ++i) {
      const Point p = at(i) - start;
      const double along = dot(p, segment);
      const double distance = along <= 0      ? squared_length(p) * scale
                              : along > scale ? squared_length(p - segment) * scale
                                              : cross(p, segment) * cross(p, segment);
      if (distance <= most) continue;
      most = distance;
      far = i;
    }
    return far;
  }

  bool is_straight(size_t before, size_t corner, size_t after) const {
    const Point chord = at(after) - at(before);
    const Point in = at(corner) - at(before);
    const double offset = cross(in, chord);
    return offset * offset <= 0.5 * limit_ * squared_length(chord) && chord.x != 0 && chord.y != 0 &&
           dot(in, at(after) - at(corner)) >= 0;
  }

  const PointList& points_;
  double limit_;
  std::vector<int32_t> kept_;
};

}  // namespace

Tensor simplify_polygon(const Tensor& points, double tolerance, bool closed) {
  const PointList list(points);
  if (!(tolerance >= 0) || std::isinf(tolerance))
    fail(ErrorCode::InvalidArgument, "tolerance must be a finite distance of 0 or more, got {}", tolerance);
  if (list.size() == 0) return list.pick({});
  Simplifier simplifier(list, tolerance);
  const size_t last = list.size() - 1;
  if (closed || list[0] == list[last]) {
    simplifier.keep_ring(closed ? 3 : 1);
  } else {
    simplifier.keep_path(0, last);
    simplifier.keep(last);
  }
  return list.pick(simplifier.without_straight_corners(closed));
}

}  // namespace tensorlane::regions
