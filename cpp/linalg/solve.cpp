#include "linalg/solve.h"

#include "core/error.h"
#include "linalg/batch.h"
#include "linalg/kernels/elimination.h"
#include "linalg/kernels/least_squares.h"

namespace tensorlane::linalg {
namespace {

using kernels::Matrix;

constexpr const char* kSingular = "is singular; lstsq() and pinv() take such a matrix";

// Runs a task whose matrices are `arranged`, which is `a` or its transpose, then b and x.
Tensor solve_by(const BatchTask& task, const Tensor& a, const Tensor& arranged, const Tensor& b,
                DType dtype) {
  b.require_computable();
  const Tensor sides = b.rank() == 1 ? as_column(b) : b;
  if (b.rank() == 0 || rows_of(sides) != rows_of(a)) {
    fail(ErrorCode::Shape, "with a of shape {}, b must have shape [{}] or [..., {}, k], got {}", a.shape(),
         rows_of(a), rows_of(a), b.shape());
  }
  const Tensor x =
      empty_matrices(dtype, broadcast_shapes(batch_of(a), batch_of(sides)), columns_of(a), columns_of(sides));
  map_matrices(task, {arranged, sides}, {x});
  return b.rank() == 1 ? as_vector(x) : x;
}

Tensor empty_scalars(DType dtype, const Tensor& a) {
  return Tensor::empty(dtype, batch_of(square_matrices(a)));
}
Tensor as_matrix(const Tensor& scalars) { return as_column(as_column(scalars)); }

BatchTask least_squares_task(MatrixKernel kernel, const Tensor& a, int64_t sides, double rcond) {
  if (!(rcond >= 0)) fail(ErrorCode::InvalidArgument, "rcond must not be negative, got {}", rcond);
  const auto [k, m] = std::minmax({rows_of(a), columns_of(a)});
  return {kernel, kNotFinite, kernels::least_squares_work(k, m, sides), rcond};
}

}  // namespace

Tensor solve(const Tensor& a, const Tensor& b, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* /*work*/, double /*parameter*/) {
    for (size_t i = 0; i < m[1].rows * m[1].columns; ++i) m[2].data[i] = m[1].data[i];
    return kernels::solve_in_place(m[0], m[2]);
  };
  return solve_by({kernel, kSingular}, square_matrices(a), a, b, dtype);
}

Tensor inv(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* /*work*/, double /*parameter*/) {
    kernels::set_identity(m[1]);
    return kernels::solve_in_place(m[0], m[1]);
  };
  Tensor inverse = Tensor::empty(dtype, square_matrices(a).shape());
  map_matrices({kernel, kSingular}, {a}, {inverse});
  return inverse;
}

Tensor det(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* /*work*/, double /*parameter*/) {
    *m[1].data = kernels::determinant_of(m[0]).value();
    return true;
  };
  Tensor result = empty_scalars(dtype, a);
  map_matrices({kernel}, {a}, {as_matrix(result)});
  return result;
}

SignedLog slogdet(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* /*work*/, double /*parameter*/) {
    const kernels::Determinant determinant = kernels::determinant_of(m[0]);
    *m[1].data = determinant.sign();
    *m[2].data = determinant.log_magnitude();
    return true;
  };
  SignedLog result{empty_scalars(dtype, a), empty_scalars(dtype, a)};
  map_matrices({kernel}, {a}, {as_matrix(result.sign), as_matrix(result.log_abs_det)});
  return result;
}

Tensor lstsq(const Tensor& a, const Tensor& b, DType dtype, std::optional<double> rcond) {
  const MatrixKernel kernel = [](const Matrix* m, double* work, double cutoff) {
    return kernels::solve_least_squares(m[0], &m[1], m[2], cutoff, work);
  };
  const Tensor wide = widest_way(a);
  const double usual = 0x1p-52 * static_cast<double>(columns_of(wide));
  return solve_by(least_squares_task(kernel, a, b.rank() < 2 ? 1 : columns_of(b), rcond.value_or(usual)), a,
                  wide, b, dtype);
}

Tensor pinv(const Tensor& a, DType dtype, std::optional<double> rcond) {
  const MatrixKernel kernel = [](const Matrix* m, double* work, double cutoff) {
    return kernels::solve_least_squares(m[0], nullptr, m[1], cutoff, work);
  };
  const Tensor wide = widest_way(a);
  Tensor inverse = empty_matrices(dtype, batch_of(a), columns_of(a), rows_of(a));
  map_matrices(least_squares_task(kernel, a, 0, rcond.value_or(1e-15)), {wide}, {inverse});
  return inverse;
}

}  // namespace tensorlane::linalg
