import type { DType } from '../../runtime/dtypes.js';
import { call } from '../../runtime/call.js';
import { disposable, type Freeable } from '../../runtime/disposal.js';
import type { Tensor } from '../../runtime/handle.js';

/** Options of `sort` and `argsort`. */
export interface SortOptions {
  /** Puts the largest first. Ties still keep their order, and NaN still comes last. */
  descending?: boolean;
}

/** Options of `topk`. */
export interface TopKOptions {
  /** The axis to choose along; the last by default. */
  axis?: number;
  /** `false` chooses the smallest elements instead. */
  largest?: boolean;
}

/** The result of `topk`. Disposing it disposes both tensors. */
export interface TopK<D extends DType = DType> extends Freeable {
  /** The chosen elements, best first. */
  readonly values: Tensor<D>;
  /** Their positions on the axis. */
  readonly indices: Tensor<'int32'>;
}

/** Sorting and selection, in linear time on any input. Ties, such as -0 and 0, keep their order, and NaN comes last. */
export class SortMethods<D extends DType> {
  /** A copy that is sorted along an axis, the last by default; `null` flattens. The sort is stable, with NaN last. */
  sort(axis?: number | null, options?: SortOptions): Tensor<D> {
    return call('sort', this, axis, options);
  }

  /** The positions that would sort an axis, the last by default; `null` flattens. Ties go to the first, NaN last. */
  argsort(axis?: number | null, options?: SortOptions): Tensor<'int32'> {
    return call('argsort', this, axis, options);
  }

  /**
   * The `k` largest elements along an axis and their positions, best first, without sorting the rest. Ties go to the
   * first, and a NaN is chosen only when nothing else is left. `k` must not exceed the extent of the axis.
   *
   * @example
   * const { values, indices } = scores.topk(5);
   */
  topk(k: number, options?: TopKOptions): TopK<D> {
    return disposable(call<Omit<TopK<D>, keyof Freeable>>('topk', this, k, options));
  }
}
