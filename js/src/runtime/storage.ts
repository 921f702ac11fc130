// Moves cells between their states: onto the heap, pinned, and freed.

import { TensorError } from './errors.js';
import { cache } from './cache.js';
import { bytesOfWords, type Cell } from './cell.js';
import { ballastFor, notePinnedBytes, noteWatchedBytes, urgeCollection } from './collector-hints.js';
import { copyIn } from './heap.js';
import { runtime } from './module.js';
import { protectCleanup } from './protect.js';

export let pinnedBytes = 0;

interface PinnedBlock {
  address: number;
  byteLength: number;
}

function releasePinned(_op: string, { address, byteLength }: PinnedBlock): void {
  const { core, maxHeapBytes } = runtime();
  core.heapRelease(address);
  pinnedBytes -= byteLength;
  notePinnedBytes(pinnedBytes, maxHeapBytes);
}

const onUnreachablePin = (block: PinnedBlock): void => protectCleanup(releasePinned, block);

let pinRegistry: FinalizationRegistry<PinnedBlock> | undefined;
const unreachablePins = (): FinalizationRegistry<PinnedBlock> =>
  (pinRegistry ??= new FinalizationRegistry(onUnreachablePin));

/** The error for a heap that stayed full after everything that could spill had spilled. */
export function outOfMemory(op: string, cause: string): TensorError {
  urgeCollection(pinnedBytes);
  const remedy =
    pinnedBytes > 0
      ? `pinnedBytes is ${pinnedBytes}. Memory behind data, rawData or allocate() cannot move, and is collected ` +
        'only after a return to the event loop: call dispose() or release(), or read with toTypedArray()'
      : 'the operands and the result of one call must fit in it together, with the working memory that the manual lists for a few ops';
  return new TensorError(
    'out-of-memory',
    `${op}: ${cause}; the heap's limit is ${runtime().maxHeapBytes} bytes, and ${remedy}`,
  );
}

/** Runs an allocation that gives 0 on failure. While it fails, makes room and runs it again. */
export function allocateFor(
  op: string,
  currentCall: number | undefined,
  bytes: number,
  allocate: () => number,
): number {
  let address = allocate();
  while (address === 0 && cache.makeRoom(currentCall)) address = allocate();
  if (address === 0) throw outOfMemory(op, `out of memory for ${bytes} bytes`);
  return address;
}

/** Copies a cell's bytes into a new heap block. Any cell but the operands of `currentCall` may spill for it. */
export function place(op: string, cell: Cell, bytes: Uint8Array, currentCall?: number): void {
  const address = allocateFor(op, currentCall, cell.byteLength, () =>
    runtime().core.heapAllocate(cell.byteLength),
  );
  copyIn(address, bytes);
  cell.address = address;
  cell.words = cell.spilled = undefined;
  if (cell.watch) cell.watch.cell = cell;
  cache.admit(cell);
}

/** Readies a cell that is not tiny for a call: on the heap, and most recently used. */
export function pageIn(op: string, cell: Cell, currentCall?: number): void {
  if (cell.spilled) place(op, cell, cell.spilled, currentCall);
  else cache.use(cell);
}

/** From here on, to lose its handles does not free the cell, and the watch does not keep it from the collector. */
function unwatch({ watch }: Cell): void {
  if (!watch) return;
  noteWatchedBytes(-watch.byteLength);
  watch.cell = undefined;
  watch.byteLength = 0;
}

/** Fixes a cell on the heap, until it is freed or unreachable. */
export function pin(op: string, cell: Cell): void {
  if (cell.ballast) return;
  if (cell.words) place(op, cell, bytesOfWords(cell.words, cell.byteLength));
  else pageIn(op, cell);
  cache.withdraw(cell);
  unwatch(cell);
  const { address, byteLength } = cell;
  cell.ballast = ballastFor(byteLength);
  unreachablePins().register(cell, { address, byteLength }, cell);
  pinnedBytes += byteLength;
  notePinnedBytes(pinnedBytes, runtime().maxHeapBytes);
}

export function free(op: string, cell: Cell): void {
  cache.forget(cell);
  if (cell.ballast) {
    unreachablePins().unregister(cell);
    releasePinned(op, cell);
  } else if (cell.address !== 0) {
    runtime().core.heapRelease(cell.address);
  }
  unwatch(cell);
  cell.address = 0;
  cell.words = cell.spilled = cell.ballast = undefined;
  cell.isFreed = true;
}

/** Ends one handle's share of a cell. If it throws for want of stack, it has changed nothing. */
export function letGo(cell: Cell): void {
  // A tiny cell is the collector's.
  if (cell.handles === 1 && !cell.words) protectCleanup(free, cell);
  cell.handles--;
}

function requeue(_op: string, cell?: Cell): void {
  cache.stopHolding(cell);
}

/** Tells the cache that no scope will dispose of this cell, or of any that is left. */
export function stopHolding(cell?: Cell): void {
  if (cache.holds(cell)) protectCleanup(requeue, cell);
}
