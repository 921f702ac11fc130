#pragma once

// Points (x, y) as the geometry ops take them. A pixel's centre is at whole coordinates, as in OpenCV.

#include <span>
#include <string_view>
#include <vector>

#include "core/tensor.h"

namespace tensorlane {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
};

inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

// Positive if `b` lies clockwise of `a` on a screen, where y points down.
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

// The rows of a tensor of shape [n, 2] and any dtype. Other shapes, and coordinates that are not finite, are
// refused.
class PointList {
 public:
  explicit PointList(const Tensor& t, std::string_view name = "points");

  size_t size() const { return points_.size(); }
  const Point& operator[](size_t index) const { return points_[index]; }
  const Point* begin() const { return points_.data(); }
  const Point* end() const { return points_.data() + points_.size(); }

  // These rows of the tensor, in its own dtype.
  Tensor pick(const std::vector<int32_t>& rows) const;

 private:
  Tensor given_;
  Tensor widened_;
  std::span<const Point> points_;
};

// An empty array has no last axis, yet plainly stands for no rows of `columns`.
Tensor with_columns(const Tensor& t, int64_t columns);

}  // namespace tensorlane
