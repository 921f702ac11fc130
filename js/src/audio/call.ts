import binary from '../generated/audio.wasm';
import type { PartBindings } from '../generated/tables.js';
import { callInPart } from '../runtime/call.js';

const part = { family: 'audio', binary } as const;

/** Calls one of this family's bindings. Errors carry the name `op`. */
export function callAs<Result>(op: string, binding: PartBindings['audio'], ...values: unknown[]): Result {
  return callInPart(part, op, binding, values) as Result;
}

/** As {@link callAs}, and errors carry the binding's name. */
export function call<Result>(binding: PartBindings['audio'], ...values: unknown[]): Result {
  return callAs(binding, binding, ...values);
}
