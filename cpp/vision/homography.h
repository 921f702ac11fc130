#pragma once

// Maps of the plane as 3 by 3 matrices, in OpenCV's convention. An affine one has (0, 0, 1) as its last row.

#include <array>

#include "core/tensor.h"
#include "ops/points.h"

namespace tensorlane::vision {

struct Homography {
  std::array<double, 9> entries;  // Row by row.

  // From shape [2, 3] or [3, 3]. Refuses entries that are not finite.
  static Homography of(const Tensor& matrix);

  // As of(), and also refuses a matrix that is singular to the precision of its dtype.
  static Homography invertible(const Tensor& matrix);

  // Turns counter-clockwise on a screen, and scales, around `centre`. Quarter turns are exact.
  static Homography rotation(Point centre, double degrees, double scale);

  bool is_affine() const { return entries[6] == 0 && entries[7] == 0 && entries[8] == 1; }

  // What the coordinates are divided by. It changes sign at the horizon.
  double divisor(Point p) const { return entries[6] * p.x + entries[7] * p.y + entries[8]; }

  // A point on the horizon has no image, and gives (0, 0) as in OpenCV.
  Point operator()(Point p) const;

  // The map that applies `first`, and then this.
  Homography operator*(const Homography& first) const;
  Homography inverse() const;

  // float64 [3, 3].
  Tensor to_tensor() const;
};

// Maps a last axis of (x, y) in float64. With `allows_boxes`, a last axis of (x1, y1, x2, y2) gives the
// bounds of the four mapped corners.
Tensor transform_points(const Tensor& points, const Homography& map, bool allows_boxes = false);

}  // namespace tensorlane::vision
