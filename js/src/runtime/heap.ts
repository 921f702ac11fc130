// Reading and writing the wasm memory.

import type { AnyTypedArray } from './dtypes.js';
import { TensorError } from './errors.js';
import { isNode, runtime } from './module.js';
import { dtypeId, typedArrayOver } from './typed-arrays.js';

/** The whole heap as it was when last needed. Growth leaves these valid, only too short. */
export let slots: Float64Array = new Float64Array(0);
export let words: Int32Array = new Int32Array(0);
export let bytes: Uint8Array = new Uint8Array(0);

/** Makes these reach slot `end`. */
export function cover(end: number): void {
  if (end <= slots.length) return;
  const { buffer } = runtime().memory;
  slots = new Float64Array(buffer);
  words = new Int32Array(buffer);
  bytes = new Uint8Array(buffer);
}

export function heapBytesAt(address: number, length: number): Uint8Array {
  cover((address + length) / 8);
  return new Uint8Array(slots.buffer, address, length);
}

type Copy = (this: Uint8Array, target: Uint8Array, at?: number, start?: number, end?: number) => void;

/** To or from shared memory, `set` moves a word at a time. Recent versions of Node copy twice as fast with this. */
export const nodeCopy = isNode
  ? (globalThis as { Buffer?: { prototype: { copy: Copy } } }).Buffer?.prototype.copy
  : undefined;

/** A piece stays in the cache. */
const pieceBytes = 65536;

function copyBytes(target: Uint8Array, source: Uint8Array): void {
  // Its lengths have 31 bits in some versions.
  if (nodeCopy && source.length >= pieceBytes && source.length < 2 ** 31) nodeCopy.call(source, target);
  else target.set(source);
}

export function copyIn(address: number, source: Uint8Array): void {
  // V8 copies into shared memory byte by byte unless both sides are aligned alike. So misaligned bytes land a
  // little too far on, in pieces, and wasm moves them back.
  const skew = source.byteOffset % 8;
  const target = heapBytesAt(address, source.length);
  let done = 0;
  for (; skew > 0 && done + pieceBytes + skew <= source.length; done += pieceBytes) {
    copyBytes(target.subarray(done + skew), source.subarray(done, done + pieceBytes));
    runtime().core.heapMove(address + done, address + done + skew, pieceBytes);
  }
  if (done === 0) copyBytes(target, source);
  else target.set(source.subarray(done), done);
}

let detour: Uint8Array | undefined;

/** Fills `target` from the heap at an aligned address. */
export function copyOver(target: Uint8Array, address: number): void {
  const source = heapBytesAt(address, target.length);
  if (target.byteOffset % 8 === 0) return copyBytes(target, source);
  // As in copyIn. Between ordinary arrays, alignment does not matter.
  detour ??= new Uint8Array(pieceBytes);
  for (let done = 0; done < source.length; done += pieceBytes) {
    const piece = source.subarray(done, done + pieceBytes);
    copyBytes(detour, piece);
    target.set(detour.subarray(0, piece.length), done);
  }
}

/** An ordinary copy, which can be transferred and which every web API accepts. */
export function copyOut(
  op: string,
  address: number,
  length: number,
  dtype = dtypeId('uint8'),
): AnyTypedArray {
  try {
    cover((address + length) / 8);
    // V8 takes twice as long over `new Uint8Array(view)`, and gives a short slice no buffer until it is asked for one.
    return (typedArrayOver(slots.buffer, dtype, address, length) as Uint8Array).slice();
  } catch (cause) {
    throw new TensorError('out-of-memory', `${op}: the engine has no room for a copy of ${length} bytes`, {
      cause,
    });
  }
}
