import type { DType, FloatDType, FloatOf, NoFloat, Replaced } from '../../runtime/dtypes.js';
import { reductions } from '../../generated/tables.js';
import { call, callAs } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Axes } from './views.js';

/** The dtype of a sum or product: a float or uint64 stays, and all else gives int64. */
export type SumOf<D extends DType> =
  (D & (FloatDType | 'uint64')) | Replaced<Exclude<NoFloat<D>, 'uint64'>, 'int64'>;

/** The last argument of a reduction. */
export interface ReduceOptions {
  /** Leaves the reduced axes in the shape with extent 1, so that the result broadcasts against the input. */
  keepDims?: boolean;
}

/** Options of `variance` and `std`. */
export interface VarianceOptions extends ReduceOptions {
  /** The divisor is the count less this: 0 by default, and 1 for the unbiased estimate from a sample. */
  ddof?: number;
}

function reduce<R extends DType>(
  op: keyof typeof reductions,
  t: object,
  axes: unknown,
  options: unknown,
): Tensor<R> {
  return callAs(op, 'reduce', t, reductions[op], axes, options);
}

/**
 * Reductions over one axis, several, or by default all. A result depends on the values and the shape alone: neither
 * the layout nor the number of threads changes a bit of it.
 */
export class ReduceMethods<D extends DType> {
  /**
   * The sum. Floats are added in blocks, so the error hardly grows with the count. Integers and bool give int64.
   *
   * @example
   * image.sum([0, 1]);                  // one sum for each channel of an HWC image
   * scores.sum(-1, { keepDims: true });
   */
  sum(axes?: Axes | null, options?: ReduceOptions): Tensor<SumOf<D>> {
    return reduce('sum', this, axes, options);
  }

  /** The product. Integers and bool give int64, and wrap. */
  prod(axes?: Axes | null, options?: ReduceOptions): Tensor<SumOf<D>> {
    return reduce('prod', this, axes, options);
  }

  /** The arithmetic mean, which is NaN for no elements. Integers and bool give float32. */
  mean(axes?: Axes | null, options?: ReduceOptions): Tensor<FloatOf<D>> {
    return reduce('mean', this, axes, options);
  }

  /** The smallest element. A NaN wins, and an empty axis is an error. */
  min(axes?: Axes | null, options?: ReduceOptions): Tensor<D> {
    return reduce('min', this, axes, options);
  }

  /** The largest element. A NaN wins, and an empty axis is an error. */
  max(axes?: Axes | null, options?: ReduceOptions): Tensor<D> {
    return reduce('max', this, axes, options);
  }

  /** The position of the first smallest element, or of the first NaN. Several axes count as one, in row-major order. */
  argmin(axes?: Axes | null, options?: ReduceOptions): Tensor<'int32'> {
    return reduce('argmin', this, axes, options);
  }

  /** The position of the first largest element, or of the first NaN. Several axes count as one, in row-major order. */
  argmax(axes?: Axes | null, options?: ReduceOptions): Tensor<'int32'> {
    return reduce('argmax', this, axes, options);
  }

  /** Whether any element is true or non-zero. */
  any(axes?: Axes | null, options?: ReduceOptions): Tensor<'bool'> {
    return reduce('any', this, axes, options);
  }

  /** Whether every element is true or non-zero. */
  all(axes?: Axes | null, options?: ReduceOptions): Tensor<'bool'> {
    return reduce('all', this, axes, options);
  }

  /** The mean squared deviation from the mean. It is worked out in float64, so a large mean does not cancel. */
  variance(axes?: Axes | null, options?: VarianceOptions): Tensor<FloatOf<D>> {
    return reduce('variance', this, axes, options);
  }

  /** The standard deviation: the square root of `variance`. */
  std(axes?: Axes | null, options?: VarianceOptions): Tensor<FloatOf<D>> {
    return reduce('std', this, axes, options);
  }

  /** The Euclidean length. The squares are added in float64, where those of a float32 cannot overflow. */
  norm(axes?: Axes | null, options?: ReduceOptions): Tensor<FloatOf<D>> {
    return reduce('norm', this, axes, options);
  }

  /** `log(sum(exp(this)))`, without overflow. */
  logSumExp(axes?: Axes | null, options?: ReduceOptions): Tensor<FloatOf<D>> {
    return reduce('logSumExp', this, axes, options);
  }

  /** Running sums along an axis, or without one through the flattened tensor. Floats add up in float64. */
  cumsum(axis?: number | null): Tensor<SumOf<D>> {
    return call('cumsum', this, axis);
  }

  /** Running products along an axis, or without one through the flattened tensor. Floats multiply in float64. */
  cumprod(axis?: number | null): Tensor<SumOf<D>> {
    return call('cumprod', this, axis);
  }

  /**
   * Probabilities from logits, along the last axis by default, or over all with `null`. Nothing overflows, and
   * `-Infinity` gives 0.
   */
  softmax(axis?: Axes | null): Tensor<FloatOf<D>> {
    return call('softmax', this, axis);
  }

  /** The logarithm of `softmax`, which stays finite where that underflows. */
  logSoftmax(axis?: Axes | null): Tensor<FloatOf<D>> {
    return call('logSoftmax', this, axis);
  }

  /** Scaled to a Euclidean length of 1, along the last axis by default. A vector of zeros stays zero. */
  l2Normalize(axis?: Axes | null): Tensor<FloatOf<D>> {
    return call('l2Normalize', this, axis);
  }
}
