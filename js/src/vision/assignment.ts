import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';

/** Options of {@link linearSumAssignment}. */
export interface AssignmentOptions {
  /** Seeks the largest total, as for overlaps or similarities. By default it seeks the smallest. */
  maximize?: boolean | undefined;
}

/** Pairs of a row and a column. Disposing it disposes both tensors. */
export interface Assignment extends Freeable {
  /** The row of each pair, in ascending order. */
  readonly rows: Tensor<'int32'>;
  /** The column of each pair. */
  readonly columns: Tensor<'int32'>;
}

/**
 * Pairs the rows of a matrix with its columns, each at most once, so that the total cost is least: SciPy's
 * `linear_sum_assignment`. There are as many pairs as the shorter side has entries. An infinite cost forbids a pair.
 *
 * @example
 * const { rows, columns } = linearSumAssignment(boxIou(tracks, detections), { maximize: true });
 */
export function linearSumAssignment(
  cost: Tensor | readonly ArrayLike<number>[],
  options?: AssignmentOptions,
): Assignment {
  return disposable(call<Omit<Assignment, keyof Freeable>>('linearSumAssignment', cost, options));
}
