#pragma once

// The singular value decomposition: reflections to bidiagonal form, then Golub and Kahan's implicit QR steps
// (Golub and Van Loan, "Matrix Computations", 8.6). Each value is within a small multiple of n units of
// rounding of the largest, and the vectors are orthogonal to as much, also those of the value 0.

#include <cstdint>

#include "linalg/kernels/rows.h"

namespace tensorlane::kernels {

// A matrix of k rows and m >= k columns is the sum of values[i] times the outer product of the two rows i.
struct SingularParts {
  double* values;        // Descending.
  Matrix short_vectors;  // k by k.
  Matrix long_vectors;   // k by m.
};

constexpr int64_t singular_work(int64_t k, int64_t m) { return k * k + k + m; }

// Spoils `wide`. `work` has room for singular_work() values. Returns false if an element is not finite, or
// the steps do not end.
bool decompose_singular(const Matrix& wide, const SingularParts& parts, double* work);

}  // namespace tensorlane::kernels
