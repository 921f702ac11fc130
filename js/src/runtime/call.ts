// The one way into C++: read the arguments, lock and page in the operands, call, unlock, trim the cache.

import { TensorError } from './errors.js';
import { errorCodes, type PartBindings } from '../generated/tables.js';
import { type Argument, readArgument } from './arguments.js';
import { cache } from './cache.js';
import type { Cell } from './cell.js';
import type { Tensor } from './handle.js';
import { type CoreBinding, runtime, type TapeBinding } from './module.js';
import { loadPart, type Part } from './parts.js';
import { protect } from './protect.js';
import { outOfMemory } from './storage.js';
import { readResult, receiver } from './tape-reader.js';
import { collectWrites, currentCall, releaseArguments, targets, writeArguments } from './tape-writer.js';
import { readUtf8 } from './text.js';

/** Set while there are workers. It ends them all, after one has failed in a task. */
export const pool: { abandon?: () => void } = {};

/** Set while `fuse` runs a function to learn its ops. */
export const tracing: {
  current?: {
    /** Gives a placeholder for the result, if an operand is one. */
    record(op: string, binding: CoreBinding, values: readonly unknown[]): Tensor | undefined;
    /** Hears of the cells that a call wrote to. */
    noteWrite(cells: readonly Cell[]): void;
  };
} = {};

/** The call failed, but changed nothing, and will work now. */
const again = Symbol();

function refuseOrRetry(op: string, binding: TapeBinding): number | typeof again {
  const { core } = runtime();
  for (let result = 0; ; result = core[binding]()) {
    if (result !== 0) return result;
    if (core.takeLostWork()) {
      pool.abandon?.();
      if (targets().length === 0) return again;
      const outcome = 'so the tensor that it writes to is undefined; later calls run on one thread';
      throw new TensorError('internal', `${op}: a worker failed during the call, ${outcome}`);
    }
    const code = errorCodes[core.lastErrorCode()];
    const message = readUtf8(core.lastErrorText(), core.lastErrorLength());
    if (code !== 'out-of-memory') throw new TensorError(code, `${op}: ${message}`);
    // An op allocates before its first write, so one that found no room can be run again.
    if (!cache.makeRoom(currentCall)) throw outOfMemory(op, message);
  }
}

function endCall(): void {
  releaseArguments();
  cache.trim(currentCall);
}

function attempt(op: string, binding: TapeBinding, values: Argument[]): unknown {
  let result: unknown = again;
  try {
    writeArguments(op, values);
    const address = runtime().core[binding]() || refuseOrRetry(op, binding);
    if (address !== again) {
      collectWrites();
      tracing.current?.noteWrite(targets());
      result = readResult(op, address);
    }
  } catch (error) {
    // After a trap, even to free a block could hang.
    if (error instanceof TensorError) endCall();
    throw error;
  }
  endCall();
  return result === again ? attempt(op, binding, values) : result;
}

function attemptInAnyRoom(op: string, binding: TapeBinding, values: Argument[]): unknown {
  try {
    return attempt(op, binding, values);
  } catch (error) {
    // The operands themselves may be what splits the free space. Spilled and copied back, they lie together.
    const isHeapFull = error instanceof TensorError && error.code === 'out-of-memory';
    if (!isHeapFull || !cache.spillAll()) throw error;
    return attempt(op, binding, values);
  }
}

function invoke(op: string, binding: TapeBinding, values: unknown[]): unknown {
  for (let i = 0; i < values.length; i++) values[i] = readArgument(op, values[i]);
  return protect(op, attemptInAnyRoom, binding, values as Argument[]);
}

/** Calls a binding with the user's arguments as they are. C++ checks them, and errors carry the binding's name. */
export function call<Result>(binding: CoreBinding, ...values: unknown[]): Result {
  return invoke(binding, binding, values) as Result;
}

/** As {@link call}, for a binding that serves several ops. Errors carry the name `op`. */
export function callAs<Result>(op: string, binding: CoreBinding, ...values: unknown[]): Result {
  return invoke(op, binding, values) as Result;
}

/**
 * Calls a binding whose last argument is options that may hold `out`. Returns `out` itself if there is one, which
 * is read only once.
 */
export function callInto<Result>(op: string, binding: CoreBinding, ...values: unknown[]): Result {
  const result = tracing.current?.record(op, binding, values) ?? invoke(op, binding, values);
  return (result ?? (values[values.length - 1] as Map<string, Argument>).get('out')) as Result;
}

/** Calls a binding that gives a typed array, and has that copied into `bytes`, which must be as long. */
export function callFilling(bytes: Uint8Array, op: string, binding: CoreBinding, t: object): void {
  receiver.bytes = bytes;
  try {
    invoke(op, binding, [t]);
  } finally {
    receiver.bytes = undefined;
  }
}

/** As {@link callAs}, for a family's binding. No other function takes one, so its part is always loaded first. */
export function callInPart<Family extends keyof PartBindings>(
  part: Part<Family>,
  op: string,
  binding: PartBindings[Family],
  values: unknown[],
): unknown {
  loadPart(op, part);
  return invoke(op, binding, values);
}
