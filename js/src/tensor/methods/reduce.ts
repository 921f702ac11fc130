import type { DType, FloatDType, FloatOf, NoFloat, Replaced } from '../../runtime/dtypes.js';
import { reductions } from '../../generated/tables.js';
import { call, callAs } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Axes } from './views.js';

/** The dtype of a sum or product. Floats and uint64 keep their dtype, and all others give int64. */
export type SumOf<D extends DType> =
  (D & (FloatDType | 'uint64')) | Replaced<Exclude<NoFloat<D>, 'uint64'>, 'int64'>;

/**
 * Options of a reduction: an operation such as `sum` or `max`, which combines the elements along some axes.
 */
export interface ReduceOptions {
  /**
   * Keeps the reduced axes in the result with length 1, so that it lines up with the input, as in
   * `t.sub(t.mean(-1, { keepDims: true }))`. By default false: they are removed.
   */
  keepDims?: boolean;
}

/** Options of `variance` and `std`. */
export interface VarianceOptions extends ReduceOptions {
  /**
   * The squared deviations are divided by `count - ddof`. By default 0; pass 1 for the unbiased estimate from
   * a sample. The name stands for "delta degrees of freedom".
   */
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
   * Returns the sum along `axes`, or by default over the whole tensor. Integers and bool give int64 (uint64
   * stays), which reads as a bigint. Floats are added in blocks, so the rounding error hardly grows with
   * their number.
   *
   * @example
   * const t = tensor([[1, 2], [3, 4]]);
   * t.sum().item(); // => 10
   * t.sum(0).toArray(); // => [4, 6]
   * t.sum(-1, { keepDims: true }).toArray(); // => [[3], [7]]
   */
  sum(axes?: Axes | null, options?: ReduceOptions): Tensor<SumOf<D>> {
    return reduce('sum', this, axes, options);
  }

  /**
   * Returns the product along `axes`, or by default over the whole tensor. Integers and bool give int64
   * (uint64 stays), and wrap around on overflow.
   */
  prod(axes?: Axes | null, options?: ReduceOptions): Tensor<SumOf<D>> {
    return reduce('prod', this, axes, options);
  }

  /**
   * Returns the average along `axes`, or by default over the whole tensor. It is NaN if there are no
   * elements. Integers and bool give float32.
   */
  mean(axes?: Axes | null, options?: ReduceOptions): Tensor<FloatOf<D>> {
    return reduce('mean', this, axes, options);
  }

  /**
   * Returns the smallest element along `axes`, or by default over the whole tensor. It is NaN if any element
   * is NaN. An empty axis throws.
   */
  min(axes?: Axes | null, options?: ReduceOptions): Tensor<D> {
    return reduce('min', this, axes, options);
  }

  /**
   * Returns the largest element along `axes`, or by default over the whole tensor. It is NaN if any element
   * is NaN. An empty axis throws.
   */
  max(axes?: Axes | null, options?: ReduceOptions): Tensor<D> {
    return reduce('max', this, axes, options);
  }

  /**
   * Returns the position of the smallest element along `axes`, or by default over the whole tensor. The first
   * of equal elements is chosen, and a NaN before any number. Over several axes, positions are counted row by
   * row, as in a flat list.
   */
  argmin(axes?: Axes | null, options?: ReduceOptions): Tensor<'int32'> {
    return reduce('argmin', this, axes, options);
  }

  /**
   * Returns the position of the largest element along `axes`, or by default over the whole tensor. The first
   * of equal elements is chosen, and a NaN before any number. Over several axes, positions are counted row by
   * row, as in a flat list.
   *
   * @example
   * tensor([[1, 9, 2], [7, 3, 4]]).argmax(-1).toArray(); // => [1, 0]
   */
  argmax(axes?: Axes | null, options?: ReduceOptions): Tensor<'int32'> {
    return reduce('argmax', this, axes, options);
  }

  /**
   * Returns a bool tensor that says whether any element is true or non-zero, along `axes`, or by default over
   * the whole tensor.
   */
  any(axes?: Axes | null, options?: ReduceOptions): Tensor<'bool'> {
    return reduce('any', this, axes, options);
  }

  /**
   * Returns a bool tensor that says whether every element is true or non-zero, along `axes`, or by default
   * over the whole tensor.
   */
  all(axes?: Axes | null, options?: ReduceOptions): Tensor<'bool'> {
    return reduce('all', this, axes, options);
  }

  /**
   * Returns the variance (the mean squared distance from the mean) along `axes`, or by default over the whole
   * tensor. It is computed in float64, so it stays accurate when the mean is large.
   */
  variance(axes?: Axes | null, options?: VarianceOptions): Tensor<FloatOf<D>> {
    return reduce('variance', this, axes, options);
  }

  /**
   * Returns the standard deviation (the square root of `variance`) along `axes`, or by default over the whole
   * tensor.
   */
  std(axes?: Axes | null, options?: VarianceOptions): Tensor<FloatOf<D>> {
    return reduce('std', this, axes, options);
  }

  /**
   * Returns the Euclidean length, `sqrt(sum(this ** 2))`, along `axes`, or by default over the whole tensor.
   * The squares are added in float64, so float32 values cannot overflow on the way.
   */
  norm(axes?: Axes | null, options?: ReduceOptions): Tensor<FloatOf<D>> {
    return reduce('norm', this, axes, options);
  }

  /**
   * Returns `log(sum(exp(this)))` along `axes`, or by default over the whole tensor, without overflowing on
   * the way.
   */
  logSumExp(axes?: Axes | null, options?: ReduceOptions): Tensor<FloatOf<D>> {
    return reduce('logSumExp', this, axes, options);
  }

  /**
   * Returns the running totals along `axis`. Without an axis it runs through all elements, row by row, and
   * the result is flat. Floats are added in float64.
   *
   * @example
   * tensor([1, 2, 3]).cumsum().toArray(); // => [1, 3, 6]
   */
  cumsum(axis?: number | null): Tensor<SumOf<D>> {
    return call('cumsum', this, axis);
  }

  /**
   * Returns the running products along `axis`. Without an axis it runs through all elements, row by row, and
   * the result is flat. Floats are multiplied in float64.
   */
  cumprod(axis?: number | null): Tensor<SumOf<D>> {
    return call('cumprod', this, axis);
  }

  /**
   * Turns logits (a model's raw scores) into probabilities that add up to 1 along `axis`: by default the
   * last, or with `null` over the whole tensor. Large scores do not overflow, and `-Infinity` gives 0.
   *
   * @example
   * tensor([3, 3, -Infinity]).softmax().toArray(); // => [0.5, 0.5, 0]
   */
  softmax(axis?: Axes | null): Tensor<FloatOf<D>> {
    return call('softmax', this, axis);
  }

  /**
   * Turns logits (a model's raw scores) into the logarithms of their probabilities along `axis`, by default
   * the last. Unlike `softmax().log()`, it stays finite where a probability would round to 0.
   */
  logSoftmax(axis?: Axes | null): Tensor<FloatOf<D>> {
    return call('logSoftmax', this, axis);
  }

  /**
   * Returns each vector along `axis`, by default the last, scaled to a Euclidean length of 1. A vector of
   * zeros stays zero.
   *
   * @example
   * tensor([0, 5]).l2Normalize().toArray(); // => [0, 1]
   */
  l2Normalize(axis?: Axes | null): Tensor<FloatOf<D>> {
    return call('l2Normalize', this, axis);
  }
}
