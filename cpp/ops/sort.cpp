#include "ops/sort.h"

#include <cmath>

#include "core/error.h"
#include "core/views.h"
#include "kernels/sort/sort.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/join.h"
#include "ops/pieces.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

// Dense rows with elements of 32 or 64 bits, as the kernels want them.
class Rows {
 public:
  Rows(const Tensor& t, bool descending)
      : length_(t.shape().back()), descending_(descending), values_(contiguous_as(t, key_dtype(t.dtype()))) {}

  static DType key_dtype(DType dtype) { return bits_of(dtype) < 32 ? arithmetic_dtype(dtype) : dtype; }

  void sort(const Tensor& sorted) const {
    const kernels::SortRows rows = describe();
    for_each_range(kernels::sort_scratch_bytes(rows), 16, [&](size_t begin, size_t end, std::byte* scratch) {
      kernels::sort_rows(rows, begin, end, sorted.bytes(), scratch);
    });
  }

  // Fills `positions` with those of the first in each row. Their elements go to `chosen`, if there is one.
  void rank(const Tensor& positions, const Tensor* chosen) const {
    const int64_t wanted = positions.shape().back();
    const kernels::SortRows rows = describe();
    auto* places = positions.data<int32_t>();
    for_each_range(kernels::rank_scratch_bytes(rows, wanted), 3 + 24 * wanted / length_,
                   [&](size_t begin, size_t end, std::byte* scratch) {
                     kernels::rank_rows(rows, begin, end, wanted, places,
                                        chosen != nullptr ? chosen->bytes() : nullptr, scratch);
                   });
  }

 private:
  kernels::SortRows describe() const {
    return {values_.bytes(), values_.dtype(), static_cast<size_t>(length_), descending_};
  }

  // `cost` is in instructions an element.
  template <class Task>
  void for_each_range(int64_t scratch_bytes, int64_t cost, const Task& task) const {
    const int64_t count = values_.size() / length_;
    // Scratch is as large as a row, so with fewer rows than threads it belongs to the rows.
    const int64_t owners = std::min<int64_t>(count, kernels::thread_count());
    const Storage scratch = Storage::allocate(owners * scratch_bytes);
    kernels::parallel_for(
        count, kernels::grain_for(cost * length_), [&](int64_t begin, int64_t end, int thread) {
          task(begin, end, scratch.data() + (owners == count ? begin : thread) * scratch_bytes);
        });
  }

  int64_t length_;
  bool descending_;
  Tensor values_;
};

bool is_dense_as(const Tensor& t, DType dtype) { return t.dtype() == dtype && t.info().is_contiguous(); }

// Puts the first elements of each last-axis row of `t`, and their positions, in those of the two that are
// given.
void order_rows(const Tensor& t, bool descending, const Tensor* values, const Tensor* positions) {
  if (t.shape().back() == 1) {
    if (values != nullptr) cast_into(*values, t);
    if (positions != nullptr) fill(*positions, 0);
    return;
  }
  const DType dtype = Rows::key_dtype(t.dtype());
  const bool is_direct = is_dense_as(t, dtype) && (values == nullptr || is_dense_as(*values, dtype)) &&
                         (positions == nullptr || is_dense_as(*positions, DType::Int32));
  Dims steps = Pieces::keeping_whole(t.shape(), 1U << (t.rank() - 1));
  if (t.rank() > 1) steps[t.rank() - 2] = kernels::thread_count();
  for (Pieces piece(t.shape(), is_direct ? 0 : 2 * width_of(dtype), steps); piece; piece.next()) {
    const auto dense_for = [&](const Tensor* result, DType as) {
      if (result == nullptr) return t;
      const Tensor part = piece.of(*result);
      return is_dense_as(part, as) ? part : Tensor::empty(as, part.shape());
    };
    const auto deliver = [&](const Tensor* result, const Tensor& dense) {
      if (result != nullptr && !dense.overlaps(*result)) cast_into(piece.of(*result), dense);
    };
    const Rows rows(piece.of(t), descending);
    const Tensor dense_values = dense_for(values, dtype);
    const Tensor dense_positions = dense_for(positions, DType::Int32);
    if (positions == nullptr) {
      rows.sort(dense_values);
    } else {
      rows.rank(dense_positions, values != nullptr ? &dense_values : nullptr);
    }
    deliver(values, dense_values);
    deliver(positions, dense_positions);
  }
}

