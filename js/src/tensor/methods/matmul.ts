import type { DType, IfFloat, Promote } from '../../runtime/dtypes.js';
import { callInto } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { CommonOf, OutOptions } from './elementwise.js';
import type { NestedArray } from './rearrange.js';

/** The dtype of a matrix product: that in which the two meet, except that two 8-bit integer dtypes give int32. */
export type MatmulOf<A extends DType, B extends DType> = IfFloat<
  A,
  Promote<A, B>,
  A extends 'int8' | 'uint8' ? (B extends 'int8' | 'uint8' ? 'int32' : Promote<A, B>) : Promote<A, B>
>;

/** The matrix product. */
export class MatmulMethods<D extends DType> {
  /**
   * The matrix product, as NumPy's `@`: the last two axes are the matrices, and the others broadcast. A tensor of
   * rank 1 is a row on the left and a column on the right, and the result lacks that axis.
   *
   * Views, transposed ones too, are read in place, and an operand of a narrower dtype is never widened as a whole.
   * float16 and bfloat16 are summed in float32. Two 8-bit integer operands give int32; integer sums wrap.
   *
   * @example
   * const scores = embeddings.matmul(query); // [n, d] times [d] gives [n]
   * const pairs = embeddings.matmul(embeddings.T);
   */
  matmul<E extends DType>(x: Tensor<E>, options?: OutOptions): Tensor<MatmulOf<D, E>>;
  /** The same with nested arrays, which take this tensor's dtype. */
  matmul(x: NestedArray<number>, options?: OutOptions): Tensor<MatmulOf<D, CommonOf<D, number>>>;
  matmul(x: Tensor | NestedArray<number>, options?: OutOptions): Tensor {
    return callInto('matmul', 'matmul', this, x, options);
  }
}
