#include "ops/reduce.h"

#include "core/error.h"
#include "core/views.h"
#include "kernels/reduce/scan.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/fold.h"
#include "ops/map.h"
#include "ops/normalization.h"
#include "ops/pieces.h"
#include "ops/scalar_axis.h"

namespace tensorlane {
namespace {

// The dtype of a sum or product.
DType total_dtype(DType dtype) { return is_float(dtype) || dtype == DType::UInt64 ? dtype : DType::Int64; }

// In place.
Tensor divide(const Tensor& t, double divisor) { return elementwise(Op::Div, {t, divisor}, &t); }

// Integers that cannot overflow int64 are added exactly.
Tensor precise_mean(const Tensor& t, const AxisSet& axes) {
  const bool is_exact = !is_float(t.dtype()) && bits_of(t.dtype()) <= 32 && axes.count() <= INT32_MAX;
  const Tensor sums = fold(Fold::Sum, t, axes, is_exact ? DType::Int64 : DType::Float64);
  return divide(contiguous_as(sums, DType::Float64), static_cast<double>(axes.count()));
}

Tensor mean(const Tensor& t, const AxisSet& axes) {
  if (!is_float(t.dtype())) return precise_mean(t, axes);
  return divide(fold(Fold::Sum, t, axes, arithmetic_dtype(t.dtype())), static_cast<double>(axes.count()));
}

// Two passes in float64: the deviations from the mean neither cancel nor overflow.
Tensor variance(const Tensor& t, const AxisSet& axes, double ddof) {
  const Tensor means = precise_mean(t, axes);
  return divide(fold(Fold::SquaredDeviations, t, axes, DType::Float64, &means),
                std::max(static_cast<double>(axes.count()) - ddof, 0.0));
}

Tensor extreme(Reduction kind, const Tensor& t, const AxisSet& axes) {
  if (axes.count() == 0) {
    fail(ErrorCode::Shape, "there is no element to choose: shape {} is empty on an axis that is reduced",
         t.shape());
  }
  const Fold which = kind == Reduction::Min || kind == Reduction::ArgMin ? Fold::Min : Fold::Max;
  if (kind == Reduction::ArgMin || kind == Reduction::ArgMax) return find_extreme(which, t, axes);
  const DType dtype = t.dtype();
  const bool is_byte = dtype == DType::Bool || dtype == DType::UInt8;
  return contiguous_as(fold(which, t, axes, is_byte ? dtype : arithmetic_dtype(dtype)), dtype);
}

// A single answer is that of the first piece which decides it, or else of the last.
Tensor truth(bool is_any, const Tensor& t, const AxisSet& axes) {
  const Fold which = is_any ? Fold::Max : Fold::Min;
  // Pieces in row-major order would read any other layout out of order.
  if (checked_count(axes.kept_shape()) != 1 || !t.info().is_contiguous())
    return fold(which, t, axes, DType::Bool);
  for (GrowingPieces piece(t.shape(), 0);;) {
    Tensor answer = fold(which, piece.of(t), axes, DType::Bool);
    piece.next();
    if (!piece || *answer.data<bool>() == is_any) return answer;
  }
}

Tensor reduce_keeping_dims(Reduction kind, const Tensor& t, const AxisSet& axes, double ddof) {
  const DType real = float_dtype(t.dtype());
  switch (kind) {
    case Reduction::Sum:
    case Reduction::Prod: {
      const DType dtype = total_dtype(t.dtype());
      const Fold which = kind == Reduction::Sum ? Fold::Sum : Fold::Product;
      return contiguous_as(fold(which, t, axes, arithmetic_dtype(dtype)), dtype);
    }
    case Reduction::Mean:
      return contiguous_as(mean(t, axes), real);
    case Reduction::Any:
    case Reduction::All:
      return truth(kind == Reduction::Any, t, axes);
    case Reduction::Variance:
      return contiguous_as(variance(t, axes, ddof), real);
    case Reduction::Std:
      return contiguous_as(elementwise(Op::Sqrt, {variance(t, axes, ddof)}), real);
    case Reduction::Norm:
      return contiguous_as(euclidean_norm(t, axes), real);
    case Reduction::LogSumExp:
      return contiguous_as(log_sum_exp(t, axes), real);
    default:
      return extreme(kind, t, axes);
  }
}

// The bytes of scratch that go with each element of the result: none if one pass writes the result itself.
int64_t scratch_of_each(Reduction kind, const Tensor& t, const AxisSet& axes) {
  if (t.size() == 0) return 0;
  const DType dtype = t.dtype();
  const bool is_wide = dtype == arithmetic_dtype(dtype);
  bool is_direct = kind == Reduction::ArgMin || kind == Reduction::ArgMax;
  if (kind == Reduction::Sum || kind == Reduction::Prod) is_direct = is_wide && dtype == total_dtype(dtype);
  if (kind == Reduction::Mean) is_direct = is_wide && is_float(dtype);
  if (kind == Reduction::Min || kind == Reduction::Max) is_direct = is_wide || dtype == DType::UInt8;

  int64_t longest = 1;
  for (int axis = 0; axis < t.rank(); ++axis) {
    if (axes.has(axis)) longest = std::max(longest, t.shape()[axis]);
  }
  // A first pass over a short line leaves many totals. Over a long one they are a small share of the input.
  const int64_t first_totals = longest < 128 && axes.count() < (1 << 14) ? axes.count() / longest : 1;
  return is_direct && first_totals == 1 ? 0 : 16 * first_totals;
}

Tensor reduce_in_pieces(Reduction kind, const Tensor& t, const AxisSet& axes, double ddof) {
  const int64_t bytes = scratch_of_each(kind, t, axes);
  if (bytes == 0) return reduce_keeping_dims(kind, t, axes, ddof);
  Pieces piece(axes.kept_shape(), bytes);
  if (piece.is_all()) return reduce_keeping_dims(kind, t, axes, ddof);
  const auto reduced = [&] { return reduce_keeping_dims(kind, piece.of(t), axes.within(piece.shape), ddof); };
  const Tensor first = reduced();
  Tensor result = Tensor::empty(first.dtype(), axes.kept_shape());
  cast_into(piece.of(result), first);
  for (piece.next(); piece; piece.next()) cast_into(piece.of(result), reduced());
  return result;
}

Tensor scan(kernels::LineTask (*task_for)(DType), const Tensor& t, std::optional<int64_t> axis) {
  t.require_computable();
  const DType dtype = total_dtype(t.dtype());
  const kernels::LineTask task = task_for(dtype);
  if (axis && !is_scalar_axis(t.shape(), *axis))
    return map_lines(task, t, resolve_axis(*axis, t.rank()), dtype);
  if (std::optional<TensorInfo> line = views::reshape(t.info(), {t.size()})) {
    return map_lines(task, t.view(std::move(*line)), 0, dtype);
  }
  Tensor result = reshape(astype(t, dtype), {t.size()});
  map_lines_into(result, task, result, 0);
  return result;
}

}  // namespace

Tensor reduce(Reduction kind, const Tensor& t, const std::optional<Dims>& axes, ReduceOptions options) {
  t.require_computable();
  const AxisSet set(t.shape(), axes);
  const Tensor result = reduce_in_pieces(kind, t, set, options.ddof);
  return result.view(
      TensorInfo::dense(result.dtype(), options.keep_dims ? set.kept_shape() : set.dropped_shape()));
}

Tensor cumsum(const Tensor& t, std::optional<int64_t> axis) {
  return scan(kernels::running_sum_task, t, axis);
}

Tensor cumprod(const Tensor& t, std::optional<int64_t> axis) {
  return scan(kernels::running_product_task, t, axis);
}

}  // namespace tensorlane
