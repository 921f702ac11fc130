#pragma once

// Householder's reflections, I - tau v v', where v starts with 1. Their product is orthogonal to rounding
// however ill-conditioned the matrix is. The signs are LAPACK's.

#include "linalg/kernels/rows.h"

namespace tensorlane::kernels {

// Finds the reflection that takes x to (beta, 0, ...), and returns beta. It keeps tau in x[0], and the rest
// of v in the rest of x.
double make_reflector(double* x, size_t count);

// Reflects each row, which is as long as the reflector.
void reflect_rows(const double* reflector, const Matrix& rows);

// Multiplies each row by the product of the reflectors, of which row j starts on the diagonal.
void unreflect_rows(const Matrix& reflectors, const Matrix& rows);

// a = q r. `columns` holds those of `a` as rows, and is spoiled; `q_columns` gets those of q likewise.
void factor_qr(const Matrix& columns, const Matrix& q_columns, const Matrix& r);

}  // namespace tensorlane::kernels
