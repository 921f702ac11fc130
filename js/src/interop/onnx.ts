import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import type { Tensor } from '../runtime/handle.js';
import { flatStrings, importElements, requireTensor } from '../tensor/flat-elements.js';

const sharedDTypes: readonly string[] = [
  'bool',
  'int4',
  'int8',
  'int16',
  'int32',
  'int64',
  'uint4',
  'uint8',
  'uint16',
  'uint32',
  'uint64',
  'float16',
  'float32',
  'float64',
  'string',
] satisfies DType[];

/**
 * The ONNX Runtime module, as `toOnnx` needs it. Any of its JavaScript packages fits, and so does
 * transformers.js.
 */
export interface OnnxRuntime<T> {
  /**
   * ONNX Runtime's tensor class. Its constructor's arguments differ between releases, so only the result is
   * typed.
   */
  Tensor: new (type: never, data: never, dims: number[]) => T;
}

/** An ONNX Runtime tensor, as far as `fromOnnx` reads it. */
export interface OnnxTensor<D extends DType = DType> {
  /** The type of the elements, such as `'float32'`. */
  readonly type: D;
  /** The shape: the length of each axis, outermost first. */
  readonly dims: readonly number[];
  /** The elements in one flat list, row by row. */
  readonly data: ArrayBufferView | readonly string[];
  /** Where the elements are stored, such as `'cpu'` or `'gpu-buffer'`. `fromOnnx` needs them on the CPU. */
  readonly location?: string;
}

/**
 * Copies a tensor into a new ONNX Runtime tensor, to pass to `session.run`. `ort` is the ONNX Runtime module.
 * Since it is a copy, the runtime is free to transfer it or read it later. A quantized tensor gives its
 * stored integers.
 *
 * @example
 * const outputs = await session.run({ images: toOnnx(input, ort) });
 */
export function toOnnx<T>(t: Tensor, ort: OnnxRuntime<T>): T {
  requireTensor('toOnnx', t);
  if (typeof ort?.Tensor !== 'function') {
    throw new TensorError('invalid-argument', 'toOnnx: pass the ONNX Runtime module too: toOnnx(t, ort)');
  }
  if (!sharedDTypes.includes(t.dtype)) {
    throw new TensorError('dtype', `toOnnx: ONNX Runtime has no ${t.dtype}; convert it with astype()`);
  }
  const data = t.dtype === 'string' ? flatStrings(t) : t.toTypedArray();
  return new ort.Tensor(t.dtype as never, data as never, [...t.shape]);
}

/**
 * Copies an ONNX Runtime tensor, such as an output of `session.run`, into a new tensorlane tensor.
 *
 * @example
 * const logits = fromOnnx(outputs.logits).as('float32');
 */
export function fromOnnx<D extends DType>(x: OnnxTensor<D>): Tensor<D> {
  if (x === undefined) {
    throw new TensorError(
      'invalid-argument',
      'fromOnnx: got undefined; is the name one of session.outputNames?',
    );
  }
  if (!sharedDTypes.includes(x?.type) || !Array.isArray(x.dims)) {
    throw new TensorError(
      'invalid-argument',
      'fromOnnx: expected a tensor with type, dims and data, such as one entry of `await session.run(feeds)`',
    );
  }
  if (x.location === 'none') throw new TensorError('disposed', 'fromOnnx: the ONNX tensor was disposed');
  if (typeof x.location === 'string' && !x.location.startsWith('cpu')) {
    throw new TensorError(
      'unsupported',
      `fromOnnx: the data is in a ${x.location}; download it first with \`await x.getData()\``,
    );
  }
  return importElements('fromOnnx', x.data, { dtype: x.type, shape: x.dims });
}
