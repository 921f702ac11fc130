import binary from '../generated/stats.wasm';
import type { PartBindings } from '../generated/tables.js';
import { callInPart } from '../runtime/call.js';

const part = { family: 'stats', binary } as const;

/** Calls one of this family's bindings. Errors carry its name. */
export function call<Result>(binding: PartBindings['stats'], ...values: unknown[]): Result {
  return callInPart(part, binding, binding, values) as Result;
}
