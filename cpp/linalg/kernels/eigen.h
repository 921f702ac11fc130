#pragma once

// The eigenvalues and eigenvectors of a symmetric matrix: reflections to tridiagonal form, then implicit QR
// steps with Wilkinson's shift (Golub and Van Loan, "Matrix Computations", 8.3). Each value is within a small
// multiple of n units of rounding of the largest, and the vectors are orthogonal to as much.

#include "linalg/kernels/rows.h"

namespace tensorlane::kernels {

// Reads the lower triangle of `a`, and spoils it. The values ascend, and `vectors` gets a row for each.
// `work` has room for 3 n values. Returns false if an element is not finite, or the steps do not end.
bool decompose_symmetric(const Matrix& a, double* values, const Matrix& vectors, double* work);

}  // namespace tensorlane::kernels
