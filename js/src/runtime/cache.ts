// The heap is a cache. Finalizers never run inside a synchronous loop, so they cannot be what bounds memory.
// Instead, cells over a budget spill to ordinary buffers, least recently used first. If their tensors were
// garbage, the collector takes them; if not, they are copied back on their next use.

import { TensorError } from './errors.js';
import { Cell } from './cell.js';
import { noteSpill } from './collector-hints.js';
import { copyOut } from './heap.js';
import { runtime } from './module.js';

const leastBudget = 32 * 2 ** 20;

let oldest: Cell | undefined;
let newest: Cell | undefined;
let cachedBytes = 0;
let budget = leastBudget;
let fixedBudget: number | undefined;

/** How many cells have ever spilled. */
export let spills = 0;

/** A small cell costs more than its bytes, on both sides. */
const weightOf = (cell: Cell): number => Math.max(cell.byteLength, 256);

export function fixBudget(bytes: number): void {
  fixedBudget = bytes;
}

/** The cell was still wanted when it spilled, so the budget was too small by that much. */
export function regretSpill(cell: Cell): void {
  budget += weightOf(cell);
}

/** Makes a cell that is on the heap the most recently used. */
export function admit(cell: Cell): void {
  cell.older = newest;
  if (newest) newest.newer = cell;
  else oldest = cell;
  newest = cell;
  cachedBytes += weightOf(cell);
}

/** A cell for a block that C++ allocated as a result of `call`. */
export function adopt(address: number, byteLength: number, call: number): Cell {
  const cell = new Cell(byteLength);
  cell.address = address;
  cell.lastCall = call;
  admit(cell);
  return cell;
}

/** Takes a cell off the list, and leaves its bytes where they are. */
export function withdraw(cell: Cell): void {
  if (cell.older) cell.older.newer = cell.newer;
  else oldest = cell.newer;
  if (cell.newer) cell.newer.older = cell.older;
  else newest = cell.older;
  cell.older = cell.newer = undefined;
  cachedBytes -= weightOf(cell);
}

/** Returns false if the engine has no room for the copy, in which case the cell stays. */
function spill(cell: Cell): boolean {
  try {
    cell.spilled = copyOut('spill', cell.address, cell.byteLength) as Uint8Array;
  } catch (error) {
    if (error instanceof TensorError) return false;
    throw error;
  }
  withdraw(cell);
  runtime().core.heapRelease(cell.address);
  cell.address = 0;
  spills++;
  budget = Math.max(leastBudget, budget - weightOf(cell) / 16);
  noteSpill(cell.byteLength);
  return true;
}

/** Keeps the budget below three quarters of the heap, which in a small heap is less than the least. */
const cappedBudget = (): number => (budget = Math.min(budget, runtime().maxHeapBytes * 0.75));

/** Spills until the cache is within its budget, sparing what call `latestCall` used. */
export function trim(latestCall: number): void {
  while (oldest && cachedBytes > (fixedBudget ?? cappedBudget())) {
    if ((oldest.lastCall === latestCall && fixedBudget !== 0) || !spill(oldest)) return;
  }
}

/** Spills every cell, or all but the operands of `currentCall`, to make room. Returns whether any did. */
export function spillAllBut(currentCall?: number): boolean {
  const before = spills;
  for (let cell = oldest; cell;) {
    const next = cell.newer;
    if (cell.lastCall !== currentCall && !spill(cell)) break;
    cell = next;
  }
  return spills > before;
}
