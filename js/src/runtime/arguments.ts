// Reads a call's arguments into plain values before anything is locked. This is the only stage at which user
// code (a getter, a proxy) can run, throw, or call the library again.

import type { DType } from './dtypes.js';
import { TensorError } from './errors.js';
import { internals, type Tensor } from './handle.js';
import type { Cell } from './cell.js';
import { heapOriginOf } from './heap-arrays.js';
import { Layout } from './info-slots.js';
import {
  apart,
  copyBooleans,
  copyInt32s,
  copyNumbers,
  copyRowsAsTape,
  firstOf,
  rowHeaderSlots,
  stagingArray,
} from './plain-rows.js';
import { dtypeOfView, isBuffer, tagOf } from './typed-arrays.js';

type Binary = ArrayBufferView | ArrayBufferLike;

/** A buffer that was transferred away looks empty, but refuses new views. */
export function isDetached(buffer: ArrayBufferLike): boolean {
  if (buffer.byteLength > 0) return false;
  try {
    new DataView(buffer);
    return false;
  } catch {
    return true;
  }
}

const bufferOf = (source: Binary): ArrayBufferLike => (ArrayBuffer.isView(source) ? source.buffer : source);

/** A typed array or buffer. C++ sees a copy, or the array itself if that is on the heap. */
export class ArrayArgument {
  readonly bytes: Uint8Array;
  readonly dtype: DType;
  readonly cell: Cell | undefined;

  constructor(source: Binary, dtype?: DType) {
    const isView = ArrayBuffer.isView(source);
    const buffer = bufferOf(source);
    this.bytes = isDetached(buffer)
      ? new Uint8Array(0)
      : new Uint8Array(buffer, isView ? source.byteOffset : 0, source.byteLength);
    this.dtype = dtype ?? (isView ? dtypeOfView(source) : 'uint8');
    this.cell = heapOriginOf(source)?.cell;
  }
}

/** Something that has no form on the tape. C++ names it in the error. */
export class Unsendable {
  readonly description: string;

  constructor(description: string) {
    this.description = description;
  }
}

/** A long plain array of numbers alone, or of booleans alone. */
export type PackedList = Float64Array | Uint8Array;

/** A long plain array of short rows of numbers, such as points: each row as the tape has it. */
export class PackedRows {
  readonly count: number;
  readonly slots: Float64Array;

  constructor(count: number, slots: Float64Array) {
    this.count = count;
    this.slots = slots;
  }
}

export type Argument =
  | undefined
  | null
  | boolean
  | number
  | bigint
  | string
  | Tensor
  | Layout
  | ArrayArgument
  | Unsendable
  | PackedList
  | PackedRows
  | Argument[]
  | Map<string, Argument>;

/** Counted from 0: the innermost arrays of indices or a mask of the highest rank. */
const deepestNesting = 7;

/** The most entries of plain arrays that cross in one argument or result. Engines crash on a few times as many. */
export const mostEntries = 2 ** 25;

/** Counted over the argument being read, since sparse or shared arrays stand for far more than they take. */
let entriesRead = 0;

export function tooManyEntries(op: string): TensorError {
  return new TensorError(
    'limit',
    `${op}: the arrays pass the limit of ${mostEntries} entries; use a typed array`,
  );
}

/** Own entries, and those inherited from a class's getters or from `Object.create(defaults)`. */
export function entriesOf(record: object): [string, unknown][] {
  // Object.entries takes several times as long.
  const entries = Object.keys(record).map((key): [string, unknown] => [
    key,
    (record as Record<string, unknown>)[key],
  ]);
  let parent = Object.getPrototypeOf(record) as object | null;
  // The last prototype is some realm's Object.prototype.
  for (let next; parent && (next = Object.getPrototypeOf(parent) as object | null); parent = next) {
    for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(parent))) {
      const isData = member.enumerable === true || member.get !== undefined;
      if (isData && !entries.some(([seen]) => seen === key)) entries.push([key, Reflect.get(record, key)]);
    }
  }
  return entries;
}

