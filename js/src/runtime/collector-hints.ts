// The collector cannot see the wasm heap, so these heuristics tell it when a collection would pay.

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

/** A loop of large ops hardly touches the young generation, which is collected only when it is full. */
function fillYoungGeneration(arrays: number): void {
  for (let left = arrays; left > 0; left--) allocateAndDrop(new Array(8000));
}

let watchedBytes = 0;

/**
 * Counts the cells that may be forgotten, less those that are freed. In recent engines a young collection finds them, at
 * a fraction of the cost of a full one. In others, the full collections that spills cause do.
 */
export function noteWatchedBytes(bytes: number): void {
  watchedBytes = Math.max(0, watchedBytes + bytes);
  if (watchedBytes < 32 * mebibyte) return;
  watchedBytes = 0;
  fillYoungGeneration(256);
}

let unannouncedBytes = 0;

/** Chromium frees young buffers only in a young collection. */
export function noteSpill(bytes: number): void {
  if (isNode) return;
  unannouncedBytes += bytes;
  fillYoungGeneration(Math.floor(unannouncedBytes / mebibyte));
  unannouncedBytes %= mebibyte;
}
