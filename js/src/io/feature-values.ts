// From what a caller gives for a feature to a tensor.

import { tensor, type TensorValues } from '../tensor/create.js';
import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { maxRank } from '../generated/tables.js';
import { checkWalkable } from '../tensor/nested.js';
import { callAs as callCore } from '../runtime/call.js';
import { dtypeId, dtypeRow, isBuffer, tagOf } from '../runtime/typed-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { type Bytes, bytesOf } from '../files/bytes.js';
import { isText } from './named.js';
import { refuseArgument } from '../files/refusals.js';

/**
 * The dtype and shape of one feature (a named value) of a tf.train.Example. A `TensorInfo` works as one too.
 */
export interface FeatureSpec {
  /**
   * The type of the feature's elements. In the record, a float dtype is stored as a float list, an integer
   * dtype or bool as an int64 list, and string as a bytes list.
   */
  dtype: DType;
  /**
   * The length of each axis. One may be -1 or `null`, and is then worked out. By default the feature has one
   * axis of any length.
   */
  shape?: readonly (number | null)[];
}

/** The dtype and shape of each feature of a tf.train.Example, by name. */
export type ExampleSpec = Readonly<Record<string, FeatureSpec>>;

/**
 * A value that `encodeExample` accepts for one feature. A `Uint8Array` counts as a single string of bytes,
 * unless the spec gives it another dtype.
 */
export type FeatureValue = Tensor | number | bigint | boolean | string | Bytes | readonly FeatureValue[];

function tensorOf(op: string, values: unknown, dtype: DType | undefined): Tensor {
  try {
    return tensor(values as TensorValues, { dtype });
  } catch (error) {
    if (!(error instanceof TensorError)) throw error;
    throw new TensorError(
      error.code,
      error.message.replace(/^tensor/, () => op),
    );
  }
}

const isRawBytes = (value: unknown): boolean =>
  isBuffer(value) || /^(Uint8Array|DataView)$/.test(tagOf(value));

/** A string tensor of what `textOf` gives for each value in nested arrays. It refuses ragged ones. */
function stringsOf(op: string, value: unknown, textOf: (leaf: unknown) => string | Uint8Array): Tensor {
  const convert = (item: unknown, depth: number): unknown =>
    Array.isArray(item) && depth < maxRank
      ? Array.from(item, (inner) => convert(inner, depth + 1))
      : textOf(item);
  return tensorOf(op, convert(value, 0), 'string');
}

/** Nested arrays of tensors, as one. */
function stacked(op: string, value: unknown, dtype: DType): Tensor {
  const list: unknown[] = [];
  const { shape } = stringsOf(op, value, (leaf) => {
    if (!internals.isTensor(leaf) || leaf.dtype !== dtype)
      refuseArgument(op, 'each value', `a tensor of ${dtype}, like the first`, leaf);
    list.push(leaf);
    return '';
  });
  const t = callCore<Tensor>(op, 'stack', list, 0);
  return callCore(op, 'reshape', t, [...shape, ...t.shape.slice(1)]);
}

/** Floats stay as wide as they are, so that they are checked against the spec before they are rounded. */
function dtypeFor(value: unknown, spec: FeatureSpec | undefined): DType | undefined {
  if (!spec || !dtypeRow(dtypeId(spec.dtype)).isFloat) return spec?.dtype;
  return tagOf(value) === 'Float32Array' ? 'float32' : 'float64';
}

export function featureTensor(op: string, value: FeatureValue, spec: FeatureSpec | undefined): Tensor {
  if (internals.isTensor(value)) return (internals.cell(value, op), value);
  checkWalkable(op, value);
  // Deep enough for any tensor, and no deeper, as an array may hold itself.
  const leaves = ([value] as unknown[]).flat(maxRank + 1);
  const [first] = leaves;
  if (internals.isTensor(first)) return stacked(op, value, first.dtype);
  if (typeof first === 'string' || (spec ? spec.dtype === 'string' : isRawBytes(first))) {
    return stringsOf(op, value, (leaf) => {
      if (isRawBytes(leaf)) return bytesOf(op, 'each value', leaf);
      return isText(leaf) ? leaf : refuseArgument(op, 'each value', 'a well-formed string or bytes', leaf);
    });
  }
  if (!spec && (leaves.length === 0 || leaves.some((leaf) => typeof leaf === 'number'))) {
    const what = leaves.length === 0 ? 'an empty array' : 'a bare number';
    throw new TensorError(
      'dtype',
      `${op}: ${what} could be floats or integers; give its dtype in the spec, or pass a tensor`,
    );
  }
  return tensorOf(op, value, dtypeFor(value, spec));
}
