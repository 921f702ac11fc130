// Between records of tensors and tf.train.Example. The format's rules are in cpp/io/example.h.

import { tensor, type TensorValues } from '../tensor/create.js';
import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { maxRank } from '../generated/tables.js';
import { checkWalkable } from '../tensor/nested.js';
import { callAs as callCore } from '../runtime/call.js';
import { callAs } from './call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { dtypeId, dtypeRow, isBuffer, tagOf } from '../runtime/typed-arrays.js';
import { scope } from '../runtime/scope.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { type Bytes, bytesOf } from '../files/bytes.js';
import { namedEntries, isText, type Named } from './named.js';
import { quoted, refuseArgument } from '../files/refusals.js';
import { refuseOther } from './lookalike.js';

/** What one feature of an Example holds. A `TensorInfo` will do. */
export interface FeatureSpec {
  /** A float dtype stands for a float list, an integer dtype or bool for an int64 list, and string for a bytes list. */
  dtype: DType;
  /** One extent may be -1 or null. By default the feature has rank 1 and any length. */
  shape?: readonly (number | null)[];
}

/** The features of an Example, by name. */
export type ExampleSpec = Readonly<Record<string, FeatureSpec>>;

/** What `encodeExample` takes for a feature. A `Uint8Array` is one run of bytes, unless the spec has another dtype. */
export type FeatureValue = Tensor | number | bigint | boolean | string | Bytes | readonly FeatureValue[];

/** What `decodeExample` gives for a spec. Disposing it disposes all its tensors. */
export type DecodedExample<S extends ExampleSpec> = {
  -readonly [Name in keyof S]: Tensor<S[Name]['dtype']>;
} & Freeable;

const about = (op: string, name: string): string => `${op}: feature ${quoted(name)}`;

function readSpec(op: string, spec: ExampleSpec): Map<string, FeatureSpec> {
  const specs = new Map(namedEntries<FeatureSpec>(op, 'spec', spec));
  for (const [name, entry] of specs) {
    if (tagOf(entry) === 'TensorInfo') specs.set(name, { dtype: entry.dtype, shape: entry.shape });
    else if (tagOf(entry) !== 'Object')
      refuseArgument(about(op, name), 'the spec', '{ dtype, shape? }', entry);
  }
  return specs;
}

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

function featureTensor(op: string, value: FeatureValue, spec: FeatureSpec | undefined): Tensor {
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

/**
 * The bytes of a tf.train.Example. Floats become a float list, so float64 is rounded; integers and bools an int64
 * list, exactly; strings and bytes a bytes list. Each feature is flat, in row-major order.
 *
 * @param spec - Gives bare numbers their dtype. Each feature that it names must be there, and must fit it.
 * @example
 * encodeExample({ image: pngBytes, label: 7n, score: 0.5 }, { score: { dtype: 'float32' } });
 */
export function encodeExample<Keys extends object>(
  features: Named<FeatureValue, Keys>,
  spec?: ExampleSpec,
): Uint8Array<ArrayBuffer> {
  const op = 'encodeExample';
  const values = new Map(namedEntries<FeatureValue>(op, 'features', features));
  const specs = readSpec(op, spec ?? {});
  for (const name of specs.keys()) {
    if (!values.has(name))
      throw new TensorError('invalid-argument', `${about(op, name)}: it is in the spec, but has no value`);
  }
  const names = [...values.keys()];
  return scope(() => {
    const tensors = Array.from(values, ([name, value]) =>
      featureTensor(about(op, name), value, specs.get(name)),
    );
    return callAs(
      op,
      'encodeExample',
      names,
      tensors,
      names.map((name) => specs.get(name)),
    );
  });
}

/** Reads a tf.train.Example into tensors of rank 1: float32, int64 or string. */
export function decodeExample(
  bytes: Bytes,
): Record<string, Tensor<'float32' | 'int64' | 'string'>> & Freeable;
/**
 * Reads the features that `spec` names from a tf.train.Example, with their dtypes and shapes. It refuses one that is
 * missing, of another kind or length, or out of the dtype's range.
 *
 * @example
 * const { pixels } = decodeExample(record, { pixels: { dtype: 'uint8', shape: [28, 28] } });
 */
export function decodeExample<const S extends ExampleSpec>(bytes: Bytes, spec: S): DecodedExample<S>;
export function decodeExample(bytes: Bytes, spec?: ExampleSpec): Freeable {
  const op = 'decodeExample';
  const specs = spec == null ? undefined : readSpec(op, spec);
  const file = bytesOf(op, 'the example', bytes);
  const wanted = specs && [...specs.keys()];
  const decoded = callAs<{ names: string[]; tensors: Tensor[] } | { foreignCause: string }>(
    op,
    'decodeExample',
    file,
    wanted,
    specs && [...specs.values()],
  );
  if ('foreignCause' in decoded) refuseOther(op, 'a tf.train.Example', file, decoded.foreignCause);
  const { tensors } = decoded;
  const example = defineDisposal({}, () => tensors.forEach((t) => t.dispose()));
  for (const [i, name] of (wanted ?? decoded.names).entries()) {
    // Removed and defined, not assigned, so that 'dispose' and '__proto__' are names like any other.
    Reflect.deleteProperty(example, name);
    Object.defineProperty(example, name, {
      value: tensors[i],
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return example;
}
