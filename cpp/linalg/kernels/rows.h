#pragma once

// The loops in which every factorization spends its time. They work on dense rows of float64, and the order
// of their sums depends on the lengths alone.

#include <cstddef>

namespace tensorlane::kernels {

// Row-major, with `stride` elements from one row to the next.
struct Matrix {
  double* operator[](size_t row) const { return data + row * stride; }

  // What lies below and to the right of an element, that one included.
  Matrix from(size_t row, size_t column) const {
    return {(*this)[row] + column, rows - row, columns - column, stride};
  }
  Matrix first(size_t row_count, size_t column_count) const {
    return {data, row_count, column_count, stride};
  }

  double* data;
  size_t rows;
  size_t columns;
  size_t stride = columns;
};

double dot_product(const double* x, const double* y, size_t count);

// y -= factor x.
void subtract_multiple(double* y, double factor, const double* x, size_t count);

// Subtracts each row of `x` from y in turn, times its factor. Those lie `factor_stride` apart.
void subtract_rows(double* y, const double* factors, size_t factor_stride, const Matrix& x);

// y = the sum of those products.
void combine_rows(double* y, const double* factors, size_t factor_stride, const Matrix& x);

void divide_row(double* x, double divisor, size_t count);

void set_identity(const Matrix& matrix);

// A plane rotation that takes (a, b) to (length, 0).
struct Rotation {
  Rotation(double a, double b);

  // Rows x and y become c x + s y and c y - s x.
  void apply(const Matrix& matrix, size_t x, size_t y) const;

  double length;
  double cosine = 1;
  double sine = 0;
};

// Scales the values by a power of two, so that the largest magnitude is near 1 and no square of it leaves the
// range. Returns the exponent that undoes it. NaN is left out of account.
int scale_to_unit(double* x, size_t count);

bool are_finite(const double* x, size_t count);

// An iteration on a banded matrix takes about two steps for each value. It is given up after so many.
inline constexpr size_t kMostSteps = 60;

// The magnitude that rounding hides in a matrix with this diagonal of `count`, and these elements beside it.
double negligible_in(const double* diagonal, const double* beside, size_t count);

// Sorts `keys`, and the rows of each matrix along with them. It exchanges rows at most once for each key.
void sort_rows_by(double* keys, bool descending, const Matrix& first, const Matrix& second);

}  // namespace tensorlane::kernels
