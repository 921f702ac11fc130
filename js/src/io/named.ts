import type { Freeable } from '../runtime/disposal.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { refuseArgument } from '../files/refusals.js';

/**
 * Values by name, in a plain object or a `Map`. `Keys` is inferred from the argument, so that an interface or
 * the result of `decodeExample` fits too, although neither has an index signature.
 */
export type Named<T, Keys extends object = Record<string, unknown>> =
  ReadonlyMap<string, T> | { readonly [Name in keyof Keys]: Name extends keyof Freeable ? unknown : T };

/** Whether the value is a string that survives UTF-8. */
export const isText = (value: unknown): value is string =>
  typeof value === 'string' && !/\p{Surrogate}/u.test(value);

/** The entries of a {@link Named}. */
export function namedEntries<T>(op: string, name: string, named: Named<T, object>): [string, T][] {
  const tag = tagOf(named);
  if (tag !== 'Object' && tag !== 'Map') refuseArgument(op, name, 'a plain object or a Map', named);
  const entries = tag === 'Map' ? [...(named as Map<string, T>)] : Object.entries(named as Record<string, T>);
  for (const [key] of entries) {
    if (!isText(key)) refuseArgument(op, `each name in ${name}`, 'a well-formed string', key);
  }
  return entries;
}
