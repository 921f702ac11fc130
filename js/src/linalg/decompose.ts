import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** The result of {@link qr}, where `k` is the lesser of `m` and `n`. Disposing it disposes both tensors. */
export interface Qr<D extends DType = DType> extends Freeable {
  /** `[..., m, k]`, with orthonormal columns. */
  readonly q: Tensor<D>;
  /** `[..., k, n]`, upper triangular. */
  readonly r: Tensor<D>;
}

/** The result of {@link eigh}. Disposing it disposes both tensors. */
export interface Eigh<D extends DType = DType> extends Freeable {
  /** `[..., n]`, in ascending order. */
  readonly values: Tensor<D>;
  /** `[..., n, n]`, with a column of length 1 for each value. Its sign may differ from NumPy's. */
  readonly vectors: Tensor<D>;
}

/** The result of {@link svd}, where `k` is the lesser of `m` and `n`. Disposing it disposes all three tensors. */
export interface Svd<D extends DType = DType> extends Freeable {
  /** `[..., m, k]`, with orthonormal columns. */
  readonly u: Tensor<D>;
  /** `[..., k]`: the singular values, in descending order. */
  readonly s: Tensor<D>;
  /** `[..., k, n]`, with orthonormal rows. A row and its column of `u` may both have the opposite of NumPy's sign. */
  readonly vh: Tensor<D>;
}

/**
 * The lower triangular `l` for which `l.matmul(l.T)` is the matrix, for each of `[..., n, n]`. It reads only the lower
 * triangle. A matrix that is not positive definite is an error that names its place in the batch.
 */
export function cholesky<A extends Numbers>(a: A): Tensor<RealOf<A>> {
  return call('cholesky', a);
}

/** Each matrix of `[..., m, n]` as `q.matmul(r)`, in the reduced form and with NumPy's signs. */
export function qr<A extends Numbers>(a: A): Qr<RealOf<A>> {
  return disposable(call<Omit<Qr<RealOf<A>>, keyof Freeable>>('qr', a));
}

/**
 * The eigenvalues and eigenvectors of each symmetric matrix of `[..., n, n]`. It reads only the lower triangle, in
 * which NaN or an infinity is an error.
 */
export function eigh<A extends Numbers>(a: A): Eigh<RealOf<A>> {
  return disposable(call<Omit<Eigh<RealOf<A>>, keyof Freeable>>('eigh', a));
}

/**
 * The singular value decomposition of each matrix of `[..., m, n]`, as NumPy's with `full_matrices=False`. NaN or an
 * infinity is an error.
 *
 * @example
 * const { u, s, vh } = svd(a); // a is u.mul(s).matmul(vh)
 */
export function svd<A extends Numbers>(a: A): Svd<RealOf<A>> {
  return disposable(call<Omit<Svd<RealOf<A>>, keyof Freeable>>('svd', a));
}
