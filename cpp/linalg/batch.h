#pragma once

// Runs a kernel on each matrix of a batch. Like NumPy, it works in float64 whatever the dtype, so one kernel
// serves all, and a float32 result is that answer rounded.

#include <initializer_list>

#include "core/tensor.h"
#include "linalg/kernels/rows.h"

namespace tensorlane::linalg {

// One matrix of each input, which the kernel may spoil, and then room for one of each output.
using MatrixKernel = bool (*)(const kernels::Matrix* matrices, double* work, double parameter);

struct BatchTask {
  MatrixKernel kernel;
  const char* fault = "";  // What is wrong with a matrix for which the kernel returns false.
  int64_t work = 0;        // How many values of scratch it needs.
  double parameter = 0;
};

// The fault of the kernels that iterate. On finite values their steps are not known ever to fail.
inline constexpr const char* kNotFinite = "holds NaN or an infinity, or did not converge";

// Refuses what is no batch of matrices, or of square ones, and returns it.
Tensor matrices(const Tensor& t);
Tensor square_matrices(const Tensor& t);

inline int64_t rows_of(const Tensor& t) { return t.shape()[t.rank() - 2]; }
inline int64_t columns_of(const Tensor& t) { return t.shape().back(); }

// The axes before those of the matrices.
Shape batch_of(const Tensor& t);

// Views of each matrix turned, of each vector as a column, and the other way.
Tensor transposed(const Tensor& t);
Tensor as_column(const Tensor& t);
Tensor as_vector(const Tensor& t);

// The transpose, unless the matrices have more columns than rows: what the singular value kernels take.
Tensor widest_way(const Tensor& t);

Tensor empty_matrices(DType dtype, Shape batch, int64_t rows, int64_t columns);

// The outputs are any views with one batch shape, to which those of the inputs broadcast. The first fault is
// an error that names its place in the batch.
void map_matrices(const BatchTask& task, std::initializer_list<Tensor> inputs,
                  std::initializer_list<Tensor> outputs);

}  // namespace tensorlane::linalg
