// Writes a call's arguments on the tape (see cpp/bindings/tape.h), and readies the cells that they use.

import { Tag, tinyBytes } from '../generated/tables.js';
import { internals, type Tensor } from './handle.js';
import { type Argument, ArrayArgument, mostListed, PackedRows, Unsendable } from './arguments.js';
import { Cell, wordsOfBytes } from './cell.js';
import { cover, slots, words } from './heap.js';
import { refuseFreedArray } from './heap-arrays.js';
import { Layout, type LayoutSlots } from './info-slots.js';
import { runtime } from './module.js';
import { apart, endStaging } from './plain-rows.js';
import { allocateFor, free, pageIn, place } from './storage.js';
import { utf8Length, writeUtf8 } from './text.js';
import { dtypeId, dtypeRow } from './typed-arrays.js';

const usualSlots = 4096;
const cellRecordSlots = 5;
const isWrittenSlot = 4;

/** Of a longer layout, the tape gets only the start, and C++ asks for more: see cpp/bindings/lent_layout.h. */
const mostLayoutSlots = 64;
const lentLayouts: LayoutSlots[] = [];

/** The tape's first slot in the heap, its size, and the next free slot, counted from the first. */
let base = 0;
let capacity = 0;
let at = 0;

let op = '';

/** Counts calls. A cell whose `lastCall` equals it is an operand or a result, and does not spill. */
export let currentCall = 0;
export const startCall = (): number => ++currentCall;

/** The cells of the current call, in the order of their records. */
export const cells: Cell[] = [];

function resize(wanted: number): void {
  base = allocateFor(op, currentCall, wanted * 8, () => runtime().core.resizeTape(wanted)) >>> 3;
  capacity = wanted;
  cover(base + capacity);
}

/** Claims `count` slots and returns the heap index of the first, which holds until the next claim. */
function claim(count: number): number {
  if (at + count > capacity) resize(Math.max(usualSlots, 2 * capacity, at + count));
  at += count;
  return base + at - count;
}

/** Starts a value with `count` slots of payload, and returns the heap index of the payload. */
function begin(tag: Tag, count: number): number {
  const start = claim(2 + count);
  slots[start] = tag;
  slots[start + 1] = 2 + count;
  return start + 2;
}

function writeSlots(start: number, values: readonly number[]): void {
  const tape = slots;
  for (let i = 0; i < values.length; i++) tape[start + i] = values[i];
}

function writeText(tag: Tag, text: string): void {
  const length = utf8Length(text);
  const start = begin(tag, 1 + Math.ceil(length / 8));
  slots[start] = length;
  writeUtf8(text, (start + 1) * 8);
}

function writeCellRecord(cell: Cell): void {
  cell.recordAt = at;
  const tiny = cell.words;
  if (!tiny) pageIn(op, cell, currentCall);
  const start = claim(cellRecordSlots + (tiny ? (tiny.length + 1) >> 1 : 0));
  const tape = slots;
  tape[start] = cells.length - 1;
  tape[start + 1] = cell.address;
  tape[start + 2] = cell.byteLength;
  tape[start + 3] = cell.handles === 0 ? 1 : 0;
  tape[start + isWrittenSlot] = 0;
  if (!tiny) return;
  const tapeWords = words;
  const first = 2 * (start + cellRecordSlots);
  for (let i = 0; i < tiny.length; i++) tapeWords[first + i] = tiny[i];
}

function copyLentSlots(number: number, first: number, count: number, address: number): void {
  cover(address / 8 + count);
  const [layout, heap, start] = [lentLayouts[number], slots, address >>> 3];
  for (let i = 0; i < count; i++) heap[start + i] = layout[first + i];
}

/** The slots that stand for a long layout. */
function lend(layout: LayoutSlots): number[] {
  (runtime().core as { copyLentSlots?: unknown }).copyLentSlots = copyLentSlots;
  const start = layout.slice(0, mostLayoutSlots);
  start[mostLayoutSlots - 1] = lentLayouts.push(layout) - 1;
  return start;
}

function writeTensor(tag: Tag, cell: Cell, layout: LayoutSlots): void {
  const start = at;
  const isNew = cell.lastCall !== currentCall;
  // Listed before the tape can grow, which may fail or spill.
  cell.lastCall = currentCall;
  if (isNew) cells.push(cell);
  const sent = layout.length > mostLayoutSlots ? lend(layout) : layout;
  writeSlots(begin(tag, 2 + sent.length) + 2, sent);
  if (isNew) writeCellRecord(cell);
  const first = base + start;
  slots[first + 1] = at - start;
  slots[first + 2] = cell.recordAt - start;
  slots[first + 3] = layout.length;
}

/** A cell without handles, which is freed after the call unless a result keeps it. */
function temporaryCell(bytes: Uint8Array): Cell {
  const cell = new Cell(bytes.length);
  if (bytes.length <= tinyBytes) cell.words = wordsOfBytes(bytes);
  else place(op, cell, bytes, currentCall);
  endStaging(bytes);
  return cell;
}

function writeArray({ bytes, dtype, cell }: ArrayArgument): void {
  refuseFreedArray(op, cell);
  const id = dtypeId(dtype);
  const width = dtypeRow(id).bits / 8;
  const offset = cell && bytes.length > 0 ? (bytes.byteOffset - cell.address) / width : 0;
  writeTensor(Tag.Array, cell ?? temporaryCell(bytes), [id, 1, offset, 0, bytes.length / width, 1]);
}

