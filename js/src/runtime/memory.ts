import { shown, TensorError } from './errors.js';
import { cache } from './cache.js';
import { leastHeapBytes, mostHeapBytes, setMaxHeapBytes, started } from './module.js';
import { protect } from './protect.js';
import { pinnedBytes } from './storage.js';

/** What {@link memory} reports. */
export interface MemoryInfo {
  /** The size of the heap (the WebAssembly memory that holds tensors), in bytes. It never shrinks. */
  heapBytes: number;
  /** How many bytes of the WebAssembly heap hold tensors now. */
  usedBytes: number;
  /**
   * How many of `usedBytes` cannot be moved off the heap, because a typed array from `data`, `rawData` or
   * `allocate` points at them.
   */
  pinnedBytes: number;
  /** How many times a tensor has been moved from the WebAssembly heap to an ordinary buffer to make room. */
  spills: number;
}

/**
 * Reports how much of the heap (the WebAssembly memory that holds tensors) is in use. Every figure is zero
 * before the first tensor is made.
 */
export function memory(): MemoryInfo {
  return {
    heapBytes: started?.memory.buffer.byteLength ?? 0,
    usedBytes: started?.core.heapUsedBytes() ?? 0,
    pinnedBytes,
    spills: cache.spills,
  };
}

/** What {@link configure} takes. */
export interface Configuration {
  /**
   * The most bytes that the WebAssembly heap may grow to, from 4 MiB to 4 GiB. By default 4 GiB in Node and 1
   * GiB in browsers. Set it before any other call.
   */
  maxHeapBytes?: number;
  /**
   * How many bytes of tensors stay on the WebAssembly heap between calls. The rest move to ordinary buffers
   * until they are used again. By default the amount adapts to the program.
   */
  cacheBytes?: number;
}

function refuse(message: string): never {
  throw new TensorError('invalid-argument', `configure: ${message}`);
}

function checkBytes(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= mostHeapBytes)) return;
  refuse(`${name} must be an integer from ${least} to ${mostHeapBytes}, got ${shown(value)}`);
}

/**
 * Sets limits on the memory that tensors use. `maxHeapBytes` can be set only before the first tensor is made,
 * and before `setThreads`.
 */
export function configure(options: Configuration): void {
  if (Object(options) !== options) refuse('options must be an object');
  const { maxHeapBytes, cacheBytes, ...others } = options;
  for (const key of Object.keys(others))
    refuse(`unknown key '${key}' in options; the keys are 'maxHeapBytes', 'cacheBytes'`);
  checkBytes('maxHeapBytes', maxHeapBytes, leastHeapBytes);
  checkBytes('cacheBytes', cacheBytes, 0);
  if (maxHeapBytes !== undefined) {
    if (started) refuse('the heap already exists; set maxHeapBytes before any other call');
    setMaxHeapBytes(maxHeapBytes);
  }
  if (cacheBytes === undefined) return;
  if (started) protect('configure', () => cache.fixBudget(cacheBytes));
  else cache.fixBudget(cacheBytes);
}
