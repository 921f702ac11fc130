// Between records of tensors and tf.train.Example. The format's rules are in cpp/io/example_reader.h.

import { callAs } from './call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { scope } from '../runtime/scope.js';
import type { Tensor } from '../runtime/handle.js';
import type { Bytes } from '../files/bytes.js';
import { decodeParts, entriesToEncode, readSpec, withEntries } from './feature-maps.js';
import { type ExampleSpec, featureTensor, type FeatureValue } from './feature-values.js';
import type { Named } from './named.js';

/** What `decodeExample` gives for a spec. Disposing it disposes all its tensors. */
export type DecodedExample<S extends ExampleSpec> = {
  -readonly [Name in keyof S]: Tensor<S[Name]['dtype']>;
} & Freeable;

const wording = { entry: 'feature', values: 'features', spec: 'spec' };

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
  return scope(() =>
    callAs(op, 'encodeExample', [
      entriesToEncode<FeatureValue>(op, wording, features, spec, (...feature) => [featureTensor(...feature)]),
    ]),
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
  const specs = spec == null ? undefined : readSpec(op, wording, spec);
  const [features] = decodeParts<[Tensor]>(op, 'a tf.train.Example', bytes, [specs]);
  return withEntries(
    defineDisposal({}, () => features.values.forEach((t) => t.dispose())),
    features,
  );
}
