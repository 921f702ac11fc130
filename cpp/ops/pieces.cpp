#include "ops/pieces.h"

#include "core/views.h"
#include "kernels/threads/parallel.h"

namespace tensorlane {

int64_t scratch_budget() { return (int64_t{1} << 19) * kernels::thread_count(); }

Tensor slice_of(const Tensor& t, int64_t axis, const Slice& range) {
  return t.view(views::slice(t.info(), axis, range));
}

Tensor Piece::of(const Tensor& t) const {
  TensorInfo info = t.info();
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if ((cut_axes >> axis & 1) == 0 || info.shape[axis] == 1) continue;
    info.offset += begin[axis] * info.strides[axis];
    info.shape[axis] = shape[axis];
  }
  return t.view(std::move(info));
}

Pieces::Pieces(const Shape& whole, int64_t bytes, const Dims& steps)
    : Piece{Dims::filled(whole.rank(), 0), whole}, whole_(whole), largest_(whole) {
  const int64_t most = scratch_budget() / std::max<int64_t>(bytes, 1);
  if (bytes == 0 || checked_count(whole) <= most) return;
  for (int axis = 0; axis < whole.rank(); ++axis) {
    largest_[axis] = steps.empty() ? 1 : std::min(steps[axis], whole[axis]);
  }
  for (int axis = whole.rank() - 1; axis >= 0; --axis) {
    const int64_t times = std::max<int64_t>(most / checked_count(largest_), 1);
    largest_[axis] = std::min(largest_[axis] * times, whole[axis]);
    if (largest_[axis] < whole[axis]) cut_axes |= 1U << axis;
  }
  shape = largest_;
}

Dims Pieces::keeping_whole(const Shape& whole, uint32_t axes) {
  Dims steps = whole;
  for (int axis = 0; axis < whole.rank(); ++axis) {
    if ((axes >> axis & 1) == 0) steps[axis] = 1;
  }
  return steps;
}

void Pieces::next() {
  is_done_ = true;
  if (is_all()) return;
  elements_before += checked_count(shape);
  for (int axis = whole_.rank() - 1; axis >= 0 && is_done_; --axis) {
    begin[axis] += largest_[axis];
    is_done_ = begin[axis] >= whole_[axis];
    if (is_done_) begin[axis] = 0;
    shape[axis] = std::min(largest_[axis], whole_[axis] - begin[axis]);
  }
}

GrowingPieces::GrowingPieces(const Shape& whole, int64_t bytes)
    : Piece{Dims::filled(whole.rank(), 0), whole},
      whole_(whole),
      most_(bytes > 0 ? scratch_budget() / bytes : kMaxCount) {
  // Fewer are read in about the time that a few pieces take to set up.
  constexpr int64_t kFewestToCut = 1 << 16;
  if (checked_count(whole) >= kFewestToCut) cut();
}

void GrowingPieces::cut() {
  constexpr int64_t kFirst = 1 << 12;
  int64_t room = std::min(std::max(kFirst, 15 * elements_before), most_);
  begin = index_at(elements_before, whole_);
  cut_axes = 0;
  for (int axis = whole_.rank() - 1; axis >= 0; --axis) {
    shape[axis] = std::min(room, whole_[axis] - begin[axis]);
    const bool is_whole = shape[axis] == whole_[axis];
    room = is_whole ? room / shape[axis] : 1;
    if (!is_whole) cut_axes |= 1U << axis;
  }
}

void GrowingPieces::next() {
  elements_before += checked_count(shape);
  is_done_ = elements_before == checked_count(whole_);
  if (!is_done_) cut();
}

Pieces whole_rows(const Tensor& t, int64_t bytes) {
  return {t.shape(), bytes, Pieces::keeping_whole(t.shape(), 1U << (t.rank() - 1))};
}

Pieces whole_items(const Shape& items, int64_t bytes) {
  return {items, std::min(bytes, scratch_budget() / kernels::thread_count())};
}

}  // namespace tensorlane
