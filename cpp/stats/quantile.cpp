#include "stats/quantile.h"

#include <cmath>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/fold.h"
#include "ops/pieces.h"
#include "ops/sort.h"

namespace tensorlane::stats {
namespace {

// From the nearer end, so that the result never passes the other.
double between(double a, double b, double share) {
  if (share == 0) return a;
  if (!std::isfinite(b - a)) return a * (1 - share) + b * share;
  return share < 0.5 ? a + (b - a) * share : b - (b - a) * (1 - share);
}

// One value for each of the sorted rows.
Tensor pick(const Tensor& sorted, double share) {
  const int64_t last = sorted.shape()[1] - 1;
  const auto column = [&](int64_t at) { return astype(slice_of(sorted, 1, {at, at + 1}), DType::Float64); };
  const double place = share * static_cast<double>(last);
  const auto lower = static_cast<int64_t>(place);
  Tensor values = column(lower);
  const Tensor next = column(std::min(lower + 1, last));
  const Tensor highest = column(last);
  auto* value = values.data<double>();
  const auto* upper = next.data<double>();
  const auto* top = highest.data<double>();
  for (int64_t i = 0, count = values.size(); i < count; ++i)
    value[i] = std::isnan(top[i]) ? top[i] : between(value[i], upper[i], place - static_cast<double>(lower));
  return values;
}

}  // namespace

Tensor quantile(const Tensor& t, const Tensor& shares, const std::optional<Dims>& axes, bool keep_dims) {
  t.require_computable();
  shares.require_computable();
  const Tensor wide = contiguous_as(shares, DType::Float64);
  const std::span wanted(wide.data<double>(), static_cast<size_t>(wide.size()));
  for (const double share : wanted) {
    if (!(share >= 0 && share <= 1)) fail(ErrorCode::InvalidArgument, "q must be from 0 to 1, got {}", share);
  }
  const AxisSet set(t.shape(), axes);
  const Shape others = set.dropped_shape();
  Shape shape = shares.shape();
  for (const int64_t extent : keep_dims ? set.kept_shape() : others) shape.push_back(extent);
  if (t.size() == 0) return full(shape, NAN, float_dtype(t.dtype()));

  Dims order;
  for (const bool is_reduced : {false, true}) {
    for (int axis = 0; axis < t.rank(); ++axis) {
      if (set.has(axis) == is_reduced) order.push_back(axis);
    }
  }
  const Tensor lines = t.view(views::transpose(t.info(), order));
  const Tensor result = Tensor::empty(float_dtype(t.dtype()), {shares.size(), checked_count(others), 1});
  for (Pieces piece = whole_items(others, 2 * set.count() * width_of(t.dtype()) + 24); piece; piece.next()) {
    const Tensor sorted = sort(reshape(piece.of(lines), {-1, set.count()}));
    const Tensor rows =
        slice_of(result, 1, {piece.elements_before, piece.elements_before + sorted.shape()[0]});
    for (size_t k = 0; k < wanted.size(); ++k)
      cast_into(rows.view(views::select(rows.info(), 0, static_cast<int64_t>(k))), pick(sorted, wanted[k]));
  }
  return reshape(result, shape);
}

}  // namespace tensorlane::stats
