#pragma once

// Rotated boxes are dense rows of five float64: the centre, the size, and the angle in radians by which the
// x axis turns towards the y axis. The overlap is that of the polygons, within about 1e-15 of the larger area
// times the ratio of the longest side to the shortest.

#include "vision/kernels/boxes.h"

namespace tensorlane::kernels {

constexpr int64_t rotated_box_scratch_bytes(int64_t count) { return count * 72; }

// As BoxKernels::iou() and suppress().
void rotated_iou(double* out, Boxes<double> a, Boxes<double> b, std::byte* scratch);
size_t suppress_rotated(int32_t* kept, Boxes<double> boxes, const Suppression& rule, std::byte* scratch);

}  // namespace tensorlane::kernels
