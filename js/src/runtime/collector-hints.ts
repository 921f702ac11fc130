// The collector cannot see the wasm heap, so these three heuristics tell it when a collection would pay.

import { isNode } from './module.js';

const mebibyte = 2 ** 20;

/** Holds each throwaway allocation for a moment, so that the compiler cannot leave it out. */
const sink: { held: unknown } = { held: undefined };

function allocateAndDrop(value: unknown): void {
  sink.held = value;
  sink.held = undefined;
}

/** An engine that has none ignores the options. */
const ResizableBuffer: new (bytes: number, options: { maxByteLength: number }) => ArrayBuffer = ArrayBuffer;

/** A hint is worth no error, and a failed allocation has already made the engine collect. */
function untouchedBuffer(bytes: number): ArrayBuffer {
  try {
    // WebKit writes zeros over an ordinary buffer, but only reserves the pages of a resizable one.
    return isNode || bytes < mebibyte
      ? new ArrayBuffer(bytes)
      : new ResizableBuffer(bytes, { maxByteLength: bytes });
  } catch {
    return new ArrayBuffer(0);
  }
}

/** A pinned cell holds a buffer of its own size. The collector counts it; being untouched, it takes no RAM. */
export const ballastFor = untouchedBuffer;

let pinnedLowPoint = 0;

/** A large allocation starts a full collection, which finds the pinned cells that are unreachable. */
export function urgeCollection(pinnedBytes: number): void {
  pinnedLowPoint = pinnedBytes;
  // WebKit takes a single one for data that is wanted, and waits for more.
  for (let left = isNode ? 1 : 4; left > 0; left--)
    allocateAndDrop(untouchedBuffer(Math.max(128 * mebibyte, pinnedBytes)));
}

/** Firefox's own threshold grows with live ballast until it is past the heap's end, so this steps in first. */
export function notePinnedBytes(pinnedBytes: number, maxHeapBytes: number): void {
  pinnedLowPoint = Math.min(pinnedLowPoint, pinnedBytes);
  if (pinnedBytes - pinnedLowPoint >= (maxHeapBytes - pinnedLowPoint) / 4) urgeCollection(pinnedBytes);
}

let unannouncedBytes = 0;

/** Chromium frees young buffers when its young generation fills, which a loop of large ops hardly touches. */
export function noteSpill(bytes: number): void {
  if (isNode) return;
  for (unannouncedBytes += bytes; unannouncedBytes >= mebibyte; unannouncedBytes -= mebibyte) {
    allocateAndDrop(new Array(8000));
  }
}
