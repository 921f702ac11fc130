import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { callAs } from '../runtime/call.js';
import type { Tensor } from '../runtime/handle.js';
import { importElements, requireTensor } from '../tensor/flat-elements.js';

/** The dtypes that both tensorlane and TensorFlow.js have. */
export type TfjsDType = 'bool' | 'int32' | 'float32' | 'string';

/** The dtype of TensorFlow.js that holds every value of ours, where it has one. */
const holders: Partial<Record<DType, TfjsDType>> = {
  bool: 'bool',
  int8: 'int32',
  int16: 'int32',
  int32: 'int32',
  uint8: 'int32',
  uint16: 'int32',
  float16: 'float32',
  bfloat16: 'float32',
  float32: 'float32',
  string: 'string',
};

/**
 * The TensorFlow.js module, as `toTfjs` needs it. `@tensorflow/tfjs` and `@tensorflow/tfjs-core` both fit.
 */
export interface TfjsRuntime<T> {
  /** Makes a TensorFlow.js tensor from a flat list of values. */
  tensor(values: Float32Array | Int32Array | Uint8Array | Uint8Array[], shape: number[], dtype: TfjsDType): T;
}

/** A TensorFlow.js tensor, as far as `fromTfjs` reads it. */
export interface TfjsTensor {
  /** The type of the elements, such as `'float32'`. */
  readonly dtype: string;
  /** The length of each axis, outermost first. */
  readonly shape: readonly number[];
  /** Whether the tensor was disposed. */
  readonly isDisposed?: boolean;
  /** Returns the elements in one flat list, row by row. */
  dataSync(): ArrayBufferView | readonly string[];
}

/**
 * Copies a tensor into a new TensorFlow.js tensor, which you must dispose. `tf` is the TensorFlow.js module.
 * 8-bit and 16-bit integers become int32, and 16-bit floats become float32. It throws on a dtype that would
 * lose values, such as int64.
 */
export function toTfjs<T>(t: Tensor, tf: TfjsRuntime<T>): T {
  requireTensor('toTfjs', t);
  if (typeof tf?.tensor !== 'function') {
    throw new TensorError('invalid-argument', 'toTfjs: pass the TensorFlow.js module too: toTfjs(t, tf)');
  }
  const dtype = holders[t.dtype];
  if (!dtype) {
    throw new TensorError(
      'dtype',
      `toTfjs: TensorFlow.js has no ${t.dtype}; convert it with astype('int32') or astype('float32')`,
    );
  }
  if (t.quantization) {
    throw new TensorError(
      'dtype',
      `toTfjs: the tensor is quantized; use dequantize() for its real values, or bitcast('${t.dtype}') for the stored ones`,
    );
  }
  const values =
    dtype === 'string' ? t.toByteArrays() : callAs<Float32Array>('toTfjs', 'toTypedArray', t, dtype);
  return tf.tensor(values, [...t.shape], dtype);
}

/**
 * Copies a TensorFlow.js tensor into a new tensorlane tensor. Strings keep their exact bytes. On a GPU
 * backend it blocks until the values arrive; call `await x.data()` first to keep the page responsive.
 */
export function fromTfjs(x: TfjsTensor): Tensor<TfjsDType> {
  if (typeof x?.dataSync !== 'function' || typeof x.dtype !== 'string') {
    throw new TensorError('invalid-argument', 'fromTfjs: expected one TensorFlow.js tensor');
  }
  if (x.isDisposed) throw new TensorError('disposed', 'fromTfjs: the TensorFlow.js tensor was disposed');
  const dtype = holders[x.dtype as DType];
  if (!dtype) {
    throw new TensorError('dtype', `fromTfjs: there is no ${x.dtype} here; take tf.real() and tf.imag()`);
  }
  const options = { dtype, shape: x.shape };
  if (dtype === 'string') {
    // For its own dtype it would decode the bytes, which drops a byte order mark and replaces what is not UTF-8.
    const undecoded = Object.create(x, { dtype: { value: 'int32' } }) as TfjsTensor;
    return importElements('fromTfjs', undecoded.dataSync(), options);
  }
  // By value, not by bits: the array's class is the backend's choice, and need not match the dtype.
  const values = x.dataSync() as Uint8Array;
  // Arithmetic on bools leaves other numbers in them.
  const fitting = dtype === 'bool' ? values.map((value) => (value === 0 ? 0 : 1)) : values;
  return callAs('fromTfjs', 'tensor', fitting, undefined, undefined, options);
}