function writeCollection(tag: Tag, count: number, entries: readonly Argument[]): void {
  const start = at;
  const payload = begin(tag, 1);
  slots[payload] = count;
  for (let i = 0; i < entries.length; i++) write(entries[i]);
  slots[base + start + 1] = at - start;
}

function writePacked(tag: Tag, count: number, values: ArrayLike<number> & ArrayBufferView): void {
  const payload = begin(tag, 1 + values.length);
  slots[payload] = count;
  slots.set(values, payload + 1);
  endStaging(values);
}

/** Tiny tensors with one layout, such as rows to stack, need it only once. It returns false for any other list. */
function writeAlike(list: readonly Argument[]): boolean {
  const [first] = list;
  if (!internals.isTensor(first)) return false;
  const model = internals.layout(first, op);
  const wordCount = internals.cell(first, op).words?.length;
  if (!wordCount || model.length > mostLayoutSlots) return false;
  const start = at;
  const each = (wordCount + 1) >> 1;
  const payload = begin(Tag.Alike, 2 + model.length + each * list.length);
  writeSlots(payload, [list.length, model.length, ...model]);
  const tape = words;
  for (let i = 0, to = 2 * (payload + 2 + model.length); i < list.length; i++, to += 2 * each) {
    const entry = list[i];
    const tiny = internals.isTensor(entry) ? internals.cell(entry, op).words : undefined;
    if (tiny?.length !== wordCount || !isSameLayout(internals.layout(entry as Tensor, op), model)) {
      at = start;
      return false;
    }
    for (let k = 0; k < wordCount; k++) tape[to + k] = tiny[k];
  }
  return true;
}

function isSameLayout(a: LayoutSlots, b: LayoutSlots): boolean {
  for (let i = 0; i < b.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

function writeList(list: readonly Argument[]): void {
  const { length } = list;
  if (length > mostListed && apart(writeAlike)(list)) return;
  let numbers = 0;
  while (numbers < length && typeof list[numbers] === 'number') numbers++;
  if (numbers === 0 || numbers < length) return writeCollection(Tag.List, length, list);
  const payload = begin(Tag.Numbers, 1 + length);
  const tape = slots;
  tape[payload] = length;
  for (let i = 0; i < length; i++) tape[payload + 1 + i] = list[i] as number;
}

function write(value: Argument): void {
  if (typeof value === 'number') {
    const payload = begin(Tag.Number, 1);
    slots[payload] = value;
  } else if (value === undefined) begin(Tag.Undefined, 0);
  else if (internals.isTensor(value))
    writeTensor(Tag.Tensor, internals.cell(value, op), internals.layout(value, op));
  else writeOther(value);
}

function writeOther(value: Exclude<Argument, number | undefined | Tensor>): void {
  if (Array.isArray(value)) writeList(value);
  else if (value === null) begin(Tag.Null, 0);
  else if (typeof value === 'boolean') writeSlots(begin(Tag.Boolean, 1), [value ? 1 : 0]);
  else if (typeof value === 'bigint')
    writeSlots(begin(Tag.BigInt, 2), [Number(value >> 32n), Number(value & 0xffffffffn)]);
  else if (typeof value === 'string') writeText(Tag.String, value);
  else if (value instanceof Layout) writeSlots(begin(Tag.Layout, value.slots.length), value.slots);
  else if (value instanceof ArrayArgument) writeArray(value);
  else if (value instanceof Unsendable) writeText(Tag.Other, value.description);
  else if (value instanceof PackedRows) writePacked(Tag.List, value.count, value.slots);
  else if (ArrayBuffer.isView(value))
    writePacked(value instanceof Uint8Array ? Tag.Booleans : Tag.Numbers, value.length, value);
  else {
    const entries: Argument[] = [];
    for (const [key, entry] of value) entries.push(key, entry);
    writeCollection(Tag.Record, value.size, entries);
  }
}

export function writeArguments(name: string, values: readonly Argument[]): void {
  op = name;
  startCall();
  at = 0;
  claim(2);
  for (let i = 0; i < values.length; i++) write(values[i]);
  const positions = claim(cells.length);
  const tape = slots;
  for (let i = 0; i < cells.length; i++) tape[positions + i] = cells[i].recordAt;
  tape[base] = cells.length;
  tape[base + 1] = positions - base;
}

/** Takes back the tiny cells that a successful call wrote to. */
export function collectWrites(): void {
  for (const { words: tiny, recordAt } of cells) {
    if (!tiny || slots[base + recordAt + isWrittenSlot] === 0) continue;
    const first = 2 * (base + recordAt + cellRecordSlots);
    for (let i = 0; i < tiny.length; i++) tiny[i] = words[first + i];
  }
}

/** The cells that the call was given to write to. */
export const targets = (): Cell[] =>
  cells.filter(({ recordAt }) => slots[base + recordAt + isWrittenSlot] !== 0);

/** Ends a call, however it went. */
export function releaseArguments(): void {
  for (let cell = cells.pop(); cell; cell = cells.pop()) {
    if (cell.handles === 0) free(op, cell);
  }
  while (lentLayouts.pop());
  if (capacity > 16 * usualSlots) resize(usualSlots);
}
