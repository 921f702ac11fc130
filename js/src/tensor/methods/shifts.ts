import type { DType } from '../../runtime/dtypes.js';
import { call } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Axes } from './views.js';

/** Options of `diff`. */
export interface DiffOptions {
  /** The axis along which neighbours lie; the last by default. */
  axis?: number;
  /** How many times the difference is taken; 1 by default. */
  n?: number;
}

/** Ops that go by an element's position among its neighbours. */
export class ShiftMethods<D extends DType> {
  /** Each element less the one before it, so the axis gets shorter by one. For bool, whether the two differ. */
  diff(options?: DiffOptions): Tensor<D> {
    return call('diff', this, options);
  }

  /**
   * The elements moved on by `shift`, with those that leave one end coming in at the other. Several axes take one shift,
   * or one each. Without an axis the tensor is read flat, and keeps its shape.
   */
  roll(shift: number | readonly number[], axis?: Axes | null): Tensor<D> {
    return call('roll', this, shift, axis);
  }

  /**
   * With zeros above diagonal `k` of the last two axes. 0, the default, is the main one, and positive ones lie above it.
   *
   * @example
   * const causal = ones([length, length], { dtype: 'bool' }).tril();
   */
  tril(k?: number): Tensor<D> {
    return call('tril', this, k);
  }

  /** With zeros below diagonal `k` of the last two axes. */
  triu(k?: number): Tensor<D> {
    return call('triu', this, k);
  }
}
