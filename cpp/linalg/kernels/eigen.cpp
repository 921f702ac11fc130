#include "linalg/kernels/eigen.h"

#include "kernels/simd/simd.h"
#include "linalg/kernels/reflectors.h"

namespace tensorlane::kernels {
namespace {

// Leaves reflector j in row j of `a`, to the right of the diagonal.
TL_SMALL void tridiagonalize(const Matrix& a, double* diagonal, double* beside, double* work) {
  const size_t n = a.rows;
  for (size_t j = 0; j + 1 < n; ++j) {
    const Matrix rest = a.from(j + 1, j + 1);
    const size_t count = rest.rows;
    const Matrix pair{work, 2, count};
    double* v = pair[0];
    double* w = pair[1];
    beside[j] = make_reflector(a[j] + j + 1, count);
    std::copy_n(a[j] + j + 1, count, v);
    const double tau = std::exchange(v[0], 1);
    // Reflecting from both sides subtracts v w' + w v'.
    for (size_t i = 0; i < count; ++i) w[i] = tau * dot_product(rest[i], v, count);
    subtract_multiple(w, tau / 2 * dot_product(w, v, count), v, count);
    for (size_t i = 0; i < count; ++i) {
      const double factors[] = {w[i], v[i]};
      subtract_rows(rest[i], factors, 1, pair);
    }
  }
  for (size_t j = 0; j < n; ++j) diagonal[j] = a[j][j];
}

// One step on rows `low` to `high`, which chases a bulge down the diagonal.
TL_SMALL void step(double* d, double* e, size_t low, size_t high, const Matrix& vectors) {
  const double half_gap = (d[high - 1] - d[high]) / 2;
  const double radius = std::copysign(Rotation(half_gap, e[high - 1]).length, half_gap);
  double x = d[low] - d[high] + e[high - 1] * (e[high - 1] / (half_gap + radius));
  double bulge = e[low];
  for (size_t k = low; k < high; ++k) {
    const Rotation turn(x, bulge);
    const double c = turn.cosine;
    const double s = turn.sine;
    if (k > low) e[k - 1] = turn.length;
    const double mixed = (d[k + 1] - d[k]) * s + 2 * c * e[k];
    d[k] += s * mixed;
    d[k + 1] -= s * mixed;
    x = e[k] = c * mixed - e[k];
    if (k + 1 < high) {
      bulge = s * e[k + 1];
      e[k + 1] *= c;
    }
    turn.apply(vectors, k, k + 1);
  }
}

}  // namespace

TL_SMALL bool decompose_symmetric(const Matrix& a, double* values, const Matrix& vectors, double* work) {
  const size_t n = a.rows;
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < i; ++j) a[j][i] = a[i][j];
  }
  if (!are_finite(a.data, n * n)) return false;
  if (n == 0) return true;
  const int exponent = scale_to_unit(a.data, n * n);
  double* beside = work;
  tridiagonalize(a, values, beside, work + n);
  set_identity(vectors);
  for (size_t j = n - 1; j-- > 0;) reflect_rows(a[j] + j + 1, vectors.from(j + 1, j + 1));

  const double negligible = negligible_in(values, beside, n);
  size_t steps_left = kMostSteps * n;
  for (size_t high = n - 1; high > 0;) {
    size_t low = high;
    while (low > 0 && std::abs(beside[low - 1]) > negligible) --low;
    if (low == high) {
      --high;
    } else {
      if (steps_left-- == 0) return false;
      step(values, beside, low, high, vectors);
    }
  }
  sort_rows_by(values, false, vectors, {vectors.data, 0, 0});
  for (size_t i = 0; i < n; ++i) values[i] = std::ldexp(values[i], exponent);
  return true;
}

}  // namespace tensorlane::kernels
