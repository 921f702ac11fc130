#include "linalg/decompose.h"

#include "linalg/batch.h"
#include "linalg/kernels/eigen.h"
#include "linalg/kernels/elimination.h"
#include "linalg/kernels/reflectors.h"
#include "linalg/kernels/svd.h"

// The kernels work along rows, so they get and give the transpose wherever the method goes by columns.

namespace tensorlane::linalg {

using kernels::Matrix;

Tensor cholesky(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* /*work*/, double /*parameter*/) {
    std::copy_n(m[0].data, m[0].rows * m[0].columns, m[1].data);
    return kernels::factor_cholesky(m[1]);
  };
  Tensor lower = Tensor::empty(dtype, square_matrices(a).shape());
  map_matrices({kernel, "is not positive definite; add a little to its diagonal, or use eigh()"},
               {transposed(a)}, {transposed(lower)});
  return lower;
}

Qr qr(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* /*work*/, double /*parameter*/) {
    kernels::factor_qr(m[0], m[1], m[2]);
    return true;
  };
  const Shape batch = batch_of(matrices(a));
  const int64_t k = std::min(rows_of(a), columns_of(a));
  Qr result{empty_matrices(dtype, batch, rows_of(a), k), empty_matrices(dtype, batch, k, columns_of(a))};
  map_matrices({kernel}, {transposed(a)}, {transposed(result.q), result.r});
  return result;
}

Eigh eigh(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* work, double /*parameter*/) {
    return kernels::decompose_symmetric(m[0], m[1].data, m[2], work);
  };
  const int64_t n = rows_of(square_matrices(a));
  const Tensor values = empty_matrices(dtype, batch_of(a), n, 1);
  const Tensor vectors = Tensor::empty(dtype, a.shape());
  map_matrices({kernel, kNotFinite, 3 * n}, {a}, {values, transposed(vectors)});
  return {as_vector(values), vectors};
}

Svd svd(const Tensor& a, DType dtype) {
  const MatrixKernel kernel = [](const Matrix* m, double* work, double /*parameter*/) {
    return kernels::decompose_singular(m[0], {m[1].data, m[2], m[3]}, work);
  };
  const Tensor wide = widest_way(a);
  const Shape batch = batch_of(a);
  const int64_t k = rows_of(wide);
  const Tensor u = empty_matrices(dtype, batch, rows_of(a), k);
  const Tensor s = empty_matrices(dtype, batch, k, 1);
  const Tensor vh = empty_matrices(dtype, batch, k, columns_of(a));
  const bool is_transposed = k == columns_of(a);
  map_matrices({kernel, kNotFinite, kernels::singular_work(k, columns_of(wide))}, {wide},
               {s, is_transposed ? vh : transposed(u), is_transposed ? transposed(u) : vh});
  return {u, as_vector(s), vh};
}

}  // namespace tensorlane::linalg
