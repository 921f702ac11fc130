#include "stats/count.h"

#include <cmath>

#include "core/error.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"
#include "ops/ranges.h"
#include "stats/checks.h"
#include "stats/kernels/tally.h"

namespace tensorlane::stats {
namespace {

// float32 holds the edges of floats that fit it, as in NumPy.
DType edge_dtype(const Tensor& t) {
  return is_float(t.dtype()) ? arithmetic_dtype(t.dtype()) : DType::Float64;
}

Histogram count_between(const Tensor& t, const Tensor& edges, bool are_even) {
  const Tensor wide = contiguous_as(edges, DType::Float64);
  const Tensor counts = zeros({edges.size() - 1}, DType::Int32);
  const kernels::Bins bins{wide.data<double>(), static_cast<size_t>(counts.size()), are_even};
  for (Pieces piece(t.shape(), sizeof(double)); piece; piece.next()) {
    const Tensor values = contiguous_as(piece.of(t), DType::Float64);
    kernels::tally(counts.data<int32_t>(), bins, values.data<double>(), static_cast<size_t>(values.size()));
  }
  return {counts, astype(edges, t.dtype() == DType::Float64 ? DType::Float64 : DType::Float32)};
}

// The steps of NumPy's linspace, each rounded to `dtype`.
Tensor even_edges(double low, double high, int64_t bins, DType dtype) {
  Tensor edges = arange(0, bins + 1, 1, dtype);
  const Tensor step = elementwise(Op::Div, {elementwise(Op::Sub, {full({}, high, dtype), low}), bins});
  elementwise(Op::Mul, {edges, step}, &edges);
  elementwise(Op::Add, {edges, low}, &edges);
  fill(slice_of(edges, 0, {-1, {}}), high);
  return edges;
}

}  // namespace

Tensor bincount(const Tensor& t, std::optional<int64_t> length, const Tensor* weights, DType sum_dtype) {
  require_countable(t);
  if (length && (*length < 0 || *length > INT32_MAX))
    fail(ErrorCode::InvalidArgument, "length must be from 0 to {}, got {}", INT32_MAX, *length);
  if (weights != nullptr) weights->require_computable();
  if (weights != nullptr && weights->shape() != t.shape())
    fail(ErrorCode::Shape, "the weights must have shape {}, got {}", t.shape(), weights->shape());
  const auto check = [&] { return require_below(t, length.value_or(INT32_MAX), "the values"); };
  // Counting checks the values as it goes, if they reach it unchanged.
  const bool checks_late = length && weights == nullptr && is_integer(t.dtype()) && bits_of(t.dtype()) <= 32;
  const int64_t reached = checks_late ? 0 : check();
  Tensor totals = zeros({length.value_or(reached)}, weights != nullptr ? DType::Float64 : DType::Int32);
  for (Pieces piece(t.shape(), 12); piece; piece.next()) {
    const Tensor bins = contiguous_as(piece.of(t), DType::Int32);
    const auto count = static_cast<size_t>(bins.size());
    if (weights == nullptr) {
      const auto limit = static_cast<uint32_t>(totals.size());
      if (!kernels::tally(totals.data<int32_t>(), limit, bins.data<int32_t>(), count)) check();
    } else {
      const Tensor wide = contiguous_as(piece.of(*weights), DType::Float64);
      kernels::tally(totals.data<double>(), bins.data<int32_t>(), wide.data<double>(), count);
    }
  }
  return weights != nullptr ? contiguous_as(totals, sum_dtype) : totals;
}

Histogram histogram(const Tensor& t, int64_t bins, std::optional<std::pair<double, double>> range) {
  require_countable(t);
  if (bins < 1 || bins >= INT32_MAX)
    fail(ErrorCode::InvalidArgument, "bins must be from 1 to {}, got {}", INT32_MAX - 1, bins);
  auto [low, high] = range ? *range : t.size() > 0 ? extremes_of(t) : std::pair(0.0, 1.0);
  if (!(low <= high && std::isfinite(high - low)))
    fail(ErrorCode::InvalidArgument, "the range [{}, {}] must be finite and ascend; give one as range", low,
         high);
  const double margin = low == high ? 0.5 : 0;
  // NumPy works in the dtype of the two ends.
  const DType dtype = edge_dtype(t);
  const Tensor edges = contiguous_as(
      even_edges(low - margin, high + margin, bins, range || t.size() == 0 ? DType::Float64 : dtype), dtype);
  require_ascending(edges, "the edges");
  return count_between(t, edges, true);
}

Histogram histogram(const Tensor& t, const Tensor& edges) {
  require_countable(t);
  require_line(edges, "the edges");
  if (edges.size() < 2) fail(ErrorCode::Shape, "a bin needs two edges, got {}", edges.size());
  require_ascending(edges, "the edges");
  return count_between(t, edges, false);
}

}  // namespace tensorlane::stats
