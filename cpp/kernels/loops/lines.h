#pragma once

// What the kernels that work along one axis share. A line is the elements on that axis at one position of
// the others; a LoopPlan walks those positions.

#include <cstddef>
#include <initializer_list>

#include "kernels/convert/convert.h"
#include "kernels/loops/loop_plan.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::kernels {

// Looks for an axis with `least_lines` neighbouring lines to fill the lanes of vectors, and makes it the
// columns. That pays if those lines lie closer together than the elements of one line, or if lines are short.
// Returns whether it did; if not, each line is better taken alone.
bool lay_lines_side_by_side(LoopPlan& plan, ptrdiff_t line_stride, bool is_short,
                            int64_t least_lines = kGroup);

// Short lines may lie side by side only a few at a time, as those on axis 1 of [n, 16, 3] do. If such a
// bundle has fewer than `least_lines`, makes all the bundles one run of columns and returns the size of one;
// if not, returns 1. The first operands, which have these `widths`, then have a column stride that is right
// only on average: cut them at whole bundles, and give them to a StagingBlock. The others stay evenly spaced.
size_t bundle_short_lines(LoopPlan& plan, std::initializer_list<int> widths, int64_t least_lines);

// The most columns, up to `most`, that are whole bundles, and whole groups too if there is room.
inline size_t whole_bundles(size_t most, size_t bundle) {
  const size_t step = bundle * kGroup <= most ? bundle * kGroup : bundle;
  return most / step * step;
}

// Whether the rows are an axis that was too short to be the columns, and shares their cache lines.
inline bool rows_share_cache_lines(const LoopPlan& plan) {
  return plan.rows().strides[0] < plan.columns().strides[0];
}

// A dense block in a kernel's dtype, for elements that do not lie like that in memory.
class StagingBlock {
 public:
  static constexpr size_t kCapacity = 4096;  // Elements.

  // The columns of the planes that it is given come in dense runs of `bundle`.
  explicit StagingBlock(size_t bundle) : bundle_(bundle) {}

  // Fills the block, in rows of `pitch` elements that end in zeros, from elements of `width` bytes.
  std::byte* read(const Plane& from, size_t rows, size_t columns, size_t pitch, int width,
                  const Converter& converter);

  // The way back.
  void write(const Plane& to, size_t rows, size_t columns, size_t pitch, int width,
             const Converter& converter);

 private:
  size_t bundle_;
  alignas(16) std::byte block_[kCapacity * 8];
  alignas(16) std::byte raw_[kCapacity * 8];
};

inline constexpr size_t kMostBlockLines = 512;

// A dense block in which each column is a line, or the next part of one. Short lines are never cut.
struct LineBlock {
  std::byte* values;
  size_t rows;
  size_t columns;
  std::byte* carries;  // An element for each column, kept from one part of the lines to the next.
  bool is_first;
};

// A change of each line into another of the same length.
struct LineTask {
  void (*kernel)(const LineBlock& block);  // Works in place.
  DType dtype;                             // As the kernel sees it.
  size_t column_multiple;                  // Columns of zeros fill up to this: 1, or kGroup for short lines.
  int cost;                                // Vector instructions an element, roughly.
};

// Runs a task on the lines along `axis`, on all threads. Both operands have `shape`, which must not be empty
// of elements, and they are the same or do not overlap.
void map_lines(const LineTask& task, const Shape& shape, int axis, const Strided& from, DType from_dtype,
               const Strided& to, DType to_dtype);

}  // namespace tensorlane::kernels
