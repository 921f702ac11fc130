#pragma once

// Folds over any set of axes, as passes over one line at a time. The passes follow from the shape, so a
// view gives the same bits as its clone.

#include <cstdint>
#include <optional>

#include "core/tensor.h"
#include "kernels/reduce/fold.h"

namespace tensorlane {

using kernels::Fold;

// The axes that a reduction removes from a shape.
class AxisSet {
 public:
  // Without `axes`, all of them. Refuses one that is missing or repeated.
  AxisSet(const Shape& shape, const std::optional<Dims>& axes);

  bool has(int axis) const { return (mask_ >> axis & 1) != 0; }

  // The elements that go into each result.
  int64_t count() const { return count_; }

  // The result's shape, with these axes at extent 1 or without them.
  const Shape& kept_shape() const { return kept_shape_; }
  Shape dropped_shape() const;

  // For a piece of the shape that has these axes whole. It folds in the order of the whole shape.
  AxisSet within(const Shape& piece) const;

  // Whether the fold's order treats the axis as absent.
  bool skips(int axis) const { return (unit_axes_ >> axis & 1) != 0; }

  uint32_t mask() const { return mask_; }

 private:
  uint32_t mask_;
  uint32_t unit_axes_ = 0;
  int64_t count_ = 1;
  Shape kept_shape_;
};

// Gives what is folded in place of a piece of a tensor, from that and its centers.
using FoldedValues = Tensor (*)(const Tensor& piece, const Tensor& centers);

// Converts the elements to `dtype`, which kernels::fold_kernels() must take, and folds them. Min and Max also
// take bool, and need an element for each result. SquaredDeviations and `values` need `centers`, which
// broadcast to the result. That is new, and has the kept shape.
Tensor fold(Fold kind, const Tensor& t, const AxisSet& axes, DType dtype, const Tensor* centers = nullptr,
            FoldedValues values = nullptr);

// The int32 position of the first Min or Max, counted in row-major order over the axes. It has the kept
// shape.
Tensor find_extreme(Fold kind, const Tensor& t, const AxisSet& axes);

}  // namespace tensorlane
