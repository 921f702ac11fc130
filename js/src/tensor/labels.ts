import { TensorError } from '../runtime/errors.js';
import { call } from '../runtime/call.js';
import { tagOf } from '../runtime/typed-arrays.js';
import type { Tensor } from '../runtime/handle.js';

/** One class and its score, as `labelScores` returns them. */
export interface LabelScore<Label = string> {
  /** The class's entry in `labels`. */
  label: Label;
  /** The class's position in `labels`. */
  index: number;
  /** The class's value in `scores`. */
  score: number;
}

/**
 * Pairs a classifier's scores with their labels, and returns them with the highest score first. `top` limits
 * how many are returned; by default all are. `scores` has one value for each label, and any other axes must
 * have length 1. Equal scores keep their order, and NaN comes last.
 *
 * @example
 * labelScores(tensor([0.25, 0.75]), ['cat', 'dog'], { top: 1 }); // => [{ label: 'dog', index: 1, score: 0.75 }]
 */
export function labelScores<Label = string>(
  scores: Tensor,
  labels: readonly Label[],
  options?: {
    /** The most classes to return. By default all. */
    top?: number | undefined;
  },
): LabelScore<Label>[] {
  if (tagOf(labels) !== 'Array') {
    throw new TensorError('invalid-argument', `labelScores: labels must be an array, got ${tagOf(labels)}`);
  }
  const { indices, values } = call<{ indices: Int32Array; values: Float64Array }>(
    'labelScores',
    scores,
    labels.length,
    options,
  );
  return Array.from(indices, (index, rank) => ({
    label: labels[index],
    index,
    score: values[rank],
  }));
}
