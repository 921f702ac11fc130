import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** Options of {@link searchSorted}. */
export interface SearchSortedOptions {
  /** Whether a value goes before those that equal it, as by default, or after them. */
  side?: 'left' | 'right' | undefined;
}

/** The result of {@link unique}. Disposing it disposes all three tensors. */
export interface Unique<D extends DType = DType> extends Freeable {
  /** Each value once, in ascending order. All NaN count as one, which comes last. */
  readonly values: Tensor<D>;
  /** How often each occurs. */
  readonly counts: Tensor<'int32'>;
  /** The place of each element in `values`, in the tensor's shape. */
  readonly inverse: Tensor<'int32'>;
}

/**
 * For each value, the position at which it would keep `sorted` in order. `sorted` has rank 1 and must ascend as `sort`
 * leaves it; that is not checked. Plain numbers take the dtype of the other operand, as in a comparison.
 */
export function searchSorted(
  sorted: Numbers,
  values: Numbers | number | bigint,
  options?: SearchSortedOptions,
): Tensor<'int32'> {
  return call('searchSorted', sorted, values, options);
}

/**
 * Whether each element equals any of `values`, which may have any shape. NaN equals nothing.
 *
 * @example
 * const isVehicle = isIn(classes, [2, 3, 5, 7]);
 */
export function isIn(t: Numbers, values: Numbers | number | bigint): Tensor<'bool'> {
  return call('isIn', t, values);
}

/** The line through the points `(xs, ys)` at each `x`. `xs` must ascend. Beyond its ends, the result is the nearest `ys`. */
export function interp<X extends Numbers | number, A extends Numbers, B extends Numbers>(
  x: X,
  xs: A,
  ys: B,
): Tensor<RealOf<X, A, B>> {
  return call('interp', x, xs, ys);
}

/** The distinct values of a tensor of any shape, how often each occurs, and where each element is among them. */
export function unique<D extends DType>(t: Tensor<D>): Unique<D> {
  return disposable(call<Omit<Unique<D>, keyof Freeable>>('unique', t));
}

/**
 * How many bits differ between each row of `codes`, which is `[n, k]`, and the query. A query `[k]` gives `[n]`, and
 * queries `[m, k]` give `[n, m]`. Both are uint8, or both int8.
 *
 * @example
 * const nearest = hamming(codes, query).topk(10, { largest: false }).indices;
 */
export function hamming(codes: Numbers, query: Numbers): Tensor<'int32'> {
  return call('hamming', codes, query);
}
