#include "ops/normalization.h"

#include <cmath>
#include <limits>

#include "kernels/reduce/softmax.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/map.h"
#include "ops/pieces.h"
#include "ops/reduce.h"

namespace tensorlane {
namespace {

DType working_dtype(const Tensor& t) { return arithmetic_dtype(float_dtype(t.dtype())); }

// Both operands reach the kernel in the dtype of `totals`.
void map_with_totals(const Tensor& out, const kernels::MapTask& task, const Tensor& t, const Tensor& totals) {
  const DType dtype = totals.dtype();
  map_into(out, dtype, task, std::array<MapInput, 2>{{{&t, dtype, dtype}, {&totals, dtype, dtype}}});
}

void shifted_exp_into(const Tensor& out, const Tensor& t, const Tensor& shifts) {
  map_with_totals(out, {kernels::shifted_exp_kernel(shifts.dtype()), nullptr, 6}, t, shifts);
}

Tensor shifted_exp(const Tensor& t, const Tensor& shifts) {
  Tensor result = Tensor::empty(shifts.dtype(), t.shape());
  shifted_exp_into(result, t, shifts);
  return result;
}

// Scratch for the few totals that each line has.
constexpr int64_t kBytesOfTotals = 32;

void softmax_in_passes(const Tensor& out, const Tensor& t, const AxisSet& axes, bool is_log) {
  const DType dtype = working_dtype(t);
  const Tensor highest = fold(Fold::Max, t, axes, dtype);
  // A narrow result cannot hold the exponentials between the passes, so they are computed twice.
  const bool is_narrow = out.dtype() != dtype;
  if (!is_narrow) shifted_exp_into(out, t, highest);
  const Tensor sums =
      is_narrow ? fold(Fold::Sum, t, axes, dtype, &highest, shifted_exp) : fold(Fold::Sum, out, axes, dtype);
  const Tensor terms = is_log ? elementwise(Op::Log, {sums}, &sums) : elementwise(Op::Div, {1, sums}, &sums);

  for (Pieces piece(t.shape(), is_narrow ? width_of(dtype) : 0); piece; piece.next()) {
    const Tensor values = is_narrow ? Tensor::empty(dtype, piece.shape) : out;
    if (is_log) {
      elementwise(Op::Sub, {piece.of(t), piece.of(highest)}, &values);
    } else if (is_narrow) {
      shifted_exp_into(values, piece.of(t), piece.of(highest));
    }
    elementwise(is_log ? Op::Sub : Op::Mul, {values, piece.of(terms)}, &values);
    if (is_narrow) cast_into(piece.of(out), values);
  }
}

void softmax_of_rows(const Tensor& out, const Tensor& t, bool is_log) {
  const auto length = static_cast<size_t>(t.shape().back());
  const bool is_narrow = out.dtype() != DType::Float32;
  const bool is_direct = t.dtype() == DType::Float32 && t.info().is_contiguous();
  for (Pieces piece = whole_rows(t, is_direct ? 0 : 8); piece; piece.next()) {
    const Tensor rows = contiguous_as(piece.of(t), DType::Float32);
    const Tensor to = !is_narrow ? piece.of(out) : is_log ? Tensor::empty(DType::Float32, piece.shape) : rows;
    kernels::softmax_rows(to.data<float>(), rows.data<float>(), static_cast<size_t>(rows.size()) / length,
                          length, is_log);
    if (is_narrow) cast_into(piece.of(out), to);
  }
}

Tensor softmax_or_log(const Tensor& t, const Dims& axes, bool is_log) {
  t.require_computable();
  const AxisSet set(t.shape(), axes);
  Tensor result = Tensor::empty(float_dtype(t.dtype()), t.shape());
  if (t.size() == 0) return result;
  if (axes.rank() == 1 && t.rank() > 0 && working_dtype(t) == DType::Float32) {
    const int axis = resolve_axis(axes[0], t.rank());
    if (set.count() <= int64_t{kernels::kShortLine}) {
      map_lines_into(result, kernels::short_softmax_task(is_log), t, axis);
      return result;
    }
    if (axis == t.rank() - 1 && kernels::suits_softmax_rows(set.count())) {
      softmax_of_rows(result, t, is_log);
      return result;
    }
  }
  for (Pieces piece(set.kept_shape(), kBytesOfTotals); piece; piece.next()) {
    softmax_in_passes(piece.of(result), piece.of(t), set.within(piece.shape), is_log);
  }
  return result;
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
  const AxisSet set(t.shape(), axes);
  Tensor result = Tensor::empty(float_dtype(t.dtype()), t.shape());
  if (t.size() == 0) return result;
  for (Pieces piece(set.kept_shape(), kBytesOfTotals); piece; piece.next()) {
    const Tensor vectors = piece.of(t);
    const Tensor norms = euclidean_norm(vectors, set.within(piece.shape));
    where(norms, norms, 1, &norms);
    const Tensor divisors = working_dtype(t) == DType::Float32 ? rounded_where_normal(norms) : norms;
    map_with_totals(piece.of(result), {kernels::traits_of(Op::Div).kernel_for(divisors.dtype()), nullptr, 2},
                    vectors, divisors);
  }
  return result;
}

Tensor log_sum_exp(const Tensor& t, const AxisSet& axes) {
  const DType dtype = working_dtype(t);
  if (t.size() == 0) return full(axes.kept_shape(), -INFINITY, dtype);
  // An infinite maximum is the answer, but subtracting it would give NaN.
  const Tensor shifts = fold(Fold::Max, t, axes, dtype);
  where(elementwise(Op::IsFinite, {shifts}), shifts, 0, &shifts);
  const Tensor sums = fold(Fold::Sum, t, axes, dtype, &shifts, shifted_exp);
  return elementwise(Op::Add, {elementwise(Op::Log, {sums}, &sums), shifts}, &sums);
}

Tensor euclidean_norm(const Tensor& t, const AxisSet& axes) {
  const Tensor origin = zeros({}, DType::Float64);
  const Tensor squares = fold(Fold::SquaredDeviations, t, axes, DType::Float64, &origin);
  return elementwise(Op::Sqrt, {squares}, &squares);
}

}  // namespace tensorlane
