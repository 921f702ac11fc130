#include "linalg/kernels/elimination.h"

#include "kernels/elementwise/math/logarithm.h"

namespace tensorlane::kernels {
namespace {

// So many columns are eliminated before the rest of the matrix is brought up to date, in one pass.
constexpr size_t kPanel = 16;

// Clears columns `begin` to `end` below the diagonal, and keeps the factors in their place. Exchanges whole
// rows, those of `b` too, but computes in those columns only. Returns the sign of the exchanges, or 0 at a
// zero pivot.
TL_INLINE int eliminate_panel(const Matrix& a, const Matrix& b, size_t begin, size_t end) {
  int sign = 1;
  for (size_t j = begin; j < end; ++j) {
    size_t best = j;
    double largest = std::abs(a[j][j]);
    for (size_t i = j + 1; i < a.rows; ++i) {
      const double magnitude = std::abs(a[i][j]);
      best = magnitude > largest ? i : best;
      largest = std::max(largest, magnitude);
    }
    if (largest == 0) return 0;
    sign = best == j ? sign : -sign;
    for (size_t k = 0; k < a.columns; ++k) std::swap(a[j][k], a[best][k]);
    for (size_t k = 0; k < b.columns; ++k) std::swap(b[j][k], b[best][k]);
    for (size_t i = j + 1; i < a.rows; ++i) {
      const double factor = a[i][j] /= a[j][j];
      for (size_t k = j + 1; k < end; ++k) a[i][k] -= factor * a[j][k];
    }
  }
  return sign;
}

// Leaves l, without its unit diagonal, and u in `a`. Returns as eliminate_panel().
TL_SMALL int factor_lu(const Matrix& a, const Matrix& b) {
  int sign = 1;
  for (size_t begin = 0; begin < a.rows && sign != 0; begin += kPanel) {
    const size_t end = std::min(begin + kPanel, a.rows);
    sign *= eliminate_panel(a, b, begin, end);
    for (size_t i = begin + 1; i < a.rows && end < a.rows; ++i)
      subtract_rows(a[i] + end, a[i] + begin, 1,
                    a.from(begin, end).first(std::min(i, end) - begin, a.rows - end));
  }
  return sign;
}

// The same steps with the size known, so that a tiny system pays for no loop and no call.
template <size_t N>
bool solve_tiny(double* elements, const Matrix& b) {
  const Matrix a{elements, N, N};
  if (eliminate_panel(a, b, 0, N) == 0) return false;
  for (size_t column = 0; column < b.columns; ++column) {
    double x[N];
    for (size_t i = 0; i < N; ++i) {
      x[i] = b[i][column];
      for (size_t k = 0; k < i; ++k) x[i] -= a[i][k] * x[k];
    }
    for (size_t i = N; i-- > 0;) {
      for (size_t k = i + 1; k < N; ++k) x[i] -= a[i][k] * x[k];
      b[i][column] = x[i] /= a[i][i];
    }
  }
  return true;
}

}  // namespace

TL_SMALL bool solve_in_place(const Matrix& a, const Matrix& b) {
  const size_t n = a.rows;
  if (n == 2) return solve_tiny<2>(a.data, b);
  if (n == 3) return solve_tiny<3>(a.data, b);
  if (n == 4) return solve_tiny<4>(a.data, b);
  if (n == 5) return solve_tiny<5>(a.data, b);
  if (n == 6) return solve_tiny<6>(a.data, b);
  if (factor_lu(a, b) == 0) return false;
  for (size_t i = 1; i < n; ++i) subtract_rows(b[i], a[i], 1, b.first(i, b.columns));
  for (size_t i = n; i-- > 0;) {
    subtract_rows(b[i], a[i] + i + 1, 1, b.from(i + 1, 0));
    divide_row(b[i], a[i][i], b.columns);
  }
  return true;
}

double Determinant::value() const { return std::ldexp(fraction, exponent); }

double Determinant::sign() const { return std::abs(fraction) > 0 ? std::copysign(1.0, fraction) : fraction; }

double Determinant::log_magnitude() const {
  return math::log(simd::splat<simd::F64>(2 * std::abs(fraction)))[0] + (exponent - 1) * std::numbers::ln2;
}

TL_SMALL Determinant determinant_of(const Matrix& a) {
  Determinant product{0.5 * factor_lu(a, {a.data, 0, 0}), 1};
  for (size_t i = 0; i < a.rows && product.fraction != 0; ++i) {
    int of_pivot = 0;
    int carried = 0;
    product.fraction = std::frexp(product.fraction * std::frexp(a[i][i], &of_pivot), &carried);
    product.exponent += of_pivot + carried;
  }
  return product;
}

TL_SMALL bool factor_cholesky(const Matrix& a) {
  for (size_t i = 0; i < a.rows; ++i) {
    const size_t rest = a.columns - i;
    subtract_rows(a[i] + i, a[0] + i, a.stride, a.from(0, i).first(i, rest));
    if (!(a[i][i] > 0)) return false;
    a[i][i] = std::sqrt(a[i][i]);
    divide_row(a[i] + i + 1, a[i][i], rest - 1);
    std::fill_n(a[i], i, 0.0);
  }
  return true;
}

}  // namespace tensorlane::kernels
