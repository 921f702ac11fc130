// Frees a forgotten cell as soon as the collector has taken its handles, which spares it the copy of a spill. The
// handles of a large cell share a claim. Once the program has yielded, the cell holds that only weakly, and is watched.
// Finalizers cannot run before then, so a program that frees its tensors in time, or never yields, pays nothing.

import { cache } from './cache.js';
import type { Cell } from './cell.js';
import { noteWatchedBytes } from './collector-hints.js';
import { protectCleanup } from './protect.js';
import { free } from './storage.js';

/** To watch a smaller cell would cost a good part of what its spill does. */
const leastBytes = 64 * 2 ** 10;

/** What the finalizer gets. */
export interface Watch {
  readonly claim: WeakRef<object>;
  /** Only while it is on the heap, or this would keep the bytes of a spilled one from the collector. */
  cell: Cell | undefined;
  /** Zero once it is freed or pinned. */
  byteLength: number;
}

function endWatch(op: string, { cell, byteLength }: Watch): void {
  if (!cell) cache.noteNeedlessSpill(byteLength);
  else if (cell.queue) free(op, cache.disown(cell));
}

const onLostClaim = (watch: Watch): void => protectCleanup(endWatch, watch);

// Made on first use, so that an import cannot fail on a host that lacks the class.
let lostClaims: FinalizationRegistry<Watch> | undefined;

let isVisitDue = false;

function watchNewCells(): void {
  isVisitDue = false;
  lostClaims ??= new FinalizationRegistry(onLostClaim);
  for (const cell of cache.takeRecent()) {
    const { claim, byteLength } = cell;
    if (!claim) continue;
    cell.watch = { claim: new WeakRef(claim), cell, byteLength };
    cell.claim = undefined;
    lostClaims.register(claim, cell.watch);
    noteWatchedBytes(byteLength);
  }
}

/** What a new handle on this cell must hold. */
export function claimOn(cell: Cell): object | undefined {
  if (cell.watch) return cell.watch.claim.deref();
  if (cell.handles === 0 && cell.byteLength >= leastBytes) cell.claim = {};
  if (cell.claim && !isVisitDue) {
    isVisitDue = true;
    void Promise.resolve().then(watchNewCells);
  }
  return cell.claim;
}
