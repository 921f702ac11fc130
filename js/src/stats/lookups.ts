import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** Options of {@link searchSorted}. */
export interface SearchSortedOptions {
  /**
   * Where a value goes among elements that equal it: before them (`'left'`, the default) or after them
   * (`'right'`).
   */
  side?: 'left' | 'right' | undefined;
}

/** The result of {@link unique}. Its `dispose()` frees all three tensors. */
export interface Unique<D extends DType = DType> extends Freeable {
  /** Each distinct value once, in ascending order. All NaNs count as one value, which comes last. */
  readonly values: Tensor<D>;
  /** How often each entry of `values` occurs in the input. */
  readonly counts: Tensor<'int32'>;
  /** For each element of the input, its position in `values`. It has the input's shape. */
  readonly inverse: Tensor<'int32'>;
}

/**
 * Returns, for each of `values`, the position at which to insert it into `sorted` to keep that in order.
 * `sorted` must have one axis and be in ascending order, as `sort` leaves it; the order is not checked. Plain
 * numbers take the dtype of the other argument, as in a comparison such as `lt`.
 *
 * @example
 * searchSorted([10, 20, 30], [25, 5]).toArray(); // => [2, 0]
 */
export function searchSorted(
  sorted: Numbers,
  values: Numbers | number | bigint,
  options?: SearchSortedOptions,
): Tensor<'int32'> {
  return call('searchSorted', sorted, values, options);
}

/**
 * Returns a bool tensor that is true where an element of `t` equals any of `values`, which may have any
 * shape. NaN equals nothing.
 *
 * @example
 * const isVehicle = isIn(classes, [2, 3, 5, 7]);
 */
export function isIn(t: Numbers, values: Numbers | number | bigint): Tensor<'bool'> {
  return call('isIn', t, values);
}

/**
 * Interpolates linearly: joins the points `(xs[i], ys[i])` with straight lines, and returns the y at each
 * `x`. `xs` must be in ascending order. An `x` beyond its ends gets the first or last of `ys`.
 *
 * @example
 * interp([0.5, 9], [0, 1], [10, 20]).toArray(); // => [15, 20]
 */
export function interp<X extends Numbers | number, A extends Numbers, B extends Numbers>(
  x: X,
  xs: A,
  ys: B,
): Tensor<RealOf<X, A, B>> {
  return call('interp', x, xs, ys);
}

/**
 * Returns the distinct values in a tensor of any shape, how often each occurs, and which of them each element
 * is.
 *
 * @example
 * const { values, counts } = unique(tensor([7, 3, 7]));
 * values.toArray(); // => [3, 7]
 * counts.toArray(); // => [1, 2]
 */
export function unique<D extends DType>(t: Tensor<D>): Unique<D> {
  return disposable(call<Omit<Unique<D>, keyof Freeable>>('unique', t));
}

/**
 * Returns the Hamming distance (the number of bits that differ) between each row of `codes` and `query`.
 * `codes` has shape `[n, k]`. One query `[k]` gives `[n]`, and several queries `[m, k]` give `[n, m]`. Both
 * must be uint8, or both int8.
 *
 * @example
 * const nearest = hamming(codes, query).topk(10, { largest: false }).indices;
 */
export function hamming(codes: Numbers, query: Numbers): Tensor<'int32'> {
  return call('hamming', codes, query);
}
