import type { DType } from '../../runtime/dtypes.js';
import { call } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Axes } from './views.js';

/** Options of `diff`. */
export interface DiffOptions {
  /** The axis to take differences along; the last by default. */
  axis?: number;
  /** How many times to take the difference: 2 gives the differences of the differences. By default 1. */
  n?: number;
}

/** Ops that go by an element's position among its neighbours. */
export class ShiftMethods<D extends DType> {
  /**
   * Returns each element minus the one before it, along the last axis by default. That axis gets shorter by
   * one. For bool, it returns whether the two differ.
   *
   * @example
   * tensor([1, 4, 9]).diff().toArray(); // => [3, 5]
   */
  diff(options?: DiffOptions): Tensor<D> {
    return call('diff', this, options);
  }

  /**
   * Returns a copy with the elements moved `shift` places along `axis`; those that leave one end come back at
   * the other. With several axes, give one shift for all or one for each. Without an axis, all elements roll
   * as one flat list, and the shape is kept.
   *
   * @example
   * tensor([1, 2, 3]).roll(1).toArray(); // => [3, 1, 2]
   */
  roll(shift: number | readonly number[], axis?: Axes | null): Tensor<D> {
    return call('roll', this, shift, axis);
  }

  /**
   * Returns the lower triangle of each matrix (the last two axes): a copy with zeros above diagonal `k`. By
   * default `k` is 0, the main diagonal; positive ones lie above it.
   *
   * @example
   * ones([2, 2]).tril().toArray(); // => [[1, 0], [1, 1]]
   * @example
   * const causal = ones([length, length], { dtype: 'bool' }).tril();
   */
  tril(k?: number): Tensor<D> {
    return call('tril', this, k);
  }

  /**
   * Returns the upper triangle of each matrix (the last two axes): a copy with zeros below diagonal `k`. By
   * default `k` is 0, the main diagonal; positive ones lie above it.
   */
  triu(k?: number): Tensor<D> {
    return call('triu', this, k);
  }
}
