import type { Tensor } from '../runtime/handle.js';

/** What the audio functions take: a tensor, or the floats of one wave. Integers count as they are, unscaled. */
export type Signal = Tensor | Float32Array | Float64Array;

/** The dtype of what an audio function makes of a signal: float64 for float64, and otherwise float32. */
export type SignalDType<S extends Signal> =
  S extends Tensor<infer D>
    ? D extends 'float64'
      ? 'float64'
      : 'float32'
    : S extends Float64Array
      ? 'float64'
      : 'float32';
