#include "ops/scatter.h"

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/element_words.h"
#include "ops/gather.h"
#include "ops/index_offsets.h"
#include "ops/map.h"
#include "ops/pieces.h"

namespace tensorlane {
namespace {

// The values in `shape`, and apart from `t`.
Tensor checked_values(const Tensor& t, const Tensor& values, const Shape& shape, Combine combine) {
  t.require_writable();
  t.require_unquantized();
  require_movable(t.dtype());
  if (t.dtype() == DType::String || combine != Combine::Replace) t.require_computable();
  checked_count(shape);
  values.require_unquantized();
  if (values.dtype() != t.dtype()) {
    fail(ErrorCode::DType, "the values are {}, but the tensor is {}; convert them with astype('{}')",
         values.dtype(), t.dtype(), t.dtype());
  }
  const Tensor aside = values.overlaps(t) ? clone(values) : values;
  return aside.view(views::broadcast_to(aside.info(), shape));
}

// All three have one rank, and the other two broadcast to `values`, except for `t` on `axis`.
void scatter_along(const Tensor& t, const Tensor& indices, const Tensor& values, int axis, Combine combine) {
  require_integers(indices, "indices");
  const Tensor places = indices.overlaps(t) ? clone(indices) : indices;
  const Tensor origin = origin_of(t, axis);
  Pieces piece(places.shape(), kBytesOfIndex);
  // Every index is checked before anything moves.
  for (Pieces checked = piece; checked && !checked.is_all(); checked.next())
    offsets_of(checked.of(places), t, axis);
  for (; piece; piece.next()) {
    const Tensor offsets = offsets_of(piece.of(places), t, axis);
    const Tensor to = piece.of(origin);
    const Tensor from = piece.of(values);
    kernels::scatter(from.shape(), strided(to), strided(from), strided(offsets), t.dtype(), combine);
  }
}

}  // namespace

void put_along_axis(const Tensor& t, const Tensor& indices, const Tensor& values, int64_t axis,
                    Combine combine) {
  const int along = resolve_axis(axis, t.rank());
  scatter_along(t, indices, checked_values(t, values, shape_along_axis(t, indices, along), combine), along,
                combine);
}

void put(const Tensor& t, const Tensor& indices, const Tensor& values, int64_t axis, Combine combine) {
  const int along = resolve_axis(axis, t.rank());
  const Tensor spread = checked_values(t, values, taken_shape(t, indices.shape(), along), combine);
  const auto [target, aligned, source] = align_for_take(t, indices, spread, along);
  scatter_along(target, aligned, source, along, combine);
}

}  // namespace tensorlane
