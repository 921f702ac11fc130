import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { JoinedDType } from '../tensor/methods/rearrange.js';

/**
 * The dtype that `einsum` returns: the common dtype of the operands, except that two or more of 8-bit
 * integers give int32, as in `matmul`.
 */
export type EinsumOf<List extends readonly Tensor[]> = List extends readonly [unknown]
  ? List[number]['dtype']
  : List[number]['dtype'] extends 'int8' | 'uint8'
    ? 'int32'
    : JoinedDType<List>;

/**
 * Multiplies and sums tensors as an equation in Einstein notation describes: `'ij,jk->ik'` is a matrix
 * product. The equation names each operand's axes with letters, and the result's after `->`. A letter that
 * the result lacks is summed over.
 *
 * `...` stands for all other axes, and a letter repeated in one operand takes a diagonal. Without `->`, the
 * result has the letters that appear once, in alphabetical order. Operands are multiplied two at a time with
 * `matmul`, in the order that takes the fewest multiplications. The notation is that of NumPy's `einsum`.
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
