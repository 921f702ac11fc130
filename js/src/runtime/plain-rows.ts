// Copies plain arrays into typed ones. Each type has a loop of its own: an engine that meets arrays of several kinds in
// one loop boxes the numbers of them all, the caller's arrays included.

import { Tag } from '../generated/tables.js';

type Row = ArrayLike<unknown>;

/** Copies `length` entries to `at` on. It returns false at the first that is of another type. */
export type RowCopier = (to: Record<number, unknown>, at: number, row: Row, length: number) => boolean;

export const copyNumbers: RowCopier = (to, at, row, length) => {
  for (let i = 0; i < length; i++) {
    const value = row[i];
    if (typeof value !== 'number') return false;
    to[at + i] = value;
  }
  return true;
};

export const copyBooleans: RowCopier = (to, at, row, length) => {
  for (let i = 0; i < length; i++) {
    const value = row[i];
    if (typeof value !== 'boolean') return false;
    to[at + i] = value;
  }
  return true;
};

export const copyInt32s: RowCopier = (to, at, row, length) => {
  for (let i = 0; i < length; i++) {
    const value = row[i];
    if (typeof value !== 'number' || (value | 0) !== value) return false;
    to[at + i] = value;
  }
  return true;
};

/** Only those that int64 holds. */
export const copyBigints: RowCopier = (to, at, row, length) => {
  for (let i = 0; i < length; i++) {
    const value = row[i];
    if (typeof value !== 'bigint' || BigInt.asIntN(64, value) !== value) return false;
    to[at + i] = value;
  }
  return true;
};

/** On the tape, a row of numbers starts with its tag, its slots and its length. */
export const rowHeaderSlots = 3;

/** Fills `to` with rows of `length` numbers. It returns false at the first entry that is no such row. */
export function copyRowsAsTape(to: Float64Array, rows: Row, length: number): boolean {
  for (let i = 0, at = 0; at < to.length; i++) {
    const row = rows[i];
    if (!Array.isArray(row) || row.length !== length) return false;
    to[at++] = Tag.Numbers;
    to[at++] = rowHeaderSlots + length;
    to[at++] = length;
    if (!copyNumbers(to, at, row, length)) return false;
    at += length;
  }
  return true;
}

/** Unlike `list[0]`, it teaches the engine nothing about the kinds of arrays that pass. */
export const firstOf = (list: Row): unknown => Reflect.get(list, 0);

/**
 * The same function, which the engine cannot inline. Inside a caller that is hot but not yet fully optimised, a long loop
 * runs up to ten times as slowly.
 */
export const apart = <Loop extends (...values: never[]) => unknown>(loop: Loop): Loop =>
  loop.bind(undefined) as Loop;

/** A new buffer costs as much as filling it, so one of up to this size is kept for the next call. */
const mostKeptBytes = 4 * 2 ** 20;
const leastKeptBytes = 4096;

let kept = new ArrayBuffer(0);
let isKeptFree = false;

export interface ArrayClass<T> {
  new (length: number): T;
  new (buffer: ArrayBuffer, start: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** An array for values on their way to the heap. It is not zeroed. */
export function stagingArray<T>(Class: ArrayClass<T>, length: number): T {
  const bytes = length * Class.BYTES_PER_ELEMENT;
  if (bytes < leastKeptBytes || bytes > mostKeptBytes) return new Class(length);
  if (!isKeptFree || kept.byteLength < bytes) kept = new ArrayBuffer(bytes);
  isKeptFree = false;
  return new Class(kept, 0, length);
}

/** Notes that an array's values are on the heap. They stay as they are until the next call reads its arguments. */
export function endStaging(array: ArrayBufferView): void {
  if (array.byteLength >= leastKeptBytes && array.buffer === kept) isKeptFree = true;
}
