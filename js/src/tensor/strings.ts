// String elements on their way in and out.

import { flatten } from './nested.js';
import { callAs } from '../runtime/call.js';
import { adoptStorage } from '../runtime/in-place.js';
import { dtypeId } from '../runtime/typed-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';

const stringId = dtypeId('string');

export const holdsStrings = (op: string, t: Tensor): boolean => internals.layout(t, op)[0] === stringId;

/** Calls `write` with `source` as a tensor, once the storage of `target` has room for its text. */
export function writeStrings(
  op: string,
  target: Tensor,
  source: unknown,
  write: (values: Tensor) => void,
): void {
  let values: Tensor;
  if (internals.isTensor(source)) {
    values = source;
  } else {
    const flat = flatten(op, source, true);
    values = callAs(op, 'tensor', flat.values, flat.shape, flat.dtype, { dtype: 'string' });
  }
  try {
    const grown = callAs<Tensor | undefined>(op, 'makeRoom', target, values);
    if (grown) adoptStorage(op, target, grown);
    write(values);
  } finally {
    if (values !== source) values.dispose();
  }
}
