import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { DType, FloatOf } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { Integers } from '../tensor/methods/rearrange.js';
import type { ReduceOptions } from '../tensor/methods/reduce.js';
import type { Axes } from '../tensor/methods/views.js';
import type { Numbers, RealOf } from '../tensor/numbers.js';

/** Options of {@link bincount}. */
export interface BincountOptions<W extends Numbers | undefined = undefined> {
  /** The amount that each element adds to its count, instead of 1. It must have the input's shape. */
  weights?: W;
  /** The length of the result; by default the largest value plus one. A value of `length` or more throws. */
  length?: number | undefined;
}

/** Options of {@link histogram}. */
export interface HistogramOptions {
  /** The number of equally wide bins, by default 10, or a list of the bins' edges in ascending order. */
  bins?: number | Numbers | undefined;
  /**
   * Where the first bin starts and the last one ends; by default the smallest and the largest value. Values
   * outside are not counted.
   */
  range?: readonly [low: number, high: number] | undefined;
}

/** The result of {@link histogram}. Its `dispose()` frees both tensors. */
export interface Histogram<D extends DType = DType> extends Freeable {
  /**
   * How many elements fall in each bin. A bin includes its lower edge, and only the last one also its upper
   * edge.
   */
  readonly counts: Tensor<'int32'>;
  /** The edges of the bins, in ascending order. There is one more edge than there are bins. */
  readonly edges: Tensor<D>;
}

/**
 * Counts how often each of 0, 1, 2, … occurs among integers of any shape: element `i` of the result is the
 * count of `i`. With `weights`, it adds up their weights instead.
 *
 * @example
 * bincount([0, 2, 2]).toArray(); // => [1, 0, 2]
 * @example
 * const confusion = bincount(truth.astype('int32').mul(n).add(predicted), { length: n * n }).reshape([n, n]);
 */
export function bincount<W extends Numbers | undefined = undefined>(
  t: Integers,
  options?: BincountOptions<W>,
): Tensor<W extends undefined ? 'int32' : RealOf<W>> {
  return call('bincount', t, options);
}

/**
 * Counts how many elements of a tensor, of any shape, fall in each of several ranges (bins). By default there
 * are 10 equal bins, from the smallest value to the largest. In NumPy it is `histogram`.
 */
export function histogram<D extends DType>(
  t: Tensor<D>,
  options?: HistogramOptions,
): Histogram<RealOf<Tensor<D>>> {
  return disposable(call<Omit<Histogram<RealOf<Tensor<D>>>, keyof Freeable>>('histogram', t, options));
}

/**
 * Returns the value below which the fraction `q` (from 0 to 1) of the elements lies, along `axis`, or by
 * default over the whole tensor. Between two elements it interpolates linearly. If `q` is an array, its axes
 * come first in the result. The result is NaN if any element is NaN, or if there are none.
 *
 * @example
 * quantile(tensor([0, 10, 20]), [0.25, 0.5]).toArray(); // => [5, 10]
 */
export function quantile<D extends DType>(
  t: Tensor<D>,
  q: number | Numbers,
  axis?: Axes | null,
  options?: ReduceOptions,
): Tensor<FloatOf<D>> {
  return call('quantile', t, q, axis, options);
}

/**
 * Returns the middle value in sorted order, along `axis`, or by default over the whole tensor. For an even
 * count it is the mean of the middle two, as in NumPy; PyTorch takes the lower.
 */
export function median<D extends DType>(
  t: Tensor<D>,
  axis?: Axes | null,
  options?: ReduceOptions,
): Tensor<FloatOf<D>> {
  return call('median', t, axis, options);
}
