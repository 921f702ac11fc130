import binary from '../generated/linalg.wasm';
import type { PartBindings } from '../generated/tables.js';
import { callInPart } from '../runtime/call.js';

const part = { family: 'linalg', binary } as const;

/** Calls one of this family's bindings. Errors carry its name. */
export function call<Result>(binding: PartBindings['linalg'], ...values: unknown[]): Result {
  return callInPart(part, binding, binding, values) as Result;
}
