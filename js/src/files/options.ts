import { entriesOf } from '../runtime/arguments.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { refuseArgument } from './refusals.js';

/** Whether the value has a method of this name. */
export const can = (value: unknown, method: PropertyKey): boolean =>
  typeof (value as Record<PropertyKey, unknown> | null | undefined)?.[method] === 'function';

/**
 * A copy of the options that are given. `check` has C++ look at them, except for the host's own objects, which cannot
 * cross.
 */
export function givenOptions<T extends object>(
  op: string,
  options: T | undefined,
  check: (crossing: unknown) => void,
): Partial<T> {
  if (options == null) return {};
  const entries = tagOf(options) === 'Object' ? entriesOf(options) : undefined;
  const crossing = entries?.map(
    ([key, value]) => [key, key === 'signal' || key === 'metadata' ? null : value] as const,
  );
  check(crossing ? Object.fromEntries(crossing) : options);
  const given = Object.fromEntries(entries?.filter(([, value]) => value != null) ?? []);
  const { signal, onProgress } = given;
  if (signal !== undefined && !can(signal, 'throwIfAborted'))
    refuseArgument(op, 'signal', 'an AbortSignal', signal);
  if (onProgress !== undefined && typeof onProgress !== 'function')
    refuseArgument(op, 'onProgress', 'a function', onProgress);
  return given as Partial<T>;
}
