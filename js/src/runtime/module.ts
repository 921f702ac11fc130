// Starts the wasm module, synchronously and on first use, on one shared memory.

import createCore from '../generated/core.mjs';
import binary from '../generated/core.wasm';
import type { AnyTypedArray } from './dtypes.js';
import { TensorError } from './errors.js';
import type { Binding, PartBindings } from '../generated/tables.js';
import { decodeBinary } from './binary.js';
import { explainingFailure } from './features.js';
import { createStackProbe } from './stack-probe.js';

/** The functions that take and give plain values. All others take their arguments from the tape. */
interface DirectFunctions {
  heapStart(limit: number): void;
  heapAllocate(bytes: number): number;
  heapRelease(address: number): void;
  heapMove(to: number, from: number, bytes: number): void;
  heapView(dtype: number, address: number, bytes: number): AnyTypedArray;
  heapUsedBytes(): number;
  resizeTape(slots: number): number;
  lastErrorCode(): number;
  lastErrorText(): number;
  lastErrorLength(): number;
  stageOf(operand: number): number;
  /** A plain export, so its result is signed. */
  _map_alike(op: number, dtype: number, count: number, left: number, right: number, scalar: number): number;
  createSeat(): number;
  dismissWorker(seat: number): void;
  destroySeat(seat: number): void;
  takeLostWork(): boolean;
  setThreadCount(count: number): void;
  setPartCount(count: number): void;
}

export type CoreBinding = Exclude<Binding, keyof DirectFunctions>;
export type TapeBinding = CoreBinding | PartBindings[keyof PartBindings];

export interface Runtime {
  readonly core: DirectFunctions & Record<TapeBinding, () => number>;
  /** The tensor's code, and all static data. Parts import what it exports. */
  readonly module: WebAssembly.Module;
  readonly instance: WebAssembly.Instance;
  readonly memory: WebAssembly.Memory;
  readonly maxHeapBytes: number;
  readonly probeStack: (levels: number) => void;
}

const pageBytes = 65536;
const initialPages = 32;
export const leastHeapBytes = 4 * 2 ** 20;
export const mostHeapBytes = 2 ** 32;

export const isNode =
  Object.prototype.toString.call((globalThis as { process?: unknown }).process) === '[object process]';

// Phones refuse, or are killed for, large shared reservations.
let wantedHeapBytes = isNode ? mostHeapBytes : 2 ** 30;

/** The running module, once something has needed it. */
export let started: Runtime | undefined;

export function setMaxHeapBytes(bytes: number): void {
  wantedHeapBytes = bytes;
}

/** The memory is shared because views of a shared memory survive its growth. */
function reserveMemory(): [WebAssembly.Memory, number] {
  for (let maximum = Math.floor(wantedHeapBytes / pageBytes); ; maximum >>= 1) {
    try {
      return [new WebAssembly.Memory({ initial: initialPages, maximum, shared: true }), maximum * pageBytes];
    } catch (cause) {
      if (maximum < 2 * initialPages) {
        throw new TensorError('out-of-memory', 'the engine refuses to reserve any WebAssembly memory', {
          cause,
        });
      }
    }
  }
}

function start(): Runtime {
  const [memory, maxHeapBytes] = reserveMemory();
  const module = new WebAssembly.Module(decodeBinary(binary));
  // Emscripten's loader loses an instance that it gets before it has returned.
  let asked!: [WebAssembly.Imports, (instance: WebAssembly.Instance) => void];
  const core = createCore({
    wasmMemory: memory,
    instantiateWasm: (...request) => (asked = request),
  }) as Runtime['core'];
  const [imports, receive] = asked;
  const instance = new WebAssembly.Instance(module, imports);
  receive(instance);
  core.heapStart(maxHeapBytes);
  return { core, module, instance, memory, maxHeapBytes, probeStack: createStackProbe() };
}

export const runtime = (): Runtime => (started ??= explainingFailure(start));
