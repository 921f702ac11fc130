#include "linalg/kernels/reflectors.h"

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

TL_SMALL double make_reflector(double* x, size_t count) {
  const int exponent = scale_to_unit(x, count);
  const double first = x[0];
  const double rest = dot_product(x + 1, x + 1, count - 1);
  x[0] = 0;
  if (rest == 0) return std::ldexp(first, exponent);
  const double beta = -std::copysign(std::sqrt(first * first + rest), first);
  x[0] = (beta - first) / beta;
  divide_row(x + 1, first - beta, count - 1);
  return std::ldexp(beta, exponent);
}

TL_SMALL void reflect_rows(const double* reflector, const Matrix& rows) {
  for (size_t i = 0; i < rows.rows && reflector[0] != 0; ++i) {
    double* row = rows[i];
    const double factor = reflector[0] * (row[0] + dot_product(reflector + 1, row + 1, rows.columns - 1));
    row[0] -= factor;
    subtract_multiple(row + 1, factor, reflector + 1, rows.columns - 1);
  }
}

TL_SMALL void unreflect_rows(const Matrix& reflectors, const Matrix& rows) {
  // A few rows at a time stay in the cache while all the reflectors pass.
  constexpr size_t kAtOnce = 8;
  for (size_t i = 0; i < rows.rows; i += kAtOnce) {
    const Matrix few = rows.from(i, 0).first(std::min(kAtOnce, rows.rows - i), rows.columns);
    for (size_t j = reflectors.rows; j-- > 0;) reflect_rows(reflectors[j] + j, few.from(0, j));
  }
}

TL_SMALL void factor_qr(const Matrix& columns, const Matrix& q_columns, const Matrix& r) {
  for (size_t j = 0; j < r.rows; ++j) {
    std::fill_n(r[j], j, 0.0);
    r[j][j] = make_reflector(columns[j] + j, columns.columns - j);
    if (j + 1 < columns.rows) reflect_rows(columns[j] + j, columns.from(j + 1, j));
    for (size_t k = j + 1; k < r.columns; ++k) r[j][k] = columns[k][j];
  }
  set_identity(q_columns);
  // Reflector j leaves the earlier columns of the identity as they are.
  for (size_t j = r.rows; j-- > 0;) reflect_rows(columns[j] + j, q_columns.from(j, j));
}

}  // namespace tensorlane::kernels