// The first of one long line are among the first of each of its parts, and ties keep their order. Parts of
// the square root of length times k make the scratch for a part and that for the finalists alike.
void select_by_parts(const Tensor& line, int64_t part_length, bool descending, const TopK& result) {
  const int64_t k = result.values.size();
  const int64_t parts = line.size() / part_length;
  const auto range = [&](int64_t begin, int64_t end) {
    return line.view(views::region(line.info(), {begin}, {end}));
  };
  const TopK firsts{Tensor::empty(line.dtype(), {parts, k}), Tensor::empty(DType::Int32, {parts, k})};
  order_rows(reshape(range(0, parts * part_length), {parts, part_length}), descending, &firsts.values,
             &firsts.indices);

  const std::array finalists = {reshape(firsts.values, {parts * k}), range(parts * part_length, line.size())};
  const Tensor places = Tensor::empty(DType::Int32, {k});
  order_rows(concat(finalists), descending, &result.values, &places);
  const int32_t* in_part = firsts.indices.data<int32_t>();
  for (int32_t& place : std::span(places.data<int32_t>(), static_cast<size_t>(k))) {
    const bool is_of_part = place < parts * k;
    place = static_cast<int32_t>(is_of_part ? place / k * part_length + in_part[place]
                                            : place + parts * (part_length - k));
  }
  cast_into(result.indices, places);
}

// One axis of a tensor, and of results whose other axes are the same.
class Axis {
 public:
  Axis(const Tensor& t, int64_t axis) {
    t.require_computable();
    if (is_scalar_axis(t.shape(), axis)) return;
    axis_ = resolve_axis(axis, t.rank());
    length_ = t.shape()[axis_];
    if (length_ > INT32_MAX) {
      fail(ErrorCode::Limit, "axis {} of shape {} is too long: the limit is 2^31 - 1", axis, t.shape());
    }
  }

  int64_t length() const { return length_; }

  Tensor empty_like(const Tensor& t, DType dtype, int64_t length) const {
    Shape shape = t.shape();
    if (!shape.empty()) shape[axis_] = length;
    if (shape.empty() && length == 0) shape.push_back(0);
    return Tensor::empty(dtype, shape);
  }

  Tensor last(const Tensor& t) const {
    if (t.rank() == 0) return reshape(t, {1});
    return axis_ == t.rank() - 1 ? t : t.view(views::move_axis(t.info(), axis_, -1));
  }

 private:
  int axis_ = 0;
  int64_t length_ = 1;
};

}  // namespace

Tensor sort(const Tensor& t, int64_t axis, bool descending) {
  const Axis along(t, axis);
  Tensor result = Tensor::empty(t.dtype(), t.shape());
  const Tensor rows = along.last(result);
  if (t.size() > 0) order_rows(along.last(t), descending, &rows, nullptr);
  return result;
}

Tensor argsort(const Tensor& t, int64_t axis, bool descending) {
  const Axis along(t, axis);
  Tensor result = Tensor::empty(DType::Int32, t.shape());
  const Tensor rows = along.last(result);
  if (t.size() > 0) order_rows(along.last(t), descending, nullptr, &rows);
  return result;
}

TopK topk(const Tensor& t, int64_t k, int64_t axis, bool largest) {
  const Axis along(t, axis);
  if (k < 0 || k > along.length()) {
    fail(ErrorCode::InvalidArgument, "k must be from 0 to {}, the length of axis {} of shape {}, got {}",
         along.length(), axis, t.shape(), k);
  }
  TopK result{along.empty_like(t, t.dtype(), k), along.empty_like(t, DType::Int32, k)};
  if (result.values.size() == 0) return result;
  const Tensor rows = along.last(t);
  const TopK firsts{along.last(result.values), along.last(result.indices)};

  constexpr int64_t kShortestPart = 1 << 16;
  const auto balanced = static_cast<int64_t>(std::sqrt(static_cast<double>(k * along.length())));
  const int64_t part_length = std::max(kShortestPart, balanced);
  if (along.length() < std::max(2 * kShortestPart, 8 * balanced)) {
    order_rows(rows, largest, &firsts.values, &firsts.indices);
    return result;
  }
  for (Pieces line = whole_rows(rows, scratch_budget()); line; line.next()) {
    const auto flat = [&](const Tensor& each) { return reshape(line.of(each), {-1}); };
    select_by_parts(flat(rows), part_length, largest, {flat(firsts.values), flat(firsts.indices)});
  }
  return result;
}

}  // namespace tensorlane
