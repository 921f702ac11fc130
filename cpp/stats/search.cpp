#include "stats/search.h"

#include "core/error.h"
#include "ops/copy.h"
#include "ops/gather.h"
#include "ops/pieces.h"
#include "ops/shifts.h"
#include "ops/sort.h"
#include "stats/checks.h"
#include "stats/kernels/search.h"

namespace tensorlane::stats {
namespace {

using kernels::Sought;

// Integers meet floats where they keep their digits.
DType compared_dtype(const Tensor& a, const Tensor& b) {
  a.require_computable();
  b.require_computable();
  const DType common = promote(a.dtype(), b.dtype());
  return is_float(common) ? promote(holding_float(a.dtype()), holding_float(b.dtype()))
                          : arithmetic_dtype(common);
}

kernels::Sorted sorted_of(const Tensor& dense) {
  return {dense.bytes(), static_cast<size_t>(dense.size()), dense.dtype()};
}

// Both are dense and of one dtype.
Tensor search_dense(const Tensor& sorted, const Tensor& values, Sought sought) {
  Tensor found = Tensor::empty(DType::Int32, values.shape());
  kernels::search(sorted_of(sorted), sought, values.bytes(), static_cast<size_t>(values.size()),
                  found.data<int32_t>());
  return found;
}

Tensor search(const Tensor& sorted, const Tensor& values, Sought sought) {
  const DType dtype = compared_dtype(sorted, values);
  const Tensor dense = contiguous_as(sorted, dtype);
  return from_pieces(sought == Sought::Member ? DType::Bool : DType::Int32,
                     Pieces(values.shape(), 4 + width_of(dtype)), [&](const Piece& piece) {
                       return search_dense(dense, contiguous_as(piece.of(values), dtype), sought);
                     });
}

}  // namespace

Tensor search_sorted(const Tensor& sorted, const Tensor& values, Side side) {
  require_line(sorted, "sorted");
  return search(sorted, values, side == Side::Left ? Sought::Left : Sought::Right);
}

Tensor is_in(const Tensor& t, const Tensor& values) {
  require_countable(values);
  return search(sort(reshape(values, {values.size()})), t, Sought::Member);
}

Tensor interp(const Tensor& x, const Tensor& xs, const Tensor& ys, DType dtype) {
  x.require_computable();
  require_line(xs, "xs");
  require_line(ys, "ys");
  if (xs.size() != ys.size() || xs.size() == 0)
    fail(ErrorCode::Shape, "xs and ys must have one length, of at least 1; got {} and {}", xs.size(),
         ys.size());
  require_ascending(xs, "xs");
  const Tensor across = contiguous_as(xs, DType::Float64);
  const Tensor up = contiguous_as(ys, DType::Float64);
  return from_pieces(dtype, Pieces(x.shape(), 12), [&](const Piece& piece) {
    Tensor values = astype(piece.of(x), DType::Float64);
    const Tensor after = search_dense(across, values, Sought::Right);
    kernels::interpolate(values.data<double>(), after.data<int32_t>(), static_cast<size_t>(values.size()),
                         across.data<double>(), up.data<double>(), static_cast<size_t>(up.size()));
    return values;
  });
}

Unique unique(const Tensor& t) {
  require_countable(t);
  const Tensor flat = reshape(t, {t.size()});
  const Tensor order = argsort(flat);
  const Tensor sorted = take(flat, order);
  const Tensor inverse = Tensor::empty(DType::Int32, t.shape());
  const Tensor starts = Tensor::empty(DType::Int32, {t.size() + 1});
  const auto count = static_cast<int64_t>(
      kernels::number_runs(sorted_of(contiguous_as(sorted, arithmetic_dtype(t.dtype()))),
                           order.data<int32_t>(), inverse.data<int32_t>(), starts.data<int32_t>()));
  starts.data<int32_t>()[count] = static_cast<int32_t>(t.size());
  return {take(sorted, slice_of(starts, 0, {0, count})), diff(slice_of(starts, 0, {0, count + 1})), inverse};
}

}  // namespace tensorlane::stats
