import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** Options of {@link lstsq} and {@link pinv}. */
export interface LeastSquaresOptions {
  /**
   * The cutoff below which part of a matrix counts as rounding noise: singular values of at most `rcond`
   * times the largest are treated as zero.
   *
   * The defaults are NumPy's, which suit float64: 2⁻⁵² times the matrix's longer side for `lstsq`, and 1e-15
   * for `pinv`. For float32 data, pass about 1e-6.
   */
  rcond?: number | undefined;
}

/**
 * The result of {@link slogdet}: the determinant is `sign * exp(logAbsDet)`. Its `dispose()` frees both
 * tensors.
 */
export interface SignedLog<D extends DType = DType> extends Freeable {
  /** The sign of the determinant: 1 or -1, or 0 for a singular matrix (one without an inverse). */
  readonly sign: Tensor<D>;
  /** The natural logarithm of the determinant's absolute value. */
  readonly logAbsDet: Tensor<D>;
}

/**
 * Solves a system of linear equations: returns the `x` for which `a.matmul(x)` equals `b`. `a` has shape
 * `[..., n, n]`, and `b` is one vector `[n]` or matrices `[..., n, k]`.
 *
 * Leading axes hold a batch, and broadcast: one that is missing or has length 1 is repeated to match. A
 * singular matrix (one without an inverse) throws an error that names its place in the batch.
 *
 * @example
 * solve([[2, 0], [1, 1]], [4, 5]).toArray(); // => [2, 3]
 */
export function solve<A extends Numbers, B extends Numbers>(a: A, b: B): Tensor<RealOf<A, B>> {
  return call('solve', a, b);
}

/**
 * Returns the inverse of a square matrix, or of each in a batch `[..., n, n]`. It throws on a singular
 * matrix, which has none. To multiply by the inverse just once, `solve` is better.
 */
export function inv<A extends Numbers>(a: A): Tensor<RealOf<A>> {
  return call('inv', a);
}

/** Returns the determinant of a square matrix, or of each in a batch `[..., n, n]`. */
export function det<A extends Numbers>(a: A): Tensor<RealOf<A>> {
  return call('det', a);
}

/**
 * Returns the determinant of a square matrix, or of each in a batch, as a sign and a logarithm. Unlike `det`,
 * it works for determinants too large or too small for a float.
 */
export function slogdet<A extends Numbers>(a: A): SignedLog<RealOf<A>> {
  return disposable(call<Omit<SignedLog<RealOf<A>>, keyof Freeable>>('slogdet', a));
}

/**
 * Finds a least-squares fit: returns the `x` that brings `a.matmul(x)` closest to `b`, or the shortest such
 * `x` if there are several. `a` has shape `[..., m, n]`, and `b` is `[m]` or `[..., m, k]`. It is the first
 * result of NumPy's `lstsq`.
 *
 * @example
 * // The slope and intercept of the line through (0, 1), (1, 3) and (2, 5).
 * lstsq([[0, 1], [1, 1], [2, 1]], [1, 3, 5]).round().toArray(); // => [2, 1]
 */
export function lstsq<A extends Numbers, B extends Numbers>(
  a: A,
  b: B,
  options?: LeastSquaresOptions,
): Tensor<RealOf<A, B>> {
  return call('lstsq', a, b, options);
}

/**
 * Returns the pseudo-inverse of a matrix, or of each in a batch: the nearest thing to an inverse, which every
 * matrix has, square or not. Shape `[..., m, n]` gives `[..., n, m]`.
 */
export function pinv<A extends Numbers>(a: A, options?: LeastSquaresOptions): Tensor<RealOf<A>> {
  return call('pinv', a, options);
}
