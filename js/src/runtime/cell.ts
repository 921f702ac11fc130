import { tinyBytes } from '../generated/tables.js';
import type { Cacheable, Queue } from './cache-policy.js';
import type { Watch } from './claims.js';

/**
 * The storage that a tensor and its views share. It is in one of four states:
 * - tiny: in `words`, and staged through the tape for each call;
 * - cached: at `address`, and in one of the cache's queues;
 * - spilled: in `spilled`, where the collector can take it;
 * - pinned: at `address` for good, because typed arrays point at it.
 */
export class Cell implements Cacheable {
  /** It changes only when the text of strings outgrows it. */
  byteLength: number;
  address = 0;
  /** Signed 32-bit words. A typed array would take several times as long to make. */
  words: number[] | undefined = undefined;
  spilled: Uint8Array | undefined = undefined;

  /** Set while pinned: see collector-hints.ts. */
  ballast: ArrayBuffer | undefined = undefined;

  /** Handles that have not been disposed. Forgotten ones still count. */
  handles = 0;
  isFreed = false;
  /** What those handles hold, if it is large, and later the watch on that: see claims.ts. */
  claim: object | undefined = undefined;
  watch: Watch | undefined = undefined;

  /** The latest call that used it, and where on that call's tape its record is. */
  lastCall = 0;
  recordAt = 0;

  /** The cache's own. */
  queue: Queue<this> | undefined = undefined;
  older: this | undefined = undefined;
  newer: this | undefined = undefined;
  usedAt = 0;
  lease = 0;
  hasSpilled = false;
  isSeen = false;

  constructor(byteLength: number) {
    this.byteLength = byteLength;
  }
}

const zeroWords = Array.from({ length: tinyBytes / 4 }, () => 0);

/** Copies `count` words for a tiny cell. */
export function copyWords(from: Int32Array, first: number, count: number): number[] {
  // Unlike a new array, a slice is known to have no holes.
  const words = zeroWords.slice(0, count);
  for (let i = 0; i < count; i++) words[i] = from[first + i];
  return words;
}

const stageWords = new Int32Array(tinyBytes / 4);
const stageBytes = new Uint8Array(stageWords.buffer);

export function wordsOfBytes(bytes: Uint8Array): number[] {
  // Empty also if a getter has transferred the bytes away since they were read, and then `set` would throw.
  if (bytes.length > 0) stageBytes.set(bytes);
  return copyWords(stageWords, 0, (bytes.length + 3) >> 2);
}

/** Valid until the next use of this function or the last. */
export function bytesOfWords(words: readonly number[], byteLength: number): Uint8Array {
  stageWords.set(words);
  return stageBytes.subarray(0, byteLength);
}
