// A large cell may stay on the heap for as long as a program makes no other garbage. So its handles share a claim,
// and the cell is freed when the collector has taken that.

import { cache } from './cache.js';
import type { Cell } from './cell.js';
import { protectCleanup } from './protect.js';
import { free } from './storage.js';

/** Smaller cells soon spill, and are not worth a finalizer. */
const leastBytes = 16 * 2 ** 20;

const isUnclaimed = (cell: Cell): boolean => cell.claim !== undefined && cell.claim.deref() === undefined;

function freeUnclaimed(op: string): void {
  for (const cell of cache.takeGarbage(isUnclaimed)) free(op, cell);
}

const onLostClaim = (): void => protectCleanup(freeUnclaimed, undefined);

// Made on first use, so that an import cannot fail on a host that lacks the class.
let lostClaims: FinalizationRegistry<undefined> | undefined;

/** What a new handle on this cell must hold. */
export function claimOn(cell: Cell): object | undefined {
  if (cell.handles > 0 || cell.byteLength < leastBytes) return cell.claim?.deref();
  const claim = {};
  cell.claim = new WeakRef(claim);
  // It is not given the cell, or it would keep the bytes of a spilled one from the collector.
  lostClaims ??= new FinalizationRegistry(onLostClaim);
  lostClaims.register(claim, undefined);
  return claim;
}
