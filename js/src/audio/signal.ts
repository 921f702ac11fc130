import type { Tensor } from '../runtime/handle.js';

/**
 * The samples that an audio function takes: a tensor, or a float array with one wave. Integer samples are
 * used as they are, not scaled to the range from -1 to 1.
 */
export type Signal = Tensor | Float32Array | Float64Array;

/** The dtype that an audio function returns: float64 for float64 input, and otherwise float32. */
export type SignalDType<S extends Signal> =
  S extends Tensor<infer D>
    ? D extends 'float64'
      ? 'float64'
      : 'float32'
    : S extends Float64Array
      ? 'float64'
      : 'float32';