/** To read all of such a tensor's properties would run getters that throw. */
export function refuseForeignTensor(op: string, value: object): void {
  const importer = 'dims' in value ? 'fromOnnx' : 'dataSync' in value && 'fromTfjs';
  if (importer)
    throw new TensorError('invalid-argument', `${op}: this is another library's tensor; use ${importer}()`);
}

function readBinary(source: Binary, dtype?: DType): ArrayArgument | Unsendable {
  const array = new ArrayArgument(source, dtype);
  const isGone = array.bytes.length === 0 && isDetached(bufferOf(source));
  return isGone ? new Unsendable('bytes that were transferred away') : array;
}

/** So few values cross faster one by one than in a typed array. */
export const mostListed = 16;

function packRows(list: unknown[], count: number, length: number): PackedRows | false {
  if (length === 0 || length > mostListed || entriesRead + count * length > mostEntries) return false;
  const slots = stagingArray(Float64Array, count * (rowHeaderSlots + length));
  if (!apart(copyRowsAsTape)(slots, list, length)) return false;
  entriesRead += count * length;
  return new PackedRows(count, slots);
}

function pack(list: unknown[], length: number, depth: number): PackedList | PackedRows | false {
  const first = firstOf(list);
  if (Array.isArray(first)) return depth < deepestNesting && packRows(list, length, first.length);
  const type = typeof first;
  if (type !== 'number' && type !== 'boolean') return false;
  const [Class, copy] = type === 'number' ? [Float64Array, copyNumbers] : [Uint8Array, copyBooleans];
  const values = stagingArray<PackedList>(Class, length);
  return apart(copy)(values, 0, list, length) && values;
}

/** Small enough to be inlined, for the arguments that nearly every call has. */
export function readArgument(op: string, value: unknown, depth = 0): Argument {
  if (value === undefined || typeof value === 'number' || internals.isTensor(value)) return value;
  return readOther(op, value, depth);
}

function readOther(op: string, value: unknown, depth: number): Argument {
  if (typeof value === 'function' || typeof value === 'symbol') return new Unsendable(`a ${typeof value}`);
  if (typeof value !== 'object' || value === null) return value as Argument;
  if (depth > deepestNesting)
    throw new TensorError('invalid-argument', `${op}: an argument is nested too deeply`);
  if (depth === 0) entriesRead = 0;
  if (Array.isArray(value)) {
    const { length } = value;
    if ((entriesRead += length) > mostEntries) throw tooManyEntries(op);
    const packed = length > mostListed && pack(value, length, depth);
    if (packed) return packed;
    const list = new Array<Argument>(length);
    for (let i = 0; i < list.length; i++) list[i] = readArgument(op, value[i], depth + 1);
    return list;
  }
  if (value instanceof Layout || value instanceof ArrayArgument || value instanceof Unsendable) return value;
  if (value instanceof PackedRows) return value;
  if (ArrayBuffer.isView(value) || isBuffer(value)) return readBinary(value);
  if (tagOf(value) !== 'Object') return new Unsendable(`an object of class ${tagOf(value)}`);
  if (value.constructor !== Object) refuseForeignTensor(op, value);
  const record = new Map<string, Argument>();
  for (const [key, entry] of entriesOf(value)) record.set(key, readArgument(op, entry, depth + 1));
  return record;
}

/** Raw bytes, whatever the view's class. Anything else passes unchanged, for C++ to refuse. */
export function asBytes(source: unknown): unknown {
  return ArrayBuffer.isView(source) || isBuffer(source) ? readBinary(source, 'uint8') : source;
}

/** A long array of indices crosses in half the bytes as int32. Anything else passes unchanged. */
export function asIndices(list: unknown): unknown {
  const length = Array.isArray(list) ? list.length : 0;
  if (length < 1024 || length > mostEntries) return list;
  const indices = stagingArray(Int32Array, length);
  return apart(copyInt32s)(indices, 0, list as unknown[], length) ? indices : list;
}
