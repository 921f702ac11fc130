#include <cmath>

#include "ops/points.h"
#include "regions/polygons.h"

namespace tensorlane::regions {

// The shoelace formula, about the first corner so that a far origin costs no digits.
double polygon_area(const Tensor& points, bool oriented) {
  const PointList corners(points);
  double twice = 0;
  for (size_t i = 2; i < corners.size(); ++i)
    twice += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return (oriented ? twice : std::abs(twice)) / 2;
}

double polygon_length(const Tensor& points, bool closed) {
  const PointList corners(points);
  double length = 0;
  for (size_t i = closed ? 0 : 1; i < corners.size(); ++i) {
    const Point side = corners[i] - corners[(i == 0 ? corners.size() : i) - 1];
    length += std::sqrt(dot(side, side));
  }
  return length;
}

}  // namespace tensorlane::regions
