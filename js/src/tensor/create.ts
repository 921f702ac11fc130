import type { AnyTypedArray, DType, DTypeOfArray, DTypeOfScalar, Scalar } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { sendable, type TensorInfo } from './info.js';
import type { MemoryFormat, Padding, QuantizationOptions } from './storage-options.js';
import { flatten, wellFormed } from './nested.js';
import { asBytes } from '../runtime/arguments.js';
import { call, callAs } from '../runtime/call.js';
import { heapOriginOf } from '../runtime/heap-arrays.js';
import { isTypedArray } from '../runtime/typed-arrays.js';
import type { Tensor } from '../runtime/handle.js';

/**
 * The values that a tensor can be made from: a number, bigint, boolean, string or typed array, or nested
 * arrays of them whose rows have equal lengths.
 */
export type TensorValues = Scalar | string | AnyTypedArray | readonly TensorValues[];

type Leaf<V, Depth extends unknown[] = []> = Depth['length'] extends 9
  ? never
  : V extends readonly (infer Entry)[]
    ? Leaf<Entry, [...Depth, unknown]>
    : V;

/** The dtype that `tensor(values)` picks when you name none. */
export type DTypeOfValues<V> = [Leaf<V>] extends [never]
  ? 'float32'
  : [Leaf<V>] extends [AnyTypedArray]
    ? DTypeOfArray<Leaf<V>>
    : DTypeOfScalar<Exclude<Leaf<V>, AnyTypedArray>>;

/** Options of the functions that make a tensor, such as `zeros`, `ones` and `full`. */
export interface CreateOptions<D extends DType> {
  /** The type of the elements, such as `'float32'`. */
  dtype?: D;
  /**
   * The order of the axes in memory; by default `'contiguous'`, row by row. It does not change the shape,
   * which is `[N, C, H, W]` for `'channelsLast'` too.
   */
  memoryFormat?: MemoryFormat;
  /**
   * Unused elements in memory around each plane (the last two axes). By default there are none. `'auto'` is
   * 36 on the right and 4 on the other sides.
   */
  padding?: 'auto' | Partial<Padding>;
  /**
   * Marks the values as already quantized: a stored value `q` stands for the real number
   * `(q - zeroPoint) * scale`. They are stored unchanged; to convert real numbers, use `quantize`.
   */
  quantization?: QuantizationOptions;
  /** Lets `setShape` and `load` grow the tensor beyond the memory that it started with. By default false. */
  resizable?: boolean;
}

/** Options of `tensor`. */
export interface TensorOptions<D extends DType> extends CreateOptions<D> {
  /**
   * The length of each axis; by default it follows the nesting of the values. It must hold the same number of
   * elements. One length may be -1, and is then worked out.
   */
  shape?: readonly number[];
}

/** Options of `fromBytes` and `wrap`, which say how to read the bytes as a tensor. */
export interface BytesOptions<D extends DType> extends CreateOptions<D> {
  /** The type of the elements, such as `'float32'`. */
  dtype: D;
  /**
   * The length of each axis, outermost first. One length may be -1, and is then worked out from the number of
   * bytes.
   */
  shape: readonly number[];
  /**
   * For each axis, how many bytes apart two neighbouring elements lie. They must be multiples of an element's
   * size. They may be in any order, but the axes must not overlap. Without `byteStrides` or `byteOffset`, the
   * elements must fill the bytes exactly.
   */
  byteStrides?: readonly number[];
  /** How many bytes come before the first element. */
  byteOffset?: number;
}

/**
 * Makes a tensor (an array with any number of axes) from a copy of the values. A flat list with a `shape`
 * fills it row by row (the last axis changes fastest).
 *
 * By default numbers make float32, bigints int64, booleans bool, strings string, and a typed array its own
 * dtype. An integer dtype throws on a fraction or a value outside its range. With `dtype: 'string'`, a
 * `Uint8Array` is the raw bytes of one element.
 *
 * @example
 * tensor([[1, 2], [3, 4]]);
 * tensor(new Uint8Array(12), { shape: [2, 2, 3] });
 */
export function tensor<V extends TensorValues, D extends DType = DTypeOfValues<V>>(
  values: V,
  options?: TensorOptions<D>,
): Tensor<NoInfer<D>> {
  const asStrings = options?.dtype === 'string';
  if (isTypedArray(values) && !asStrings) return call('tensor', values, undefined, undefined, options);
  const flat = flatten('tensor', values, asStrings);
  return call('tensor', flat.values, flat.shape, flat.dtype, options);
}

/**
 * Makes a tensor from a copy of raw little-endian bytes. Nothing is converted: the bytes must already be in
 * the dtype, and in the order in memory, that the options describe.
 *
 * @example
 * fromBytes(Uint8Array.of(1, 0, 0, 1), { dtype: 'uint16', shape: [2] }).toArray(); // => [1, 256]
 */
export function fromBytes<D extends DType>(
  bytes: ArrayBufferView | ArrayBufferLike,
  options: BytesOptions<D> | TensorInfo<D>,
): Tensor<D> {
  return call('fromBytes', asBytes(bytes), sendable(options));
}

/**
 * Makes a tensor that shares a typed array's memory, without a copy. The array must already be on
 * tensorlane's WebAssembly heap: one from `allocate`, `t.data` or `t.rawData`, or a subarray of one.
 *
 * The dtype is by default the one that the array was made for. TypeScript sees only the array's class, so
 * pass `dtype` for one that has no class of its own, such as float16 or bool.
 */
export function wrap<A extends AnyTypedArray, D extends DType = DTypeOfArray<A>>(
  array: A,
  options?: Partial<BytesOptions<D>> | TensorInfo<D>,
): Tensor<NoInfer<D>> {
  const origin = heapOriginOf(array);
  if (origin) return call('wrap', array, sendable(options), origin.dtype);
  throw new TensorError(
    'invalid-argument',
    'wrap: the array is not on the heap; fill one from allocate(), or copy with tensor() or fromBytes()',
  );
}

/**
 * Makes a tensor filled with zeros, float32 by default; a string tensor gets empty strings. Given a
 * `TensorInfo` instead of a shape, it follows that description. Each dynamic (`null`) length then starts at
 * 0, and makes the tensor resizable.
 */
export function zeros<D extends DType = 'float32'>(
  shape: readonly number[] | TensorInfo<D>,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>> {
  return call('zeros', sendable(shape), options);
}

/** Makes a tensor filled with ones, float32 by default. */
export function ones<D extends DType = 'float32'>(
  shape: readonly number[] | TensorInfo<D>,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>> {
  return callAs('ones', 'full', sendable(shape), 1, options);
}

/**
 * Makes a tensor filled with `value`. By default a number makes float32, a bigint int64, a boolean bool, and
 * a string string.
 */
export function full<S extends Scalar | string | Uint8Array, D extends DType = DTypeOfScalar<S>>(
  shape: readonly number[] | TensorInfo<D>,
  value: S,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>> {
  return call('full', sendable(shape), wellFormed(value), options);
}
