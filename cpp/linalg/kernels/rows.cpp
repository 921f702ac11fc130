#include "linalg/kernels/rows.h"

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using simd::F64;
using simd::load;
using simd::splat;
using simd::store;

// N values or vectors of y stay in registers while every row of x passes.
template <class V, size_t N>
TL_INLINE void subtract_strip(double* y, const double* factors, size_t factor_stride, const Matrix& x) {
  constexpr size_t kStep = sizeof(V) / sizeof(double);
  V sums[N];
  for (size_t i = 0; i < N; ++i) sums[i] = load<V>(y + kStep * i);
  const double* row = x.data;
#pragma GCC unroll 1
  for (size_t left = x.rows; left > 0; --left, row += x.stride, factors += factor_stride) {
    for (size_t i = 0; i < N; ++i) sums[i] -= *factors * load<V>(row + kStep * i);
  }
  for (size_t i = 0; i < N; ++i) store(y + kStep * i, sums[i]);
}

}  // namespace

double dot_product(const double* x, const double* y, size_t count) {
  F64 sums[4] = {};
#pragma GCC unroll 1
  for (; count >= 8; count -= 8, x += 8, y += 8) {
    for (size_t i = 0; i < 4; ++i) sums[i] += load<F64>(x + 2 * i) * load<F64>(y + 2 * i);
  }
  const F64 pair = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  double sum = pair[0] + pair[1];
#pragma GCC unroll 1
  for (; count > 0; --count) sum += *x++ * *y++;
  return sum;
}

TL_SMALL void subtract_multiple(double* y, double factor, const double* x, size_t count) {
  const F64 factors = splat<F64>(factor);
  for (; count >= 4; count -= 4, x += 4, y += 4) {
    store(y, load<F64>(y) - factors * load<F64>(x));
    store(y + 2, load<F64>(y + 2) - factors * load<F64>(x + 2));
  }
  for (; count > 0; --count) *y++ -= factor * *x++;
}

[[gnu::noinline]] void subtract_rows(double* y, const double* factors, size_t factor_stride,
                                     const Matrix& x) {
  size_t at = 0;
  for (; at + 16 <= x.columns; at += 16)
    subtract_strip<F64, 8>(y + at, factors, factor_stride, x.from(0, at));
  for (; at + 4 <= x.columns; at += 4) subtract_strip<F64, 2>(y + at, factors, factor_stride, x.from(0, at));
  for (; at < x.columns; ++at) subtract_strip<double, 1>(y + at, factors, factor_stride, x.from(0, at));
}

TL_SMALL void combine_rows(double* y, const double* factors, size_t factor_stride, const Matrix& x) {
  std::fill_n(y, x.columns, 0.0);
  subtract_rows(y, factors, factor_stride, x);
  for (size_t i = 0; i < x.columns; ++i) y[i] = 0 - y[i];
}

TL_SMALL void divide_row(double* x, double divisor, size_t count) {
  for (; count >= 2; count -= 2, x += 2) store(x, load<F64>(x) / divisor);
  if (count > 0) *x /= divisor;
}

TL_SMALL void set_identity(const Matrix& matrix) {
  for (size_t i = 0; i < matrix.rows; ++i) {
    for (size_t j = 0; j < matrix.columns; ++j) matrix[i][j] = i == j ? 1 : 0;
  }
}

Rotation::Rotation(double a, double b) : length(a) {
  if (b == 0) return;
  // The callers' matrices are scaled to about 1, so squares can only underflow.
  const double scale = a * a + b * b < 0x1p-900 ? 0x1p600 : 1;
  a *= scale;
  b *= scale;
  const double root = std::sqrt(a * a + b * b);
  cosine = a / root;
  sine = b / root;
  length = root / scale;
}

TL_SMALL void Rotation::apply(const Matrix& matrix, size_t x, size_t y) const {
  double* first = matrix[x];
  double* second = matrix[y];
  const auto turn = [&]<class V>(V c, V s) __attribute__((always_inline)) {
    const V a = load<V>(first);
    const V b = load<V>(second);
    store(first, c * a + s * b);
    store(second, c * b - s * a);
  };
  const F64 cosines = splat<F64>(cosine);
  const F64 sines = splat<F64>(sine);
  size_t left = matrix.columns;
  for (; left >= 2; left -= 2, first += 2, second += 2) turn(cosines, sines);
  if (left > 0) turn(cosine, sine);
}

TL_SMALL int scale_to_unit(double* x, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(x[i]));
  if ((largest > 0x1p-100 && largest < 0x1p100) || largest == 0 || largest == INFINITY) return 0;
  int exponent = 0;
  std::frexp(largest, &exponent);
  for (size_t i = 0; i < count; ++i) x[i] = std::ldexp(x[i], -exponent);
  return exponent;
}

TL_SMALL bool are_finite(const double* x, size_t count) {
  return std::all_of(x, x + count, [](double value) { return std::abs(value) < INFINITY; });
}

TL_SMALL double negligible_in(const double* diagonal, const double* beside, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; ++i)
    largest = std::max(largest, std::abs(diagonal[i]) + (i + 1 < count ? std::abs(beside[i]) : 0));
  return largest * 0x1p-53;
}

TL_SMALL void sort_rows_by(double* keys, bool descending, const Matrix& first, const Matrix& second) {
  for (size_t i = 0; i < first.rows; ++i) {
    size_t best = i;
    for (size_t j = i + 1; j < first.rows; ++j) {
      if (descending ? keys[j] > keys[best] : keys[j] < keys[best]) best = j;
    }
    std::swap(keys[i], keys[best]);
    for (const Matrix& matrix : {first, second})
      std::swap_ranges(matrix[i], matrix[i] + matrix.columns, matrix[best]);
  }
}

}  // namespace tensorlane::kernels
