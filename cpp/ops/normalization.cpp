#include "ops/normalization.h"

#include <cmath>
#include <limits>

#include "kernels/reduce/softmax.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/map.h"
#include "ops/reduce.h"

namespace tensorlane {
namespace {

DType working_dtype(const Tensor& t) { return arithmetic_dtype(float_dtype(t.dtype())); }

// Both operands reach the kernel in the dtype of `totals`.
void map_with_totals(const Tensor& out, const kernels::MapTask& task, const Tensor& t, const Tensor& totals) {
  const DType dtype = totals.dtype();
  map_into(out, dtype, task, std::array<MapInput, 2>{{{&t, dtype, dtype}, {&totals, dtype, dtype}}});
}

Tensor shifted_exp(const Tensor& t, const Tensor& shifts) {
  Tensor result = Tensor::empty(shifts.dtype(), t.shape());
  map_with_totals(result, {kernels::shifted_exp_kernel(shifts.dtype()), nullptr, 6}, t, shifts);
  return result;
}

Tensor softmax_in_passes(const Tensor& t, const AxisSet& axes, bool is_log) {
  const DType dtype = working_dtype(t);
  const Tensor highest = fold(Fold::Max, t, axes, dtype);
  const Tensor result = shifted_exp(t, highest);
  const Tensor sums = fold(Fold::Sum, result, axes, dtype);
  if (!is_log) return elementwise(Op::Mul, {result, elementwise(Op::Div, {1, sums}, &sums)}, &result);
  elementwise(Op::Sub, {t, highest}, &result);
  return elementwise(Op::Sub, {result, elementwise(Op::Log, {sums}, &sums)}, &result);
}

Tensor softmax_of_rows(const Tensor& t, bool is_log) {
  const Tensor rows = contiguous_as(t, DType::Float32);
  const bool is_copy = rows.bytes() != t.bytes();
  Tensor result = is_copy && !is_log ? rows : Tensor::empty(DType::Float32, t.shape());
  const auto length = static_cast<size_t>(t.shape().back());
  kernels::softmax_rows(result.data<float>(), rows.data<float>(), static_cast<size_t>(t.size()) / length,
                        length, is_log);
  return result;
}

Tensor softmax_or_log(const Tensor& t, const Dims& axes, bool is_log) {
  t.require_computable();
  const AxisSet set(t.shape(), axes);
  const DType dtype = float_dtype(t.dtype());
  if (axes.rank() == 1 && t.rank() > 0 && working_dtype(t) == DType::Float32 && t.size() > 0) {
    const int axis = resolve_axis(axes[0], t.rank());
    if (set.count() <= int64_t{kernels::kShortLine})
      return map_lines(kernels::short_softmax_task(is_log), t, axis, dtype);
    if (axis == t.rank() - 1 && kernels::suits_softmax_rows(set.count()))
      return contiguous_as(softmax_of_rows(t, is_log), dtype);
  }
  return contiguous_as(softmax_in_passes(t, set, is_log), dtype);
}

// Rounds each of the float64 `norms` that float32 holds with all its digits, and gives float32 if that is all
// of them. Dividing by a rounded one has the same result in either dtype, so no vector affects another.
Tensor rounded_where_normal(const Tensor& norms) {
  using Limits = std::numeric_limits<float>;
  const Tensor rounded = astype(norms, DType::Float32);
  const Tensor is_normal =
      elementwise(Op::Eq, {rounded, clip(rounded, double{Limits::min()}, double{Limits::max()})});
  return all_true(is_normal) ? rounded : where(is_normal, rounded, norms);
}

}  // namespace

Tensor softmax(const Tensor& t, const Dims& axes) { return softmax_or_log(t, axes, false); }

Tensor log_softmax(const Tensor& t, const Dims& axes) { return softmax_or_log(t, axes, true); }

Tensor l2_normalize(const Tensor& t, const Dims& axes) {
  t.require_computable();
  const Tensor norms = euclidean_norm(t, AxisSet(t.shape(), axes));
  where(norms, norms, 1, &norms);
  Tensor result = Tensor::empty(float_dtype(t.dtype()), t.shape());
  const Tensor divisors = working_dtype(t) == DType::Float32 ? rounded_where_normal(norms) : norms;
  map_with_totals(result, {kernels::traits_of(Op::Div).kernel_for(divisors.dtype()), nullptr, 2}, t,
                  divisors);
  return result;
}

Tensor log_sum_exp(const Tensor& t, const AxisSet& axes) {
  const DType dtype = working_dtype(t);
  if (t.size() == 0) return full(axes.kept_shape(), -INFINITY, dtype);
  // An infinite maximum is the answer, but subtracting it would give NaN.
  const Tensor shifts = fold(Fold::Max, t, axes, dtype);
  where(elementwise(Op::IsFinite, {shifts}), shifts, 0, &shifts);
  const Tensor sums = fold(Fold::Sum, shifted_exp(t, shifts), axes, dtype);
  return elementwise(Op::Add, {elementwise(Op::Log, {sums}, &sums), shifts}, &sums);
}

Tensor euclidean_norm(const Tensor& t, const AxisSet& axes) {
  const Tensor origin = zeros({}, DType::Float64);
  const Tensor squares = fold(Fold::SquaredDeviations, t, axes, DType::Float64, &origin);
  return elementwise(Op::Sqrt, {squares}, &squares);
}

}  // namespace tensorlane
