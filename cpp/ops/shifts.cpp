#include "ops/shifts.h"

#include "core/error.h"
#include "ops/copy.h"
#include "ops/element_words.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"

namespace tensorlane {
namespace {

// Each shifted axis from `axis` on is cut in two, and the pieces change places.
void copy_rolled(const Tensor& to, const Tensor& from, const Dims& shifts, int axis) {
  while (axis < to.rank() && shifts[axis] == 0) ++axis;
  if (axis == to.rank()) return assign(to, from);
  const int64_t shift = shifts[axis];
  copy_rolled(slice_of(to, axis, {shift, {}}), slice_of(from, axis, {0, -shift}), shifts, axis + 1);
  copy_rolled(slice_of(to, axis, {0, shift}), slice_of(from, axis, {-shift, {}}), shifts, axis + 1);
}

// Each run of elements in row-major order lands `shift` further on, in two parts if it passes the end.
void copy_rolled_flat(const Tensor& line, const Tensor& from, int64_t shift) {
  const int64_t size = line.size();
  for (Pieces piece(from.shape(), from.info().is_contiguous() ? 0 : width_of(from.dtype())); piece;
       piece.next()) {
    const Tensor run = reshape(piece.of(from), {-1});
    const int64_t start = (piece.elements_before + shift + size) % size;
    const int64_t fitting = std::min(run.size(), size - start);
    assign(slice_of(line, 0, {start, start + fitting}), slice_of(run, 0, {0, fitting}));
    assign(slice_of(line, 0, {0, run.size() - fitting}), slice_of(run, 0, {fitting, {}}));
  }
}

// How far each axis of `shape` moves, by less than its extent.
Dims total_shifts(const Shape& shape, const Dims& shifts, const Dims& axes) {
  const int count = shifts.rank() == 1 ? axes.rank() : shifts.rank();
  if (axes.rank() != count && axes.rank() != 1)
    fail(ErrorCode::InvalidArgument, "the shifts {} do not pair up with the axes {}", shifts, axes);
  Dims totals = Dims::filled(shape.rank(), 0);
  for (int i = 0; i < count; ++i) {
    const int axis = resolve_axis(axes[i % axes.rank()], shape.rank());
    totals[axis] = (totals[axis] + shifts[i % shifts.rank()]) % std::max<int64_t>(shape[axis], 1);
  }
  return totals;
}

}  // namespace

Tensor diff(const Tensor& t, int64_t axis, int64_t times) {
  t.require_computable();
  const int64_t extent = t.shape()[resolve_axis(axis, t.rank())];
  if (times < 0) fail(ErrorCode::InvalidArgument, "n must not be negative, got {}", times);
  if (times == 0 || times >= extent || t.size() == 0) return clone(slice_of(t, axis, {times, {}}));
  Tensor result = t;
  for (; times > 0; --times) {
    result = elementwise(t.dtype() == DType::Bool ? Op::Ne : Op::Sub,
                         {slice_of(result, axis, {1, {}}), slice_of(result, axis, {0, -1})});
  }
  return result;
}

Tensor roll(const Tensor& t, const Dims& shifts, const std::optional<Dims>& axes) {
  t.require_unquantized();
  const Dims totals = total_shifts(axes ? t.shape() : Shape{t.size()}, shifts, axes.value_or(Dims{0}));
  const Tensor words = words_of(t);
  const Tensor result = Tensor::empty(words.dtype(), t.shape());
  if (axes) copy_rolled(result, words, totals, 0);
  if (!axes && t.size() > 0) copy_rolled_flat(reshape(result, {-1}), words, totals[0]);
  return from_words(result, t);
}

Tensor triangle(const Tensor& t, Triangle kept, int64_t diagonal) {
  t.require_computable();
  const int64_t columns = t.shape()[resolve_axis(-1, t.rank())];
  const int64_t rows = t.shape()[std::max(t.rank() - 2, 0)];
  if (t.size() == 0) return Tensor::empty(t.dtype(), broadcast_shapes(t.shape(), {rows, columns}));
  // The mask has one value for each diagonal, and each row starts one place before the last.
  const Tensor diagonals = Tensor::empty(DType::Bool, {rows + columns});
  const bool is_lower = kept == Triangle::Lower;
  fill(diagonals, is_lower);
  fill(slice_of(diagonals, 0, {std::max<int64_t>(rows + diagonal + (is_lower ? 1 : 0), 0), {}}), !is_lower);
  TensorInfo mask = TensorInfo::dense(DType::Bool, {rows, columns});
  mask.strides[0] = -1;
  mask.offset = rows;
  return where(diagonals.view(std::move(mask)), t, false);
}

}  // namespace tensorlane
