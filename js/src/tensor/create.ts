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

/** A scalar, a string, a typed array, or rectangular nested arrays of them. */
export type TensorValues = Scalar | string | AnyTypedArray | readonly TensorValues[];

type Leaf<V, Depth extends unknown[] = []> = Depth['length'] extends 9
  ? never
  : V extends readonly (infer Entry)[]
    ? Leaf<Entry, [...Depth, unknown]>
    : V;

/** The dtype that `tensor` gives values when none is asked for. */
export type DTypeOfValues<V> = [Leaf<V>] extends [never]
  ? 'float32'
  : [Leaf<V>] extends [AnyTypedArray]
    ? DTypeOfArray<Leaf<V>>
    : DTypeOfScalar<Exclude<Leaf<V>, AnyTypedArray>>;

/** Options of `zeros`, `ones` and `full`. */
export interface CreateOptions<D extends DType> {
  /** The type of the elements. */
  dtype?: D;
  /** The order of the axes in memory. The shape stays logical: `[N, C, H, W]` also for `'channelsLast'`. */
  memoryFormat?: MemoryFormat;
  /** Unused elements around each plane of the last two axes. `'auto'` is 4 on each side and 36 on the right. */
  padding?: 'auto' | Partial<Padding>;
  /** What the stored values stand for. They are taken as they are; `quantize` converts real values. */
  quantization?: QuantizationOptions;
  /** Lets `setShape` and `load` go past the capacity. */
  resizable?: boolean;
}

/** Options of `tensor`. */
export interface TensorOptions<D extends DType> extends CreateOptions<D> {
  /** By default, that of the nesting. The element count must be the same, and one extent may be -1. */
  shape?: readonly number[];
}

/** How `fromBytes` and `wrap` read memory. */
export interface BytesOptions<D extends DType> extends CreateOptions<D> {
  /** The type of the elements. */
  dtype: D;
  /** The extents, outermost first. One may be -1, for as many as the bytes hold. */
  shape: readonly number[];
  /**
   * Bytes from one element to the next on each axis: multiples of the element's size, in any order, by which no two
   * axes overlap. Without them or an offset, the elements must fill the bytes exactly.
   */
  byteStrides?: readonly number[];
  /** Where the first element lies in the bytes. */
  byteOffset?: number;
}

/**
 * Copies values, given in row-major order, into a new tensor. Numbers make float32, bigints int64, booleans bool,
 * strings string, and typed arrays their own dtype. An integer dtype refuses a value that it does not hold. With
 * `dtype: 'string'`, a `Uint8Array` is the raw bytes of one element.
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

/** Copies raw little-endian bits, given in storage order, into a new tensor. */
export function fromBytes<D extends DType>(
  bytes: ArrayBufferView | ArrayBufferLike,
  options: BytesOptions<D> | TensorInfo<D>,
): Tensor<D> {
  return call('fromBytes', asBytes(bytes), sendable(options));
}

/**
 * A tensor over an array that is already on the heap, without a copy: one from `allocate`, `data` or `rawData`, or
 * a subarray of one. The dtype is by default the one that the array was made for. TypeScript sees only the array's
 * class, so name a dtype such as float16 or bool, which has none of its own.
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
 * A tensor of zeros, or of empty strings, float32 by default. From a `TensorInfo` it has that layout; each dynamic
 * extent starts at 0, and makes the tensor resizable.
 */
export function zeros<D extends DType = 'float32'>(
  shape: readonly number[] | TensorInfo<D>,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>> {
  return call('zeros', sendable(shape), options);
}

/** A tensor of ones, float32 by default. */
export function ones<D extends DType = 'float32'>(
  shape: readonly number[] | TensorInfo<D>,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>> {
  return callAs('ones', 'full', sendable(shape), 1, options);
}

/** A tensor with `value` everywhere. The dtype follows the value, as for {@link tensor}. */
export function full<S extends Scalar | string | Uint8Array, D extends DType = DTypeOfScalar<S>>(
  shape: readonly number[] | TensorInfo<D>,
  value: S,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>> {
  return call('full', sendable(shape), wellFormed(value), options);
}
