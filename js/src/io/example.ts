// Between records of tensors and tf.train.Example. The format's rules are in cpp/io/example_reader.h.

import { callAs } from './call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { scope } from '../runtime/scope.js';
import type { Tensor } from '../runtime/handle.js';
import type { Bytes } from '../files/bytes.js';
import { decodeParts, entriesToEncode, readSpec, withEntries } from './feature-maps.js';
import { type ExampleSpec, featureTensor, type FeatureValue } from './feature-values.js';
import type { Named } from './named.js';

/**
 * What `decodeExample` returns for a spec: a tensor for each feature that the spec names. Its `dispose()`
 * frees them all.
 */
export type DecodedExample<S extends ExampleSpec> = {
  -readonly [Name in keyof S]: Tensor<S[Name]['dtype']>;
} & Freeable;

const wording = { entry: 'feature', values: 'features', spec: 'spec' };

/**
 * Encodes named values (features) as a tf.train.Example, TensorFlow's format for one record of a data set,
 * and returns its bytes.
 *
 * Floats are stored as float32, so float64 is rounded. Integers and bools are stored exactly, as int64.
 * Strings and bytes are stored as bytes. Shapes are not stored: each feature becomes a flat list, row by row.
 *
 * @param spec - The dtype and shape of some features. Plain numbers need it for their dtype. Each feature
 * that it names must be present, and must fit it.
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

/**
 * Decodes a tf.train.Example, TensorFlow's format for one record of a data set. It returns a flat float32,
 * int64 or string tensor for each named value (feature). Pass a spec to get other dtypes and shapes.
 */
export function decodeExample(
  bytes: Bytes,
): Record<string, Tensor<'float32' | 'int64' | 'string'>> & Freeable;
/**
 * Decodes the features that `spec` names from a tf.train.Example, TensorFlow's format for one record of a
 * data set. Each becomes a tensor with the spec's dtype and shape. It throws if a feature is missing, is of
 * another kind or length, or has a value outside the dtype's range.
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
