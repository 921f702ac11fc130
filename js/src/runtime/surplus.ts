import { TensorError } from './errors.js';
import { entriesOf } from './arguments.js';
import { tagOf } from './typed-arrays.js';

/**
 * Refuses options, or a flag, after the last argument that a call takes. Anything else may be what `map` and its like
 * pass to a callback. The build adds this check to each exported function and class: see js/scripts/lib/guard-surplus.mjs.
 * The methods of an object that a call returns make it themselves.
 */
export function refuseSurplus(op: string, value: unknown): void {
  const keys = tagOf(value) === 'Object' ? entriesOf(value as object).map(([key]) => key) : [];
  if (keys.length === 0 && typeof value !== 'boolean') return;
  const given = typeof value === 'boolean' ? String(value) : `{ ${keys.join(', ')} }`;
  throw new TensorError('invalid-argument', `${op}: there are no options in this place, got ${given}`);
}
