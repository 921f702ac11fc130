import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { JoinedDType } from '../tensor/methods/rearrange.js';

/** The dtype in which the operands meet, except that several of 8-bit integers give int32, as in `matmul`. */
export type EinsumOf<List extends readonly Tensor[]> = List extends readonly [unknown]
  ? List[number]['dtype']
  : List[number]['dtype'] extends 'int8' | 'uint8'
    ? 'int32'
    : JoinedDType<List>;

/**
 * Products and sums in Einstein's notation, as NumPy's: a letter for each axis, `...` for the rest, and a repeated
 * letter for a diagonal. Without `->`, the result has the letters that appear once, in alphabetical order. The operands
 * are multiplied two at a time through `matmul`, in the order that takes the fewest multiplications.
 *
 * @example
 * einsum('bhqd,bhkd->bhqk', queries, keys);
 * einsum('...ii', matrices); // the trace of each
 */
export function einsum<const List extends readonly Tensor[]>(
  equation: string,
  ...operands: List
): Tensor<EinsumOf<List>> {
  return call('einsum', equation, operands);
}
