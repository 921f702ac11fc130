import type { DType } from '../../runtime/dtypes.js';
import { call } from '../../runtime/call.js';
import { disposable, type Freeable } from '../../runtime/disposal.js';
import type { Tensor } from '../../runtime/handle.js';

/** Options of `sort` and `argsort`. */
export interface SortOptions {
  /**
   * Puts the largest first; by default false. Equal elements still keep their order, and NaN still comes
   * last.
   */
  descending?: boolean;
}

/** Options of `topk`. */
export interface TopKOptions {
  /** The axis to choose along; the last by default. */
  axis?: number;
  /** Whether to choose the largest elements. By default true; false chooses the smallest. */
  largest?: boolean;
}

/** The result of `topk`. Its `dispose()` frees both tensors. */
export interface TopK<D extends DType = DType> extends Freeable {
  /** The chosen elements, largest first, or smallest first with `largest: false`. */
  readonly values: Tensor<D>;
  /** The position of each chosen element along the axis. */
  readonly indices: Tensor<'int32'>;
}

/** Sorting and selection, in linear time on any input. Ties, such as -0 and 0, keep their order, and NaN comes last. */
export class SortMethods<D extends DType> {
  /**
   * Returns a copy sorted in ascending order along `axis`, by default the last. An axis of `null` sorts all
   * elements into one flat list. Equal elements keep their order, and NaN comes last.
   */
  sort(axis?: number | null, options?: SortOptions): Tensor<D> {
    return call('sort', this, axis, options);
  }

  /**
   * Returns the positions of the elements in ascending order of value, along `axis`, by default the last. An
   * axis of `null` treats the tensor as one flat list. Equal elements keep their order, and NaN comes last.
   *
   * @example
   * tensor([30, 10, 20]).argsort().toArray(); // => [1, 2, 0]
   */
  argsort(axis?: number | null, options?: SortOptions): Tensor<'int32'> {
    return call('argsort', this, axis, options);
  }

  /**
   * Returns the `k` largest elements along an axis (by default the last) and their positions, largest first.
   * It does not sort the rest. Of equal elements the first is chosen, and a NaN only when nothing else is
   * left. `k` must not exceed the length of the axis.
   *
   * @example
   * const { values, indices } = tensor([10, 30, 20]).topk(2);
   * values.toArray(); // => [30, 20]
   * indices.toArray(); // => [1, 2]
   */
  topk(k: number, options?: TopKOptions): TopK<D> {
    return disposable(call<Omit<TopK<D>, keyof Freeable>>('topk', this, k, options));
  }
}
