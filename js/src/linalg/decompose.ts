import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** The result of {@link qr} for matrices `[..., m, n]`. Its `dispose()` frees both tensors. */
export interface Qr<D extends DType = DType> extends Freeable {
  /**
   * The factor whose columns have length 1 and are perpendicular to each other. For input `[..., m, n]`, its
   * shape is `[..., m, min(m, n)]`.
   */
  readonly q: Tensor<D>;
  /**
   * The upper triangular factor, with zeros below its diagonal. For input `[..., m, n]`, its shape is
   * `[..., min(m, n), n]`.
   */
  readonly r: Tensor<D>;
}

/** The result of {@link eigh}. Its `dispose()` frees both tensors. */
export interface Eigh<D extends DType = DType> extends Freeable {
  /** The eigenvalues in ascending order, with shape `[..., n]`. */
  readonly values: Tensor<D>;
  /**
   * The eigenvectors, with shape `[..., n, n]`: column `i` belongs to eigenvalue `i`, and has length 1. A
   * column's sign may differ from NumPy's.
   */
  readonly vectors: Tensor<D>;
}

/** The result of {@link svd} for matrices `[..., m, n]`. Its `dispose()` frees all three tensors. */
export interface Svd<D extends DType = DType> extends Freeable {
  /**
   * The left singular vectors, as columns that have length 1 and are perpendicular to each other. For input
   * `[..., m, n]`, the shape is `[..., m, min(m, n)]`.
   */
  readonly u: Tensor<D>;
  /** The singular values, largest first. For input `[..., m, n]`, the shape is `[..., min(m, n)]`. */
  readonly s: Tensor<D>;
  /**
   * The right singular vectors, as rows that have length 1 and are perpendicular to each other. For input
   * `[..., m, n]`, the shape is `[..., min(m, n), n]`. A row and its column of `u` may both have the opposite
   * sign to NumPy's.
   */
  readonly vh: Tensor<D>;
}

/**
 * Returns the Cholesky factor of a symmetric matrix, or of each in a batch `[..., n, n]`: the lower
 * triangular `l` for which `l.matmul(l.T)` equals the matrix. It reads only the lower triangle. A matrix that
 * is not positive definite (with every eigenvalue above 0) throws an error that names its place in the batch.
 */
export function cholesky<A extends Numbers>(a: A): Tensor<RealOf<A>> {
  return call('cholesky', a);
}

/**
 * Returns the QR decomposition of a matrix, or of each in a batch `[..., m, n]`: `q` with perpendicular
 * columns of length 1, and an upper triangular `r`, for which `q.matmul(r)` equals the matrix. The shapes and
 * signs are those of NumPy's reduced form.
 */
export function qr<A extends Numbers>(a: A): Qr<RealOf<A>> {
  return disposable(call<Omit<Qr<RealOf<A>>, keyof Freeable>>('qr', a));
}

/**
 * Returns the eigenvalues and eigenvectors of a symmetric matrix, or of each in a batch `[..., n, n]`. It
 * reads only the lower triangle, and throws if that holds NaN or an infinity.
 */
export function eigh<A extends Numbers>(a: A): Eigh<RealOf<A>> {
  return disposable(call<Omit<Eigh<RealOf<A>>, keyof Freeable>>('eigh', a));
}

/**
 * Returns the singular value decomposition of a matrix, or of each in a batch `[..., m, n]`: three factors
 * `u`, `s` and `vh` whose product is the matrix. It throws on NaN or an infinity. In NumPy it is `svd` with
 * `full_matrices=False`.
 *
 * @example
 * const { u, s, vh } = svd(a); // a is u.mul(s).matmul(vh)
 */
export function svd<A extends Numbers>(a: A): Svd<RealOf<A>> {
  return disposable(call<Omit<Svd<RealOf<A>>, keyof Freeable>>('svd', a));
}
