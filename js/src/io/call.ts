import binary from '../generated/io.wasm';
import type { PartBindings } from '../generated/tables.js';
import { callInPart } from '../runtime/call.js';

const part = { family: 'io', binary } as const;

/** Calls one of this family's bindings. Errors carry the name `op`. */
export function callAs<Result>(op: string, binding: PartBindings['io'], ...values: unknown[]): Result {
  return callInPart(part, op, binding, values) as Result;
}
