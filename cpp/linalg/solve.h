#pragma once

// Linear systems, over batches that broadcast. Results have `dtype`, which is float32 or float64. A
// right-hand side of rank 1 is one vector, and any other holds matrices.

#include <optional>

#include "core/tensor.h"

namespace tensorlane::linalg {

// These two refuse a matrix whose elimination meets a pivot of exactly zero.
Tensor solve(const Tensor& a, const Tensor& b, DType dtype);
Tensor inv(const Tensor& a, DType dtype);

Tensor det(const Tensor& a, DType dtype);

struct SignedLog {
  Tensor sign;
  Tensor log_abs_det;
};
SignedLog slogdet(const Tensor& a, DType dtype);

// The shortest x that makes a x - b least. Singular values of at most `rcond` times the largest count as
// zero; the defaults are NumPy's.
Tensor lstsq(const Tensor& a, const Tensor& b, DType dtype, std::optional<double> rcond = std::nullopt);
Tensor pinv(const Tensor& a, DType dtype, std::optional<double> rcond = std::nullopt);

}  // namespace tensorlane::linalg
