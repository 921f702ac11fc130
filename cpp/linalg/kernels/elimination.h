#pragma once

// Gaussian elimination with partial pivoting, and Cholesky's method. Both are backward stable: the result is
// exact for a matrix within about n units of rounding of the given one, times the growth of the pivots, which
// in practice stays small.

#include "linalg/kernels/rows.h"

namespace tensorlane::kernels {

// Replaces `b` with the solution of a x = b, and spoils `a`. Returns false if a pivot is exactly zero.
bool solve_in_place(const Matrix& a, const Matrix& b);

// fraction times 2^exponent, so that no product of pivots leaves the range.
struct Determinant {
  double value() const;
  double sign() const;
  double log_magnitude() const;

  double fraction;
  int exponent;
};

// Spoils `a`.
Determinant determinant_of(const Matrix& a);

// Replaces `a`, of which it reads the upper triangle, with the upper triangular u for which a = u' u. Returns
// false if `a` is not positive definite.
bool factor_cholesky(const Matrix& a);

}  // namespace tensorlane::kernels
