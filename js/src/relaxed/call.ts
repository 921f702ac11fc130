import binary from '../generated/relaxed.wasm';
import type { PartBindings } from '../generated/tables.js';
import { callInPart } from '../runtime/call.js';

const part = { family: 'relaxed', binary } as const;

/** Calls one of this family's bindings. Errors carry its name. */
export function call<Result>(binding: PartBindings['relaxed'], ...values: unknown[]): Result {
  return callInPart(part, binding, binding, values) as Result;
}
