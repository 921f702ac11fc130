#include "ops/reduce.h"

#include "core/error.h"
#include "kernels/reduce/scan.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/fold.h"
#include "ops/map.h"
#include "ops/normalization.h"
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
      return fold(kind == Reduction::Any ? Fold::Max : Fold::Min, t, axes, DType::Bool);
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

}  // namespace

Tensor reduce(Reduction kind, const Tensor& t, const std::optional<Dims>& axes, ReduceOptions options) {
  t.require_computable();
  const AxisSet set(t.shape(), axes);
  const Tensor result = reduce_keeping_dims(kind, t, set, options.ddof);
  return result.view(
      TensorInfo::dense(result.dtype(), options.keep_dims ? set.kept_shape() : set.dropped_shape()));
}

Tensor cumsum(const Tensor& t, std::optional<int64_t> axis) {
  t.require_computable();
  if (!axis || is_scalar_axis(t.shape(), *axis)) return cumsum(reshape(t, {t.size()}), 0);
  const DType dtype = total_dtype(t.dtype());
  return map_lines(kernels::running_sum_task(dtype), t, resolve_axis(*axis, t.rank()), dtype);
}

}  // namespace tensorlane
