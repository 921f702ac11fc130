import type { Cacheable, Queue } from './cache-policy.js';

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
  words: Int32Array | undefined = undefined;
  spilled: Uint8Array | undefined = undefined;

  /** Set while pinned: see collector-hints.ts. */
  ballast: ArrayBuffer | undefined = undefined;

  /** Handles that have not been disposed. Forgotten ones still count. */
  handles = 0;
  isFreed = false;
  /** What those handles hold, if it is large: see claims.ts. */
  claim: WeakRef<object> | undefined = undefined;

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

  constructor(byteLength: number) {
    this.byteLength = byteLength;
  }
}
