#include "linalg/kernels/svd.h"

#include "kernels/simd/simd.h"
#include "linalg/kernels/reflectors.h"

namespace tensorlane::kernels {
namespace {

// Upper bidiagonal, of the tall matrix whose columns are the rows of `wide`. Rotations of its rows go to
// `left`, and those of its columns to `right`.
struct Bidiagonal {
  double* d;
  double* e;
  Matrix left;
  Matrix right;
};

// Leaves the long reflectors in `wide`, and the short ones in `others`, to the right of the diagonal.
TL_SMALL void bidiagonalize(const Matrix& wide, const Matrix& others, double* d, double* e, double* sums) {
  for (size_t j = 0; j < wide.rows; ++j) {
    d[j] = make_reflector(wide[j] + j, wide.columns - j);
    if (j + 1 == wide.rows) break;
    reflect_rows(wide[j] + j, wide.from(j + 1, j));
    const Matrix rest = wide.from(j + 1, j + 1);
    double* v = others[j] + j + 1;
    for (size_t i = 0; i < rest.rows; ++i) v[i] = wide[j + 1 + i][j];
    e[j] = make_reflector(v, rest.rows);
    const double tau = std::exchange(v[0], 1);
    combine_rows(sums, v, 1, rest);
    for (size_t i = 0; i < rest.rows; ++i) subtract_multiple(rest[i], tau * v[i], sums, rest.columns);
    v[0] = tau;
  }
}

// Row `zero` has nothing on the diagonal. Rotations clear the rest of it, which splits the matrix.
TL_SMALL void clear_row(const Bidiagonal& b, size_t zero, size_t high) {
  double bulge = std::exchange(b.e[zero], 0);
  for (size_t k = zero + 1; k <= high; ++k) {
    const Rotation turn(b.d[k], bulge);
    b.d[k] = turn.length;
    if (k < high) {
      bulge = -turn.sine * b.e[k];
      b.e[k] *= turn.cosine;
    }
    turn.apply(b.left, k, zero);
  }
}

// One step on rows `low` to `high`, shifted by the nearer eigenvalue of the last corner of b' b.
TL_SMALL void step(const Bidiagonal& b, size_t low, size_t high) {
  double* const d = b.d;
  double* const e = b.e;
  const double above = high - 1 > low ? e[high - 2] : 0;
  const double corner = d[high] * d[high] + e[high - 1] * e[high - 1];
  const double half_gap = (d[high - 1] * d[high - 1] + above * above - corner) / 2;
  const double coupling = d[high - 1] * e[high - 1];
  const double radius = std::copysign(Rotation(half_gap, coupling).length, half_gap);
  double x = d[low] * d[low] - corner + coupling * (coupling / (half_gap + radius));
  double bulge = d[low] * e[low];
  for (size_t k = low; k < high; ++k) {
    const Rotation columns(x, bulge);
    if (k > low) e[k - 1] = columns.length;
    const Rotation rows(columns.cosine * d[k] + columns.sine * e[k], columns.sine * d[k + 1]);
    const double upper = columns.cosine * e[k] - columns.sine * d[k];
    const double lower = columns.cosine * d[k + 1];
    d[k] = rows.length;
    x = e[k] = rows.cosine * upper + rows.sine * lower;
    d[k + 1] = rows.cosine * lower - rows.sine * upper;
    if (k + 1 < high) {
      bulge = rows.sine * e[k + 1];
      e[k + 1] *= rows.cosine;
    }
    columns.apply(b.right, k, k + 1);
    rows.apply(b.left, k, k + 1);
  }
}

TL_SMALL bool diagonalize(const Bidiagonal& b, size_t count) {
  const double negligible = negligible_in(b.d, b.e, count);
  size_t steps_left = kMostSteps * count;
  for (size_t high = count - 1; high > 0;) {
    size_t low = high;
    while (low > 0 && std::abs(b.e[low - 1]) > negligible && std::abs(b.d[low - 1]) > negligible) --low;
    if (steps_left-- == 0) return false;
    if (low > 0 && std::abs(b.e[low - 1]) > negligible) {
      b.d[low - 1] = 0;
      clear_row(b, low - 1, high);
    } else if (low == high) {
      --high;
    } else {
      step(b, low, high);
    }
  }
  return true;
}

}  // namespace

TL_SMALL bool decompose_singular(const Matrix& wide, const SingularParts& parts, double* work) {
  const size_t k = wide.rows;
  if (k == 0) return true;
  if (!are_finite(wide.data, k * wide.columns)) return false;
  const int exponent = scale_to_unit(wide.data, k * wide.columns);
  const auto& [values, short_vectors, long_vectors] = parts;
  const Matrix others{work, k, k};
  double* beside = others[k];
  bidiagonalize(wide, others, values, beside, beside + k);
  set_identity(short_vectors);
  for (size_t j = k - 1; j-- > 0;) reflect_rows(others[j] + j + 1, short_vectors.from(j + 1, j + 1));

  // The long vectors are rotated while they are still k long, and reflected afterwards.
  set_identity(long_vectors);
  const Matrix left = long_vectors.first(k, k);
  if (!diagonalize({values, beside, left, short_vectors}, k)) return false;
  for (size_t i = 0; i < k; ++i) {
    if (values[i] < 0) divide_row(short_vectors[i], -1, k);
    values[i] = std::ldexp(std::abs(values[i]), exponent);
  }
  sort_rows_by(values, true, left, short_vectors);
  unreflect_rows(wide, long_vectors);
  return true;
}

}  // namespace tensorlane::kernels
