// The two ways in which an existing handle comes to other storage.

import { internals, type Tensor } from './handle.js';
import { cache } from './cache.js';
import type { Cell } from './cell.js';
import { protect } from './protect.js';

/** Makes this one handle what `changed` is, if a call gave that. Other views stay as they are. */
export function changeInPlace(op: string, tensor: Tensor, changed: Tensor | undefined): void {
  if (!changed) return;
  const old = internals.cell(tensor, op);
  // Arrays from `data` must outlast the change, so their cell counts as forgotten, and is left to the collector.
  if (old.ballast && old !== internals.cell(changed, op)) old.handles++;
  internals.rebind(tensor, changed);
}

function swapContents(_op: string, cells: Cell[]): void {
  const contents = cells.map(({ byteLength, address, words, spilled }) => ({
    byteLength,
    address,
    words,
    spilled,
  }));
  for (const cell of cells) {
    if (cell.address !== 0) cache.withdraw(cell);
    Object.assign(cell, contents.pop());
    if (cell.address !== 0) cache.admit(cell, false);
  }
}

/** Gives `tensor` and all its views the bytes of `donor`, which is disposed. Neither may be pinned. */
export function adoptStorage(op: string, tensor: Tensor, donor: Tensor): void {
  protect(op, swapContents, [internals.cell(tensor, op), internals.cell(donor, op)]);
  donor.dispose();
}
