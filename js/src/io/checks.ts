// Checks of the arguments that never reach C++: sources, records of tensors, and options.

import { TensorError } from '../runtime/errors.js';
import type { Freeable } from '../runtime/disposal.js';
import { tagOf } from '../runtime/typed-arrays.js';

/**
 * Values by name: a plain object or a `Map`. `Keys` is inferred from the argument, so that an interface or a decoded
 * Example fits too, although neither has an index signature.
 */
export type Named<T, Keys extends object = Record<string, unknown>> =
  ReadonlyMap<string, T> | { readonly [Name in keyof Keys]: Name extends keyof Freeable ? unknown : T };

/** Text from a file or a caller, cut to a length that suits a message. */
export const quoted = (text: string): string => `'${text.length > 100 ? `${text.slice(0, 100)}...` : text}'`;

function describe(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  return Object(value) === value ? `an object of class ${tagOf(value)}` : String(value);
}

export function refuseArgument(op: string, name: string, expected: string, value: unknown): never {
  throw new TensorError('invalid-argument', `${op}: ${name} must be ${expected}, got ${describe(value)}`);
}

export function refuseFormat(op: string, cause: string): never {
  throw new TensorError('format', `${op}: ${cause}`);
}

/** Refuses a size past the limit that `option` sets. */
export function checkLimit(op: string, what: string, size: number, option: string, limit: number): void {
  if (size <= limit) return;
  throw new TensorError(
    'limit',
    `${op}: ${what} ${size} bytes, past the limit of ${limit}; raise ${option} if you trust the file`,
  );
}

/** Whether the value has a method of this name. */
export const can = (value: unknown, method: PropertyKey): boolean =>
  typeof (value as Record<PropertyKey, unknown> | null | undefined)?.[method] === 'function';

/** Whether the value is a string that survives UTF-8. */
export const isText = (value: unknown): value is string =>
  typeof value === 'string' && !/\p{Surrogate}/u.test(value);

/** The entries of a {@link Named}. */
export function entriesOf<T>(op: string, name: string, named: Named<T, object>): [string, T][] {
  const tag = tagOf(named);
  if (tag !== 'Object' && tag !== 'Map') refuseArgument(op, name, 'a plain object or a Map', named);
  const entries = tag === 'Map' ? [...(named as Map<string, T>)] : Object.entries(named as Record<string, T>);
  for (const [key] of entries) {
    if (!isText(key)) refuseArgument(op, `each name in ${name}`, 'a well-formed string', key);
  }
  return entries;
}

type Rule = [expected: string, holds: (value: unknown) => boolean];

const byteCount: Rule = ['a number of bytes', (value) => typeof value === 'number' && value >= 0];

const rules = {
  signal: ['an AbortSignal', (value) => can(value, 'throwIfAborted')],
  onProgress: ['a function', (value) => typeof value === 'function'],
  maxHeaderBytes: byteCount,
  maxInflatedBytes: byteCount,
  maxRecordBytes: byteCount,
  compress: ['true or false', (value) => typeof value === 'boolean'],
  compression: ["'gzip' or 'zlib'", (value) => value === 'gzip' || value === 'zlib'],
  metadata: ['an object', (value) => typeof value === 'object'],
} satisfies Record<string, Rule>;

/** A checked copy of the options that are given. */
export function readOptions<T extends object>(
  op: string,
  options: T | undefined,
  keys: readonly (keyof T & keyof typeof rules)[],
): Partial<T> {
  if (options == null) return {};
  if (tagOf(options) !== 'Object') refuseArgument(op, 'options', 'an object', options);
  const given: Partial<T> = {};
  for (const [name, value] of Object.entries(options)) {
    const key = keys.find((known) => known === name);
    if (!key) {
      throw new TensorError(
        'invalid-argument',
        `${op}: unknown key ${quoted(name)} in options; the keys are ${keys.map(quoted).join(', ')}`,
      );
    }
    if (value == null) continue;
    const [expected, holds] = rules[key];
    if (!holds(value)) refuseArgument(op, name, expected, value);
    Object.assign(given, { [key]: value as unknown });
  }
  return given;
}
