import { TensorError } from './errors.js';
import { entriesOf } from './arguments.js';
import { tagOf } from './typed-arrays.js';

/**
 * Refuses options, a flag or a mode after the last argument that a call takes. A callback gets an index or a key there,
 * and then the `collection`. The build adds this check to each exported function and class: see
 * js/scripts/lib/guard-surplus.mjs. The methods of an object that a call returns make it themselves.
 */
export function refuseSurplus(op: string, value: unknown, collection?: unknown): void {
  const keys = tagOf(value) === 'Object' ? entriesOf(value as object).map(([key]) => key) : [];
  if (collection || (keys.length === 0 && typeof value !== 'boolean' && typeof value !== 'string')) return;
  const given = keys.length === 0 ? String(value) : `{ ${keys.join(', ')} }`;
  throw new TensorError('invalid-argument', `${op}: there are no options in this place, got ${given}`);
}
