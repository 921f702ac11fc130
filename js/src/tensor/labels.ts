import { TensorError } from '../runtime/errors.js';
import { call } from '../runtime/call.js';
import { tagOf } from '../runtime/typed-arrays.js';
import type { Tensor } from '../runtime/handle.js';

/** One class of a classifier's answer. */
export interface LabelScore<Label = string> {
  /** The entry of `labels`. */
  label: Label;
  /** Its position in `labels`. */
  index: number;
  /** The tensor's value there. */
  score: number;
}

/**
 * Pairs scores with their labels, best first; `top` keeps only so many. The tensor has one score for each label,
 * and any other axes have extent 1. Ties go to the first, and NaN comes last.
 *
 * @example
 * const [best] = labelScores(logits.softmax(), labels, { top: 1 });
 */
export function labelScores<Label = string>(
  scores: Tensor,
  labels: readonly Label[],
  options?: { top?: number | undefined },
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
