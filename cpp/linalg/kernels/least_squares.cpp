#include "linalg/kernels/least_squares.h"

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

TL_SMALL bool solve_least_squares(const Matrix& wide, const Matrix* b, const Matrix& x, double cutoff,
                                  double* work) {
  const size_t k = wide.rows;
  const Matrix short_vectors{work + k, k, k};
  const Matrix long_vectors{short_vectors[k], k, wide.columns};
  const Matrix projected{long_vectors[k], k, b != nullptr ? b->columns : 0};
  const double* values = work;
  if (!decompose_singular(wide, {work, short_vectors, long_vectors}, projected[k])) return false;

  const bool is_transposed = x.rows == k;
  const Matrix& u = is_transposed ? long_vectors : short_vectors;
  const Matrix& v = is_transposed ? short_vectors : long_vectors;
  const Matrix& scaled = b != nullptr ? projected : u;
  size_t rank = 0;
  for (; rank < k && values[rank] > cutoff * values[0]; ++rank) {
    if (b != nullptr) combine_rows(projected[rank], u[rank], 1, *b);
    divide_row(scaled[rank], values[rank], scaled.columns);
  }
  for (size_t i = 0; i < x.rows; ++i) combine_rows(x[i], v.data + i, v.stride, scaled.first(rank, x.columns));
  return true;
}

}  // namespace tensorlane::kernels
