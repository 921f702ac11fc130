import type { DType, IfFloat, Promote } from '../../runtime/dtypes.js';
import { callInto } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { CommonOf, OutOptions } from './elementwise.js';
import type { NestedArray } from './rearrange.js';

/**
 * The dtype that `matmul` returns: the common dtype of the two operands, except that two 8-bit integer dtypes
 * give int32.
 */
export type MatmulOf<A extends DType, B extends DType> = IfFloat<
  A,
  Promote<A, B>,
  A extends 'int8' | 'uint8' ? (B extends 'int8' | 'uint8' ? 'int32' : Promote<A, B>) : Promote<A, B>
>;

/** The matrix product. */
export class MatmulMethods<D extends DType> {
  /**
   * Returns the matrix product: `[m, k]` times `[k, n]` gives `[m, n]`. Axes before the last two hold a batch
   * of matrices, and broadcast: one that is missing or has length 1 is repeated to match. A tensor with one
   * axis counts as a row on the left and as a column on the right, and the result lacks that axis.
   *
   * Views, transposed ones too, are read without a copy, and an operand of a smaller dtype is never converted
   * as a whole. float16 and bfloat16 are summed in float32. Two 8-bit integer operands give int32, and
   * integer sums wrap around on overflow. In NumPy it is the `@` operator.
   *
   * @example
   * const scores = embeddings.matmul(query); // [n, d] times [d] gives [n]
   * const pairs = embeddings.matmul(embeddings.T);
   */
  matmul<E extends DType>(x: Tensor<E>, options?: OutOptions): Tensor<MatmulOf<D, E>>;
  /**
   * Returns the matrix product with nested arrays, which take this tensor's dtype: `[m, k]` times `[k, n]`
   * gives `[m, n]`.
   */
  matmul(x: NestedArray<number>, options?: OutOptions): Tensor<MatmulOf<D, CommonOf<D, number>>>;
  matmul(x: Tensor | NestedArray<number>, options?: OutOptions): Tensor {
    return callInto('matmul', 'matmul', this, x, options);
  }
}
