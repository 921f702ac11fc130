import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';

/** Options of {@link linearSumAssignment}. */
export interface AssignmentOptions {
  /**
   * Finds the pairs with the largest total, which suits overlaps or similarities. By default false: it finds
   * the smallest.
   */
  maximize?: boolean | undefined;
}

/**
 * The pairs that `linearSumAssignment` found: `rows[i]` goes with `columns[i]`. Its `dispose()` frees both
 * tensors.
 */
export interface Assignment extends Freeable {
  /** The row of each pair, in ascending order. */
  readonly rows: Tensor<'int32'>;
  /** The column of each pair. */
  readonly columns: Tensor<'int32'>;
}

/**
 * Finds the best one-to-one matching between two lists, such as tracks and detections. `cost[i][j]` is the
 * cost of pairing row `i` with column `j`, and the pairs that it returns have the smallest total. There are
 * as many pairs as the shorter list has entries. An infinite cost forbids a pair. In SciPy it is
 * `linear_sum_assignment`.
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
