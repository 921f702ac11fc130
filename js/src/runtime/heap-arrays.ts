// Typed arrays over the heap. Each keeps its cell alive, and so does every subarray of it.

import type { AnyTypedArray, DType } from './dtypes.js';
import type { Cell } from './cell.js';
import { TensorError } from './errors.js';
import { runtime } from './module.js';
import { protect } from './protect.js';
import { pin } from './storage.js';
import { dtypeId } from './typed-arrays.js';

export interface HeapOrigin {
  readonly cell: Cell;
  /** The dtype that the array was made for, which its class alone does not always tell. */
  readonly dtype: DType;
}

const origins = new WeakMap<object, HeapOrigin>();

export const heapOriginOf = (array: object): HeapOrigin | undefined => origins.get(array);

/** `cell` is that of an array's origin, if it has one. */
export function refuseFreedArray(op: string, cell: Cell | undefined): void {
  if (cell?.isFreed) throw new TensorError('disposed', `${op}: the array's memory was released or disposed`);
}

// Each growth of the heap gives it another buffer object.
const heapBuffers = new WeakSet<object>();

/** Whether an array on this buffer aliases the heap, even if the caller built it and it has no origin. */
export const isHeapBuffer = (buffer: ArrayBufferLike): boolean => heapBuffers.has(buffer);

const plainSubarray = (Object.getPrototypeOf(Uint8Array.prototype) as { subarray: typeof subarray }).subarray;

function subarray(this: AnyTypedArray, begin?: number, end?: number): AnyTypedArray {
  const part: AnyTypedArray = plainSubarray.call(this, begin, end);
  const origin = origins.get(this);
  return origin ? tie(part, origin) : part;
}

function tie(array: AnyTypedArray, origin: HeapOrigin): AnyTypedArray {
  origins.set(array, origin);
  return Object.defineProperty(array, 'subarray', { value: subarray, configurable: true, writable: true });
}

function pinAndView(op: string, origin: HeapOrigin, byteOffset: number, byteLength: number): AnyTypedArray {
  pin(op, origin.cell);
  const array = runtime().core.heapView(dtypeId(origin.dtype), origin.cell.address + byteOffset, byteLength);
  heapBuffers.add(array.buffer);
  return tie(array, origin);
}

/** Pins a cell, and views some of its bytes. */
export function heapArray(
  op: string,
  origin: HeapOrigin,
  byteOffset: number,
  byteLength: number,
): AnyTypedArray {
  return protect(op, pinAndView, origin, byteOffset, byteLength);
}
