import binary from '../generated/fusion.wasm';
import type { PartBindings } from '../generated/tables.js';
import { callInPart } from '../runtime/call.js';

const part = { family: 'fusion', binary } as const;

/** Calls one of this family's bindings. */
export function call<Result>(binding: PartBindings['fusion'], ...values: unknown[]): Result {
  return callInPart(part, 'fuse', binding, values) as Result;
}
