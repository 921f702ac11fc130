// The heap is a cache. Finalizers never run inside a synchronous loop, so they cannot be what bounds memory.
// Instead, cells spill to ordinary buffers. If their tensors were garbage, the collector takes them; if not, they
// are copied back on their next use.

import { TensorError } from './errors.js';
import { CachePolicy } from './cache-policy.js';
import { Cell } from './cell.js';
import { noteSpill } from './collector-hints.js';
import { copyOut } from './heap.js';
import { runtime } from './module.js';

function moveOffHeap(cell: Cell): boolean {
  try {
    cell.spilled = copyOut('spill', cell.address, cell.byteLength) as Uint8Array;
  } catch (error) {
    if (error instanceof TensorError) return false;
    throw error;
  }
  runtime().core.heapRelease(cell.address);
  cell.address = 0;
  if (cell.watch) cell.watch.cell = undefined;
  noteSpill(cell.byteLength);
  return true;
}

export const cache = new CachePolicy(moveOffHeap, () => runtime().maxHeapBytes);

/** A cell for a block that C++ allocated as a result of `call`. */
export function adopt(address: number, byteLength: number, call: number): Cell {
  const cell = new Cell(byteLength);
  cell.address = address;
  cell.lastCall = call;
  cache.admit(cell);
  return cell;
}
