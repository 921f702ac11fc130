// Two calls are made so often, and do so little, that crossing by the tape would be nearly all of their cost.
// Each shortcut takes only the plainest case and never throws an error of its own: it gives undefined, and the
// call then goes the general way.

import type { DType } from './dtypes.js';
import { dtypes, tinyBytes } from '../generated/tables.js';
import { internals, type Tensor } from './handle.js';
import { adopt, cache } from './cache.js';
import { Cell, copyWords } from './cell.js';
import { cover, words } from './heap.js';
import type { LayoutSlots } from './info-slots.js';
import { runtime } from './module.js';
import { isUnfinished, protect } from './protect.js';
import { currentCall, startCall } from './tape-writer.js';
import { dtypeRow } from './typed-arrays.js';

/** The element count of a layout that is just like a new result's, else 0. */
function countIfPlain(layout: LayoutSlots): number {
  const rank = layout[1] | 0;
  if (layout.length !== 4 + 2 * rank || layout[2] !== 0 || layout[3] !== 0) return 0;
  let count = 1;
  for (let axis = rank - 1; axis >= 0; axis--) {
    if (layout[4 + rank + axis] !== count) return 0;
    count *= layout[4 + axis];
  }
  return count;
}

function areEqual(a: LayoutSlots, b: LayoutSlots): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

const stages = [0, 0];

/** Where C++ finds the bytes of an operand that has not spilled. */
function lend(cell: Cell, operand: 0 | 1, call: number): number {
  cell.lastCall = call;
  const tiny = cell.words;
  if (!tiny) return (cache.use(cell), cell.address);
  const address = (stages[operand] ||= runtime().core.stageOf(operand));
  const [heap, first] = [words, address >>> 2];
  for (let i = 0; i < tiny.length; i++) heap[first + i] = tiny[i];
  return address;
}

function tinyCellAt(address: number, byteLength: number): Cell {
  const cell = new Cell(byteLength);
  cell.words = copyWords(words, address >>> 2, byteLength >> 2);
  return cell;
}

function mapCells(
  id: number,
  layout: LayoutSlots,
  count: number,
  left: Cell,
  right: Cell | number,
): Tensor | undefined {
  const call = startCall();
  const dtype = layout[0] | 0;
  const leftAddress = lend(left, 0, call);
  const isScalar = typeof right === 'number';
  const rightAddress = isScalar ? 0 : lend(right, 1, call);
  const address =
    runtime().core._map_alike(id, dtype, count, leftAddress, rightAddress, isScalar ? right : 0) >>> 0;
  if (address === 0) return undefined;
  const byteLength = count * (dtypeRow(dtype).bits >> 3);
  const cell = byteLength <= tinyBytes ? tinyCellAt(address, byteLength) : adopt(address, byteLength, call);
  return internals.create(cell, layout);
}

function mapAndTrim(_op: string, ...operands: Parameters<typeof mapCells>): Tensor | undefined {
  const result = mapCells(...operands);
  cache.trim(currentCall);
  return result;
}

/** An elementwise op on a dense tensor and a number, or a tensor of the same layout (cpp/bindings/shortcut.cpp). */
export function mapAlike(op: string, id: number, t: unknown, x: unknown): Tensor | undefined {
  if (!internals.isTensor(t)) return undefined;
  const layout = internals.layout(t, op);
  const count = countIfPlain(layout);
  const left = internals.cell(t, op);
  if (count === 0 || left.spilled) return undefined;
  const isScalar = typeof x === 'number';
  if (!isScalar && !(internals.isTensor(x) && areEqual(layout, internals.layout(x, op)))) return undefined;
  const right = isScalar ? x : internals.cell(x, op);
  const other = typeof right === 'number' ? left : right;
  if (other.spilled) return undefined;
  if (!left.words || !other.words || isUnfinished)
    return protect(op, mapAndTrim, id, layout, count, left, right);
  // Tiny cells are no part of the heap or the cache, so only the kernel's few frames must not be cut short.
  runtime().probeStack(1);
  return mapCells(id, layout, count, left, right);
}

const window = new Int32Array(2);

/** For each dtype that a typed array shows as plain numbers, such an array over `window`. */
const plainViews: Partial<Record<DType, ArrayLike<number>>> = {
  int8: new Int8Array(window.buffer),
  int16: new Int16Array(window.buffer),
  int32: window,
  uint8: new Uint8Array(window.buffer),
  uint16: new Uint16Array(window.buffer),
  uint32: new Uint32Array(window.buffer),
  float32: new Float32Array(window.buffer),
  float64: new Float64Array(window.buffer),
};
const plainViewsById = dtypes.map(({ name }) => plainViews[name]);

/** One element of such a dtype, at an index of whole numbers from 0 to below the extents. */
export function peek(t: Tensor, index: unknown): number | undefined {
  const layout = internals.layout(t, 'get');
  const [dtype, rank] = [layout[0] | 0, layout[1] | 0];
  const view = plainViewsById[dtype];
  const isList = Array.isArray(index);
  if (!view || (isList ? index.length : 1) !== rank) return undefined;
  let offset = layout[2];
  for (let axis = 0; axis < rank; axis++) {
    const at: unknown = isList ? index[axis] : index;
    if (typeof at !== 'number' || at !== at >>> 0 || at >= layout[4 + axis]) return undefined;
    offset += at * layout[4 + rank + axis];
  }

  // A getter in the index may have changed the tensor meanwhile.
  const cell = internals.cell(t, 'get');
  if (isUnfinished || cell.spilled || internals.layout(t, 'get') !== layout) return undefined;
  const width = dtypeRow(dtype).bits >> 3;
  const byte = cell.address + offset * width;
  if (!cell.words) cover((byte >>> 3) + 1);
  const source = cell.words ?? words;
  window[0] = source[byte >>> 2];
  if (width === 8) window[1] = source[(byte >>> 2) + 1];
  return view[(byte & 3) / width];
}
