// tf.train.SequenceExample. The format's rules are in cpp/io/example_reader.h.

import { callAs as callCore } from '../runtime/call.js';
import { callAs } from './call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { scope } from '../runtime/scope.js';
import { internals, type Tensor } from '../runtime/handle.js';
import type { Bytes } from '../files/bytes.js';
import { refuseArgument } from '../files/refusals.js';
import { decodeParts, entriesToEncode, readSpec, withEntries } from './feature-maps.js';
import { type ExampleSpec, type FeatureSpec, featureTensor, type FeatureValue } from './feature-values.js';
import { type Named, namedEntries } from './named.js';

/** The dtypes and shapes of what a tf.train.SequenceExample holds. */
export interface SequenceExampleSpec {
  /** The dtype and shape of each feature that describes the sequence as a whole, by name. */
  readonly context?: ExampleSpec | undefined;
  /** The dtype and shape of one step of each list, by name. */
  readonly lists?: ExampleSpec | undefined;
}

/**
 * A value that `encodeSequenceExample` accepts for one list: an array with a value for each step, or a tensor
 * with a step in each row.
 */
export type FeatureListValue = Tensor | readonly FeatureValue[];

type TensorFor<Spec> = Spec extends FeatureSpec ? Tensor<Spec['dtype']> : never;

/** What `decodeSequenceExample` returns for a spec. Its `dispose()` frees all its tensors. */
export interface DecodedSequenceExample<S extends SequenceExampleSpec> extends Freeable {
  /** The features that describe the sequence as a whole: a tensor for each name. */
  context: { -readonly [Name in keyof S['context']]: TensorFor<S['context'][Name]> };
  /** The lists by name. Each is an array with a tensor for each step of the sequence. */
  lists: { -readonly [Name in keyof S['lists']]: TensorFor<S['lists'][Name]>[] };
}

type AnyFeatures = Record<string, { dtype: 'float32' | 'int64' | 'string' }>;

const contextWording = { entry: 'feature', values: 'context', spec: 'spec.context' };
const listWording = { entry: 'list', values: 'lists', spec: 'spec.lists' };

function checkParts(op: string, name: string, parts: object): void {
  for (const [key] of namedEntries(op, name, parts)) {
    if (key !== 'context' && key !== 'lists')
      refuseArgument(op, `each key of ${name}`, "'context' or 'lists'", key);
  }
  if (Symbol.iterator in parts) refuseArgument(op, name, '{ context, lists }', parts);
}

function stepsOf(about: string, list: FeatureListValue, spec: FeatureSpec | undefined): Tensor[] {
  if (internals.isTensor(list)) return callCore(about, 'unstack', list, 0);
  if (!Array.isArray(list)) refuseArgument(about, 'the value', 'an array of steps, or a tensor', list);
  // Without a spec, an empty step is of the others' dtype.
  const values = Array.from(list as FeatureValue[]);
  const stepAt = (i: number, own = spec): Tensor => featureTensor(`${about}: step ${i}`, values[i], own);
  const steps = values.map((step, i) => (Array.isArray(step) && step.length === 0 ? undefined : stepAt(i)));
  const other = steps.find((step) => step);
  return steps.map((step, i) => step ?? stepAt(i, spec ?? (other && { dtype: other.dtype })));
}

/**
 * Encodes a tf.train.SequenceExample, TensorFlow's format for a record with steps, and returns its bytes.
 * `context` has the features of the whole sequence, and each of `lists` has a value for each step. Both take
 * the values that {@link encodeExample} takes. Steps may differ in length, unless the spec gives a shape.
 *
 * @example
 * encodeSequenceExample({ context: { id: 7n }, lists: { frames: [[1, 2], [3]] } }, { lists: { frames: { dtype: 'float32' } } });
 */
export function encodeSequenceExample<ContextKeys extends object, ListKeys extends object>(
  example: {
    readonly context?: Named<FeatureValue, ContextKeys> | undefined;
    readonly lists?: Named<FeatureListValue, ListKeys> | undefined;
  },
  spec?: SequenceExampleSpec,
): Uint8Array<ArrayBuffer> {
  const op = 'encodeSequenceExample';
  checkParts(op, 'the example', example);
  checkParts(op, 'spec', spec ?? {});
  return scope(() =>
    callAs(op, 'encodeExample', [
      entriesToEncode<FeatureValue>(
        op,
        contextWording,
        example.context ?? {},
        spec?.context,
        (...feature) => [featureTensor(...feature)],
      ),
      entriesToEncode<FeatureListValue>(op, listWording, example.lists ?? {}, spec?.lists, stepsOf),
    ]),
  );
}

/**
 * Decodes a tf.train.SequenceExample, TensorFlow's format for a record with steps, into flat float32, int64
 * or string tensors. `context` has the features of the whole sequence, and each of `lists` is an array with a
 * tensor for each step.
 */
export function decodeSequenceExample(
  bytes: Bytes,
): DecodedSequenceExample<{ context: AnyFeatures; lists: AnyFeatures }>;
/**
 * Decodes the features and lists that `spec` names from a tf.train.SequenceExample, TensorFlow's format for a
 * record with steps. They get the spec's dtypes and shapes, and are checked as {@link decodeExample} checks
 * them.
 *
 * @example
 * const { lists } = decodeSequenceExample(record, { lists: { frames: { dtype: 'float32', shape: [128] } } });
 * const frames = stack(lists.frames);
 */
export function decodeSequenceExample<const S extends SequenceExampleSpec>(
  bytes: Bytes,
  spec: S,
): DecodedSequenceExample<S>;
export function decodeSequenceExample(bytes: Bytes, spec?: SequenceExampleSpec): Freeable {
  const op = 'decodeSequenceExample';
  checkParts(op, 'spec', spec ?? {});
  const specs =
    spec == null
      ? [undefined, undefined]
      : [readSpec(op, contextWording, spec.context ?? {}), readSpec(op, listWording, spec.lists ?? {})];
  const [context, lists] = decodeParts<[Tensor, Tensor[]]>(op, 'a tf.train.SequenceExample', bytes, specs);
  const tensors = [...context.values, ...lists.values.flat()];
  return defineDisposal({ context: withEntries({}, context), lists: withEntries({}, lists) }, () =>
    tensors.forEach((t) => t.dispose()),
  );
}
