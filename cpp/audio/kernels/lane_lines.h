#pragma once

// Moves lines of real or complex points between any strides and the lanes of vectors.

#include <cstddef>

#include "core/dtype.h"

namespace tensorlane::kernels {

// Evenly spaced lines. Strides are in bytes.
struct LineSet {
  std::byte* data;
  ptrdiff_t line_stride;
  ptrdiff_t point_stride;
  ptrdiff_t part_stride;  // From a real part to its imaginary one.
  size_t points;
  size_t parts;  // 1 or 2.

  // Whether a line's numbers, each of `width` bytes, follow each other.
  bool is_dense(int width) const {
    return point_stride == static_cast<ptrdiff_t>(parts) * width && (parts == 1 || part_stride == width);
  }

  LineSet from(size_t line) const {
    LineSet rest = *this;
    rest.data += static_cast<ptrdiff_t>(line) * line_stride;
    return rest;
  }
};

// Groups of `lanes` lines, `pitch` bytes apart. A group is dense, of shape [points, parts, lanes].
struct LaneGroups {
  std::byte* data;
  size_t pitch;
  size_t lanes;
  int width;
};

void lines_to_lanes(const LaneGroups& to, const LineSet& from, size_t lines);
void lanes_to_lines(const LineSet& to, const LaneGroups& from, size_t lines);

// One whole group of dense real lines, each times `weights`. A line has at least as many points as there are
// lanes.
void weigh_into_lanes(DType dtype, std::byte* group, const LineSet& from, const std::byte* weights);

}  // namespace tensorlane::kernels
