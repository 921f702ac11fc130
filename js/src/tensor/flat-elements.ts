// What every exchange with another library or thread shares: elements leave and arrive flat, as ordinary copies.

import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { flatten } from './nested.js';
import { asBytes } from '../runtime/arguments.js';
import { callAs } from '../runtime/call.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { scope } from '../runtime/scope.js';
import { internals, type Tensor } from '../runtime/handle.js';

/** Refuses what is not a live tensor of ours, such as one of the other library's. */
export function requireTensor(op: string, value: unknown): void {
  if (!internals.isTensor(value)) {
    throw new TensorError('invalid-argument', `${op}: expected a tensorlane tensor, got ${tagOf(value)}`);
  }
  internals.cell(value, op);
}

/** The strings of a tensor, in row-major order. */
export const flatStrings = (t: Tensor): string[] => scope(() => t.reshape([-1]).toArray() as string[]);

/** A tensor from raw bits, or from a list of strings given as text or as bytes. */
export function importElements<D extends DType>(
  op: string,
  elements: unknown,
  options: { dtype: D; shape: readonly number[]; quantization?: unknown },
): Tensor<D> {
  const { dtype, shape } = options;
  if (dtype !== 'string') return callAs(op, 'fromBytes', asBytes(elements), options);
  const flat = flatten(op, elements, true);
  return callAs(op, 'tensor', flat.values, flat.shape, flat.dtype, { dtype, shape });
}
