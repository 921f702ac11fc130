// What the formats share for handling bytes.

import { TensorError } from '../runtime/errors.js';
import { ArrayArgument } from '../runtime/arguments.js';
import { isBuffer } from '../runtime/typed-arrays.js';
import { refuseArgument } from './refusals.js';

/** A typed array, `DataView`, Node `Buffer` or `ArrayBuffer`, taken as raw bytes. */
export type Bytes = ArrayBufferView | ArrayBufferLike;

export const isBytes = (value: unknown): value is Bytes => ArrayBuffer.isView(value) || isBuffer(value);

/** A plain view, never a `Buffer`, whose `slice` would not copy. */
export function bytesOf(op: string, name: string, value: unknown): Uint8Array {
  if (!isBytes(value)) refuseArgument(op, name, 'bytes, such as a Uint8Array', value);
  return new ArrayArgument(value).bytes;
}

export const dataViewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Rounded above 2^53, where no size or offset is true anyway. */
export const uint64At = (fields: DataView, at: number): number => Number(fields.getBigUint64(at, true));

export function newBytes(op: string, length: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(length);
  } catch (cause) {
    throw new TensorError('out-of-memory', `${op}: the engine has no room for ${length} bytes`, { cause });
  }
}

export function joinBytes(op: string, parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const joined = newBytes(op, length);
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Few enough bytes to stay in the processor's cache from one step to the next. */
export const pieceBytes = 2 ** 18;

export function* piecesOf(bytes: Uint8Array, size = pieceBytes): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** Bytes that wait for more to join them. It copies what it takes, as a stream may reuse its chunks. */
export class ByteQueue {
  #room: Uint8Array = new Uint8Array(0);
  length = 0;

  /** Valid until the next change. */
  get bytes(): Uint8Array {
    return this.#room.subarray(0, this.length);
  }

  push(op: string, bytes: Uint8Array): void {
    const length = this.length + bytes.length;
    if (length > this.#room.length) {
      const waiting = this.bytes;
      (this.#room = newBytes(op, Math.max(length, 2 * this.length))).set(waiting);
    }
    this.#room.set(bytes, this.length);
    this.length = length;
  }

  drop(count: number): void {
    if (count > 0) this.#room.copyWithin(0, count, this.length);
    this.length -= count;
  }
}

/** The bytes as one character each, to compare with signatures. */
export const latin1 = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
