import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** Options of {@link lstsq} and {@link pinv}. */
export interface LeastSquaresOptions {
  /**
   * Singular values of at most this times the largest count as zero. The defaults are NumPy's, which suit float64:
   * 2⁻⁵² times the longer side for `lstsq`, and 1e-15 for `pinv`. For float32 data, about 1e-6 ignores its rounding.
   */
  rcond?: number | undefined;
}

/** The result of {@link slogdet}. Disposing it disposes both tensors. */
export interface SignedLog<D extends DType = DType> extends Freeable {
  /** 1 or -1, or 0 for a singular matrix. */
  readonly sign: Tensor<D>;
  /** The natural logarithm of the determinant's magnitude. */
  readonly logAbsDet: Tensor<D>;
}

/**
 * The `x` for which `a.matmul(x)` is `b`. `a` is `[..., n, n]`, and `b` is one vector `[n]` or matrices `[..., n, k]`;
 * the batches broadcast. A singular matrix is an error that names its place in the batch.
 *
 * @example
 * solve([[3, 1], [1, 2]], [9, 8]); // [2, 3]
 */
export function solve<A extends Numbers, B extends Numbers>(a: A, b: B): Tensor<RealOf<A, B>> {
  return call('solve', a, b);
}

/** The inverse of each matrix of `[..., n, n]`. A singular one is an error. To apply it once, `solve` is better. */
export function inv<A extends Numbers>(a: A): Tensor<RealOf<A>> {
  return call('inv', a);
}

/** The determinant of each matrix of `[..., n, n]`. */
export function det<A extends Numbers>(a: A): Tensor<RealOf<A>> {
  return call('det', a);
}

/** The determinant of each matrix as a sign and a logarithm, which neither overflows nor underflows. */
export function slogdet<A extends Numbers>(a: A): SignedLog<RealOf<A>> {
  return disposable(call<Omit<SignedLog<RealOf<A>>, keyof Freeable>>('slogdet', a));
}

/**
 * The `x` that brings `a.matmul(x)` nearest to `b`, and the shortest if there are several: the first result of NumPy's
 * `lstsq`. `a` is `[..., m, n]`, and `b` is `[m]` or `[..., m, k]`.
 */
export function lstsq<A extends Numbers, B extends Numbers>(
  a: A,
  b: B,
  options?: LeastSquaresOptions,
): Tensor<RealOf<A, B>> {
  return call('lstsq', a, b, options);
}

/** The pseudo-inverse `[..., n, m]` of each matrix of `[..., m, n]`. */
export function pinv<A extends Numbers>(a: A, options?: LeastSquaresOptions): Tensor<RealOf<A>> {
  return call('pinv', a, options);
}
