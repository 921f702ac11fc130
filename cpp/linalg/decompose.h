#pragma once

// Decompositions of each matrix of a batch, as NumPy's, in their reduced forms. Results have `dtype`, which
// is float32 or float64.

#include "core/tensor.h"

namespace tensorlane::linalg {

// The lower triangular l with a = l l'. It reads the lower triangle, and refuses what is not positive
// definite.
Tensor cholesky(const Tensor& a, DType dtype);

struct Qr {
  Tensor q;
  Tensor r;
};
Qr qr(const Tensor& a, DType dtype);

// Of a symmetric matrix, of which it reads the lower triangle. The values ascend, and the vectors are
// columns.
struct Eigh {
  Tensor values;
  Tensor vectors;
};
Eigh eigh(const Tensor& a, DType dtype);

// a = u diag(s) vh, and s descends.
struct Svd {
  Tensor u;
  Tensor s;
  Tensor vh;
};
Svd svd(const Tensor& a, DType dtype);

}  // namespace tensorlane::linalg
