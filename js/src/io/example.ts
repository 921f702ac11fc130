// Between records of tensors and tf.train.Example. C++ converts and checks the values.

import { strToU8 } from 'fflate';
import { tensor, type TensorValues } from '../tensor/create.js';
import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { maxRank } from '../generated/tables.js';
import { checkWalkable } from '../tensor/nested.js';
import { callAs } from '../runtime/call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { dtypeId, dtypeRow, isBuffer, tagOf } from '../runtime/typed-arrays.js';
import { scope } from '../runtime/scope.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { type Bytes, bytesOf, joinBytes } from './bytes.js';
import { entriesOf, isText, type Named, quoted, refuseArgument, refuseFormat } from './checks.js';
import { type Feature, Kind, parseExample, serializeExample } from './example-wire.js';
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
  const specs = new Map(entriesOf<FeatureSpec>(op, 'spec', spec));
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

/** A string tensor with the shape of nested arrays, whatever they hold. It refuses ragged ones. */
function outlineOf(op: string, value: unknown, visit: (leaf: unknown) => void): Tensor {
  function blank(item: unknown, depth: number): unknown {
    if (Array.isArray(item) && depth < maxRank) return Array.from(item, (inner) => blank(inner, depth + 1));
    visit(item);
    return '';
  }
  return tensorOf(op, blank(value, 0), 'string');
}

/** Nested arrays of tensors, as one. */
function stacked(op: string, value: unknown, dtype: DType): Tensor {
  const list: unknown[] = [];
  const { shape } = outlineOf(op, value, (leaf) => {
    if (internals.isTensor(leaf) && leaf.dtype === dtype) list.push(leaf);
    else refuseArgument(op, 'each value', `a tensor of ${dtype}, like the first`, leaf);
  });
  const t = callAs<Tensor>(op, 'stack', list, 0);
  return callAs(op, 'reshape', t, [...shape, ...t.shape.slice(1)]);
}

/** Floats stay as wide as they are, so that they are checked against the spec before they are rounded. */
function dtypeFor(value: unknown, spec: FeatureSpec | undefined): DType | undefined {
  if (!spec || !dtypeRow(dtypeId(spec.dtype)).isFloat) return spec?.dtype;
  return tagOf(value) === 'Float32Array' ? 'float32' : 'float64';
}

function encodeFeature(op: string, value: FeatureValue, spec: FeatureSpec | undefined): [Kind, Uint8Array[]] {
  const pack = (t: Tensor): [Kind, Uint8Array?] => callAs(op, 'packFeature', t, spec);
  if (internals.isTensor(value)) {
    const [kind, packed] = pack(value);
    return [kind, packed ? [packed] : value.toByteArrays()];
  }
  checkWalkable(op, value);
  // Deep enough for any tensor, and no deeper, as an array may hold itself.
  const leaves = ([value] as unknown[]).flat(maxRank + 1);
  const [first] = leaves;
  if (internals.isTensor(first)) return encodeFeature(op, stacked(op, value, first.dtype), spec);
  if (typeof first === 'string' || (spec ? spec.dtype === 'string' : isRawBytes(first))) {
    const parts: Uint8Array[] = [];
    const outline = outlineOf(op, value, (leaf) => {
      if (isRawBytes(leaf)) parts.push(bytesOf(op, 'each value', leaf));
      else if (isText(leaf)) parts.push(strToU8(leaf));
      else refuseArgument(op, 'each value', 'a well-formed string or bytes', leaf);
    });
    pack(outline);
    return [Kind.Bytes, parts];
  }
  if (!spec && (leaves.length === 0 || leaves.some((leaf) => typeof leaf === 'number'))) {
    const what = leaves.length === 0 ? 'an empty array' : 'a bare number';
    throw new TensorError(
      'dtype',
      `${op}: ${what} could be floats or integers; give its dtype in the spec, or pass a tensor`,
    );
  }
  return encodeFeature(op, tensorOf(op, value, dtypeFor(value, spec)), spec);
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
  const values = new Map(entriesOf<FeatureValue>(op, 'features', features));
  const specs = readSpec(op, spec ?? {});
  for (const name of specs.keys()) {
    if (!values.has(name))
      throw new TensorError('invalid-argument', `${about(op, name)}: it is in the spec, but has no value`);
  }
  return scope(() =>
    serializeExample(
      [...values].map(([name, value]) => [name, ...encodeFeature(about(op, name), value, specs.get(name))]),
    ),
  );
}

function parse(op: string, bytes: Uint8Array): Map<string, Feature> {
  let cause = 'it has no features, only the fields of some other message';
  try {
    const features = parseExample(bytes);
    if (features) return features;
  } catch (error) {
    cause = `it is cut short or damaged (${(error as Error).message})`;
  }
  refuseOther(op, 'a tf.train.Example', bytes, cause);
}

function decodeFeature(op: string, { kind, parts }: Feature, spec: FeatureSpec | undefined): Tensor {
  const lengths = new Uint32Array(kind === Kind.Bytes ? parts.map((part) => part.length) : []);
  return callAs(
    op,
    'unpackFeature',
    parts.length === 1 ? parts[0] : joinBytes(op, parts),
    lengths,
    kind,
    spec,
  );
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
  const features = parse(op, bytesOf(op, 'the example', bytes));
  const tensors: Tensor[] = [];
  const example = defineDisposal({}, () => tensors.forEach((t) => t.dispose()));
  try {
    for (const name of (specs ?? features).keys()) {
      const feature = features.get(name) ?? refuseFormat(about(op, name), 'it is missing');
      const value = decodeFeature(about(op, name), feature, specs?.get(name));
      tensors.push(value);
      // Removed and defined, not assigned, so that 'dispose' and '__proto__' are names like any other.
      Reflect.deleteProperty(example, name);
      Object.defineProperty(example, name, { value, enumerable: true, writable: true, configurable: true });
    }
  } catch (error) {
    for (const t of tensors) t.dispose();
    throw error;
  }
  return example;
}
