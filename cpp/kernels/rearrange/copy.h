#pragma once

#include <cstddef>

#include "kernels/loops/loop_plan.h"

namespace tensorlane::kernels {

// Rows and columns of elements, with strides in bytes.
struct Plane {
  std::byte* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;

  std::byte* at(size_t row, size_t column) const {
    return data + static_cast<ptrdiff_t>(row) * row_stride + static_cast<ptrdiff_t>(column) * column_stride;
  }
  Plane from(size_t row, size_t column) const { return {at(row, column), row_stride, column_stride}; }
  Plane transposed() const { return {data, column_stride, row_stride}; }
};

// Operand `k` of the tile that starts at `data`.
inline Plane plane_of(const LoopPlan& plan, int k, std::byte* data) {
  return {data, static_cast<ptrdiff_t>(plan.rows().strides[k]),
          static_cast<ptrdiff_t>(plan.columns().strides[k])};
}

// Copies elements of 1, 2, 4 or 8 bytes between planes that do not overlap. It writes nothing but the
// target's elements, and reads nothing outside the span of the source's. Repeated, reversed, stepped,
// transposed and interleaved sources all move as vectors. It does no blocking: give it a tile that fits the
// cache.
void copy_plane(const Plane& to, const Plane& from, size_t rows, size_t columns, int width);

// Copies between any strides, in tiles, on all threads. The operands must not overlap.
void copy_strided(const Shape& shape, const Strided& to, const Strided& from);

}  // namespace tensorlane::kernels
