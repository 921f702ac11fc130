#pragma once

// The pseudo-inverse by the singular value decomposition, alone or times right-hand sides.

#include "linalg/kernels/svd.h"

namespace tensorlane::kernels {

constexpr int64_t least_squares_work(int64_t k, int64_t m, int64_t sides) {
  return k * (1 + k + m + sides) + singular_work(k, m);
}

// x = pinv(a) b, or pinv(a) if `b` is null. `wide` is the transpose of `a`, or `a` itself if that has more
// columns than rows. Singular values of at most `cutoff` times the largest count as zero. Otherwise as
// decompose_singular().
bool solve_least_squares(const Matrix& wide, const Matrix* b, const Matrix& x, double cutoff, double* work);

}  // namespace tensorlane::kernels
