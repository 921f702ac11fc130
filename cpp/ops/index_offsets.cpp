#include "ops/index_offsets.h"

#include "core/error.h"
#include "kernels/rearrange/gather.h"
#include "ops/copy.h"
#include "ops/element.h"

namespace tensorlane {
namespace {

Tensor with_unit_axes(const Tensor& t, int at, int count) {
  TensorInfo info = t.info();
  for (; count > 0; --count) {
    info.shape.insert(at, 1);
    info.strides.insert(at, 1);
  }
  return t.view(std::move(info));
}

}  // namespace

Tensor offsets_of(const Tensor& indices, const Tensor& t, int axis) {
  const Tensor dense = contiguous(indices);
  Tensor offsets = Tensor::empty(dtype_of<ptrdiff_t>(), indices.shape());
  const auto count = static_cast<size_t>(dense.size());
  const int width = width_of(t.dtype());
  const int64_t extent = axis == kFlat ? t.size() : t.shape()[axis];
  const auto stride = static_cast<ptrdiff_t>(axis == kFlat ? 1 : t.strides()[axis] * width);
  const int64_t misfit = kernels::indices_to_offsets(offsets.data<ptrdiff_t>(), dense.bytes(), dense.dtype(),
                                                     count, extent, stride);
  if (misfit >= 0) {
    fail(ErrorCode::Index, "index {} is out of range for axis {} of length {}",
         get_flat(dense, misfit).printable(), std::max(axis, 0), extent);
  }
  if (axis == kFlat)
    kernels::positions_to_offsets(offsets.data<ptrdiff_t>(), count, t.shape(), t.strides(), width);
  return offsets;
}

Tensor origin_of(const Tensor& t, int axis) {
  TensorInfo info = t.info();
  info.shape[axis] = 1;
  return t.view(std::move(info));
}

Shape taken_shape(const Tensor& t, const Shape& of_indices, int axis) {
  if (axis == kFlat) return of_indices;
  Shape shape = t.shape();
  shape.erase(axis);
  for (int i = 0; i < of_indices.rank(); ++i) shape.insert(axis + i, of_indices[i]);
  return shape;
}

Shape shape_along_axis(const Tensor& t, const Tensor& indices, int axis) {
  t.require_unquantized();
  Shape shape = indices.shape();
  bool matches = shape.rank() == t.rank();
  for (int other = 0; matches && other < t.rank(); ++other) {
    if (other == axis || t.shape()[other] == 1) continue;
    matches = shape[other] == 1 || shape[other] == t.shape()[other];
    shape[other] = t.shape()[other];
  }
  if (!matches) {
    fail(ErrorCode::Shape,
         "indices of shape {} must have the rank of shape {}, and broadcast with it off axis {}",
         indices.shape(), t.shape(), axis);
  }
  return shape;
}

AlignedForTake align_for_take(const Tensor& whole, const Tensor& indices, const Tensor& taken, int axis) {
  if (indices.rank() == 0)
    return align_for_take(whole, with_unit_axes(indices, 0, 1), with_unit_axes(taken, axis, 1), axis);
  const Tensor trailed = with_unit_axes(indices, indices.rank(), whole.rank() - axis - 1);
  return {with_unit_axes(whole, axis + 1, indices.rank() - 1), with_unit_axes(trailed, 0, axis), taken};
}

void require_countable(const Tensor& t) {
  t.require_computable();
  if (t.size() > INT32_MAX)
    fail(ErrorCode::Limit, "shape {} has more elements than int32 indices reach", t.shape());
}

}  // namespace tensorlane
