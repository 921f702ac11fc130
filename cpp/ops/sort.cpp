#include "ops/sort.h"

#include "core/error.h"
#include "core/views.h"
#include "kernels/sort/sort.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

// A tensor as the kernels want it: dense rows along the axis, with elements of 32 or 64 bits.
class Rows {
 public:
  Rows(const Tensor& t, int64_t axis, bool descending)
      : axis_(checked_axis(t, axis)),
        length_(t.rank() == 0 ? 1 : t.shape()[axis_]),
        descending_(descending),
        values_(contiguous_as(t.rank() == 0 ? t : t.view(views::move_axis(t.info(), axis_, -1)),
                              bits_of(t.dtype()) < 32 ? arithmetic_dtype(t.dtype()) : t.dtype())) {}

  int64_t length() const { return length_; }

  Tensor sorted() const {
    Tensor result = Tensor::empty(values_.dtype(), values_.shape());
    if (result.size() == 0) return result;
    const kernels::SortRows rows = describe();
    for_each_range(kernels::sort_scratch_bytes(rows), 16, [&](size_t begin, size_t end, std::byte* scratch) {
      kernels::sort_rows(rows, begin, end, result.bytes(), scratch);
    });
    return result;
  }

  // The positions of the first `wanted` in each row. Their elements go to `chosen`, if there is one.
  Tensor ranked(int64_t wanted, const Tensor* chosen) const {
    Tensor result = empty_rows(DType::Int32, wanted);
    if (result.size() == 0) return result;
    const kernels::SortRows rows = describe();
    auto* positions = result.data<int32_t>();
    for_each_range(kernels::rank_scratch_bytes(rows, wanted), 3 + 24 * wanted / length_,
                   [&](size_t begin, size_t end, std::byte* scratch) {
                     kernels::rank_rows(rows, begin, end, wanted, positions,
                                        chosen != nullptr ? chosen->bytes() : nullptr, scratch);
                   });
    return result;
  }

  Tensor empty_rows(DType dtype, int64_t length) const {
    Shape shape = values_.shape();
    if (!shape.empty()) shape[shape.rank() - 1] = length;
    if (shape.empty() && length == 0) shape.push_back(0);
    return Tensor::empty(dtype, shape);
  }
  DType dtype() const { return values_.dtype(); }

  // Puts the last axis of a result back where the rows came from.
  Tensor restore(const Tensor& rows, DType dtype) const {
    if (rows.rank() == 0 || axis_ == rows.rank() - 1) return contiguous_as(rows, dtype);
    return astype(rows.view(views::move_axis(rows.info(), -1, axis_)), dtype);
  }

 private:
  static int checked_axis(const Tensor& t, int64_t axis) {
    t.require_computable();
    if (is_scalar_axis(t.shape(), axis)) return 0;
    const int resolved = resolve_axis(axis, t.rank());
    if (t.shape()[resolved] > INT32_MAX) {
      fail(ErrorCode::Limit, "axis {} of shape {} is too long: the limit is 2^31 - 1", axis, t.shape());
    }
    return resolved;
  }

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

  int axis_;
  int64_t length_;
  bool descending_;
  Tensor values_;
};

}  // namespace

Tensor sort(const Tensor& t, int64_t axis, bool descending) {
  const Rows rows(t, axis, descending);
  return rows.restore(rows.sorted(), t.dtype());
}

Tensor argsort(const Tensor& t, int64_t axis, bool descending) {
  const Rows rows(t, axis, descending);
  return rows.restore(rows.ranked(rows.length(), nullptr), DType::Int32);
}

TopK topk(const Tensor& t, int64_t k, int64_t axis, bool largest) {
  const Rows rows(t, axis, largest);
  if (k < 0 || k > rows.length()) {
    fail(ErrorCode::InvalidArgument, "k must be from 0 to {}, the extent of axis {} of shape {}, got {}",
         rows.length(), axis, t.shape(), k);
  }
  const Tensor values = rows.empty_rows(rows.dtype(), k);
  const Tensor indices = rows.ranked(k, &values);
  return {rows.restore(values, t.dtype()), rows.restore(indices, DType::Int32)};
}

}  // namespace tensorlane
