#pragma once

// What reading and writing by indices share: the shapes, and the places that the indices pick.

#include "core/tensor.h"

namespace tensorlane {

inline constexpr int kFlat = -1;             // In place of an axis: all elements, in row-major order.
inline constexpr int64_t kBytesOfIndex = 8;  // The scratch that offsets_of() takes for each.

// Row-major byte offsets along `axis` of `t`, or into all of it. Every index is checked here.
Tensor offsets_of(const Tensor& indices, const Tensor& t, int axis);

// `t` with extent 1 on `axis`: where offsets along that axis count from.
Tensor origin_of(const Tensor& t, int axis);

// The shapes that take() and take_along_axis() give.
Shape taken_shape(const Tensor& t, const Shape& of_indices, int axis);
Shape shape_along_axis(const Tensor& t, const Tensor& indices, int axis);

struct AlignedForTake {
  Tensor whole;
  Tensor indices;
  Tensor taken;
};

// Views of one rank, in which a take() on `axis` is a take_along_axis().
AlignedForTake align_for_take(const Tensor& whole, const Tensor& indices, const Tensor& taken, int axis);

// Refuses what is not computable, or has more elements than int32 counts.
void require_countable(const Tensor& t);

}  // namespace tensorlane
