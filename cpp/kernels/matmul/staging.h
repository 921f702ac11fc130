#pragma once

// Moves small pieces of a matrix between its own strides and dtype and those that a kernel works on.

#include "kernels/loops/division.h"
#include "kernels/matmul/product.h"

namespace tensorlane::kernels {

inline Plane dense_plane(std::byte* data, size_t pitch, size_t width) {
  return {data, static_cast<ptrdiff_t>(pitch * width), static_cast<ptrdiff_t>(width)};
}

// Whether the elements of a column lie closer together than those of a row.
inline bool is_column_major(const Plane& plane) {
  return plane.row_stride != 0 && std::abs(plane.row_stride) < std::abs(plane.column_stride);
}

// Hands out consecutive parts of a scratch block. Without a block, it only adds up their sizes.
class ScratchCutter {
 public:
  explicit ScratchCutter(std::byte* block) : block_(block) {}

  // There is room for a Converter's last group.
  std::byte* take(size_t count, size_t width) {
    std::byte* part = block_ == nullptr ? nullptr : block_ + used_;
    used_ += round_up(count, kGroup) * width;
    return part;
  }
  size_t used() const { return used_; }

 private:
  std::byte* block_;
  size_t used_ = 0;
};

// Two buffers of `capacity` elements. What one call leaves in them lasts until the next.
class Stage {
 public:
  Stage(ScratchCutter& scratch, size_t capacity)
      : raw_(scratch.take(capacity, 8)), converted_(scratch.take(capacity, 8)) {}

  // A copy with dense rows, `pitch` elements apart. What lies between the rows is unspecified.
  Plane gather(const Plane& from, size_t rows, size_t columns, size_t pitch, int width) const;

  // As gather(), converted.
  Plane read(const MatrixFormat& format, const Plane& from, size_t rows, size_t columns, size_t pitch) const;

  // Converts sums, whose rows are `pitch` elements apart and come from a ScratchCutter, and writes them.
  void write(const MatrixFormat& format, const Plane& to, std::byte* sums, size_t rows, size_t columns,
             size_t pitch) const;

 private:
  std::byte* raw_;
  std::byte* converted_;
};

}  // namespace tensorlane::kernels
