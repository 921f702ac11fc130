import type { AnyTypedArray, DType } from './dtypes.js';
import { dtypes } from '../generated/tables.js';

type TypedArrayClass = new (buffer: ArrayBufferLike, byteOffset: number, length: number) => AnyTypedArray;

const classes: Partial<Record<DType, TypedArrayClass>> = {
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The row of the dtype table with an id that C++ gave. */
export const dtypeRow = (id: number): (typeof dtypes)[number] => dtypes[id] ?? dtypes[0];

export const dtypeId = (dtype: DType): number => dtypes.findIndex(({ name }) => name === dtype);

/** The typed array of a dtype over some bytes of a buffer. */
export function typedArrayOver(
  buffer: ArrayBufferLike,
  id: number,
  start: number,
  bytes: number,
): AnyTypedArray {
  const { carrier, bits } = dtypeRow(id);
  return new (classes[carrier] ?? Uint8Array)(buffer, start, bytes / Math.ceil(bits / 8));
}

/** The class name of a built-in object. Unlike `instanceof`, it holds across realms such as Jest's and iframes. */
export function tagOf(value: unknown): string {
  // Both tests spare the engine a new string.
  const own = (value as { [Symbol.toStringTag]?: unknown } | null | undefined)?.[Symbol.toStringTag];
  if (typeof own === 'string') return own;
  const text = Object.prototype.toString.call(value);
  return text === '[object Object]' ? 'Object' : text.slice(8, -1);
}

const dtypesByTag = new Map<string, DType>([
  ...Object.entries(classes).map(([dtype, { name }]) => [name, dtype as DType] as const),
  ['Float16Array', 'float16'],
]);

/** The dtype of a typed array by its class. Other views count as bytes. */
export const dtypeOfView = (view: ArrayBufferView): DType => dtypesByTag.get(tagOf(view)) ?? 'uint8';

export function isBuffer(value: unknown): value is ArrayBufferLike {
  const tag = tagOf(value);
  return tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer';
}

export function isTypedArray(value: unknown): value is AnyTypedArray {
  return ArrayBuffer.isView(value) && tagOf(value) !== 'DataView';
}
