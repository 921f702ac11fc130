import binary from '../generated/vision.wasm';
import type { PartBindings } from '../generated/tables.js';
import { entriesOf } from '../runtime/arguments.js';
import { callInPart } from '../runtime/call.js';
import { tagOf } from '../runtime/typed-arrays.js';

const part = { family: 'vision', binary } as const;

/** Calls one of this family's bindings. Errors carry its name. */
export function call<Result>(binding: PartBindings['vision'], ...values: unknown[]): Result {
  return callInPart(part, binding, binding, values) as Result;
}

/** A copy of options that are used after the call too, so that no getter runs twice. C++ refuses anything else. */
export function readOnce<Options>(options: Options): Options {
  return tagOf(options) === 'Object'
    ? (Object.fromEntries(entriesOf(options as object)) as Options)
    : options;
}
