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
  /** What each element adds to its bin, in place of 1. It has the tensor's shape. */
  weights?: W;
  /** The number of bins; by default one more than the highest value. A value that does not fit is an error. */
  length?: number | undefined;
}

/** Options of {@link histogram}. */
export interface HistogramOptions {
  /** How many bins of equal width, 10 by default, or the edges themselves in ascending order. */
  bins?: number | Numbers | undefined;
  /** The first and the last edge; by default the least and the greatest value. What lies outside is left out. */
  range?: readonly [low: number, high: number] | undefined;
}

/** The result of {@link histogram}. Disposing it disposes both tensors. */
export interface Histogram<D extends DType = DType> extends Freeable {
  /** How many elements lie from each edge up to the next. The last bin includes its upper edge. */
  readonly counts: Tensor<'int32'>;
  /** One more than there are bins. */
  readonly edges: Tensor<D>;
}

/**
 * How often each of 0, 1, 2, … occurs among integers of any shape, or with `weights` the sum for each.
 *
 * @example
 * const confusion = bincount(truth.astype('int32').mul(n).add(predicted), { length: n * n }).reshape([n, n]);
 */
export function bincount<W extends Numbers | undefined = undefined>(
  t: Integers,
  options?: BincountOptions<W>,
): Tensor<W extends undefined ? 'int32' : RealOf<W>> {
  return call('bincount', t, options);
}

/** Counts the elements of a tensor of any shape into bins, as NumPy's `histogram`. */
export function histogram<D extends DType>(
  t: Tensor<D>,
  options?: HistogramOptions,
): Histogram<RealOf<Tensor<D>>> {
  return disposable(call<Omit<Histogram<RealOf<Tensor<D>>>, keyof Freeable>>('histogram', t, options));
}

/**
 * The value below which the share `q` of the elements lies, over some axes or by default all. Between two elements it
 * interpolates linearly. The axes of several `q` come first. A NaN wins, and no elements give NaN.
 *
 * @example
 * const [low, high] = quantile(depth, [0.02, 0.98]).toArray(1);
 */
export function quantile<D extends DType>(
  t: Tensor<D>,
  q: number | Numbers,
  axis?: Axes | null,
  options?: ReduceOptions,
): Tensor<FloatOf<D>> {
  return call('quantile', t, q, axis, options);
}

/** The quantile 0.5. Of an even count it is the mean of the middle two, as in NumPy; PyTorch takes the lower. */
export function median<D extends DType>(
  t: Tensor<D>,
  axis?: Axes | null,
  options?: ReduceOptions,
): Tensor<FloatOf<D>> {
  return call('median', t, axis, options);
}
