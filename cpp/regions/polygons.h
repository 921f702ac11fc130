#pragma once

// Polygons and sets of points, of shape [n, 2], as OpenCV treats them. All arithmetic is in float64, which
// decides every turn exactly for whole coordinates below 2^25.

#include <span>

#include "core/tensor.h"

namespace tensorlane::regions {

// With `oriented`, it is negative for a polygon that runs counter-clockwise on a screen.
double polygon_area(const Tensor& points, bool oriented);
double polygon_length(const Tensor& points, bool closed);

// The rows that are corners of the hull, clockwise on a screen.
Tensor convex_hull(const Tensor& points);

// float32 [4, 2]: clockwise on a screen from the lowest corner, or from the right one of the lowest two.
Tensor min_area_rect(const Tensor& points);

// The rows that the Douglas-Peucker method keeps.
Tensor simplify_polygon(const Tensor& points, double tolerance, bool closed);

// bool [height, width]: the outlines, and what an odd number of them enclose. Corners round to whole pixels.
Tensor fill_polygons(std::span<const Tensor> polygons, int64_t width, int64_t height);

}  // namespace tensorlane::regions
