import type { AnyTypedArray, DType, IfFloat, Promote, Scalar } from '../../runtime/dtypes.js';
import { asIndices } from '../../runtime/arguments.js';
import { call } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Operand } from './elementwise.js';

/** Indices or counts: a tensor or typed array of any integer dtype, nested arrays of integers, or one integer. */
export type Integers = Tensor | AnyTypedArray | number | bigint | NestedArray<number | bigint>;

/** Arrays of values, nested to any depth. The arrays at each depth must have equal lengths. */
export type NestedArray<T> = readonly (T | NestedArray<T>)[];

/**
 * How many elements `pad` adds: one number for both ends of every axis, one `[before, after]` pair for every
 * axis, or a list with such a pair for each axis.
 */
export type PadWidths = number | readonly number[] | readonly (readonly number[])[];

/** Options of `pad`. */
export interface PadOptions {
  /**
   * What the new elements hold; by default `'constant'`. With two added after `1 2 3`:
   *
   * - `'constant'` adds `value`: `1 2 3 0 0`.
   * - `'edge'` repeats the outermost element: `1 2 3 3 3`.
   * - `'reflect'` mirrors, without the outermost element: `1 2 3 2 1`.
   * - `'symmetric'` mirrors, with the outermost element: `1 2 3 3 2`.
   * - `'wrap'` goes on from the other end: `1 2 3 1 2`.
   */
  mode?: 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';
  /**
   * The value that `'constant'` mode pads with; by default 0. An integer dtype throws on a fraction or a
   * value outside its range.
   */
  value?: Scalar;
}

/** Options of `put` and `putAlongAxis`. */
export interface PutOptions {
  /**
   * Combines each value with the element that is already there, instead of replacing it. If an index is
   * repeated, all its values count.
   */
  reduce?: 'add' | 'mul' | 'min' | 'max';
}

/** Picking, placing and repeating elements. Negative indices count from the end; one out of range is an error. */
export class RearrangeMethods<D extends DType> {
  /**
   * Returns a copy of the slices at `indices` along `axis`; with axis 0, these are rows. In the result's
   * shape, the shape of `indices` replaces that axis. Without an axis, it picks single elements, counted row
   * by row. Negative indices count from the end. A quantized tensor stays quantized.
   *
   * @example
   * tensor([[1, 2], [3, 4], [5, 6]]).take([2, 0], 0).toArray(); // => [[5, 6], [1, 2]]
   */
  take(indices: Integers, axis?: number | null): Tensor<D> {
    return call('take', this, asIndices(indices), axis);
  }

  /**
   * Picks elements along `axis` (by default the last), with separate indices for each row, such as `argsort`
   * returns. `indices` must have as many axes as this tensor. On the other axes the two broadcast: a length
   * of 1 is repeated to match. An axis of `null` treats the tensor as one flat list.
   *
   * @example
   * tensor([[1, 2, 3], [4, 5, 6]]).takeAlongAxis([[2], [0]]).toArray(); // => [[3], [4]]
   */
  takeAlongAxis(indices: Integers, axis?: number | null): Tensor<D> {
    return call('takeAlongAxis', this, asIndices(indices), axis);
  }

  /**
   * Writes `values` in place along `axis` (by default the last), with separate indices for each row, and
   * returns this tensor. It writes where `takeAlongAxis` reads. If an index is repeated, the last value wins.
   *
   * `values` is a single value, an array, or a tensor of the same dtype, and is repeated (broadcast) to fit.
   * In PyTorch it is `scatter_` and `scatter_reduce_`.
   *
   * @example
   * zeros([2, 3]).putAlongAxis([[2], [0]], 9).toArray(); // => [[0, 0, 9], [9, 0, 0]]
   */
  putAlongAxis(indices: Integers, values: Operand, axis?: number, options?: PutOptions): this {
    call('putAlongAxis', this, asIndices(indices), values, axis, options);
    return this;
  }

  /**
   * Writes `values` in place into the slices at `indices` along `axis`, and returns this tensor. It writes
   * where `take` reads. Only a tensor with one axis may leave `axis` out. If an index is repeated, the last
   * value wins.
   *
   * `values` is a single value, an array, or a tensor of the same dtype, and is repeated (broadcast) to fit.
   * In PyTorch it is `index_copy_` and `index_add_`.
   *
   * @example
   * zeros([3]).put([0, 2], [7, 8]).toArray(); // => [7, 0, 8]
   * zeros([2]).put([0, 0, 1], [1, 2, 5], 0, { reduce: 'add' }).toArray(); // => [3, 5]
   */
  put(indices: Integers, values: Operand, axis?: number, options?: PutOptions): this {
    call('put', this, asIndices(indices), values, axis, options);
    return this;
  }

  /**
   * Filters the tensor: returns a copy of the slices along `axis` for which `mask` is true or non-zero. The
   * mask has one axis; if it is too short, the remaining slices are dropped, as in NumPy. Without an axis it
   * filters single elements, row by row, and the mask may also have this tensor's shape.
   *
   * @example
   * tensor([[1, 2], [3, 4]]).compress([false, true], 0).toArray(); // => [[3, 4]]
   * @example
   * boxes.compress(scores.gt(0.5), 0);
   */
  compress(mask: Tensor | AnyTypedArray | NestedArray<Scalar>, axis?: number | null): Tensor<D> {
    return call('compress', this, mask, axis);
  }

  /**
   * Returns the index of each element that is true or non-zero, found row by row. The result has shape
   * `[count, ndim]`. In NumPy it is `argwhere`.
   *
   * @example
   * tensor([[0, 7], [8, 0]]).nonzero().toArray(); // => [[0, 1], [1, 0]]
   */
  nonzero(): Tensor<'int32'> {
    return call('nonzero', this);
  }

  /**
   * Returns a copy with elements added at both ends of each axis: zeros by default. `widths` says how many. A
   * list of `[before, after]` pairs starts with the outermost axis, as in NumPy.
   *
   * @example
   * tensor([1, 2, 3]).pad([1, 2]).toArray(); // => [0, 1, 2, 3, 0, 0]
   * tensor([[1, 2, 3]]).pad([[0, 0], [0, 2]], { mode: 'reflect' }).toArray(); // => [[1, 2, 3, 2, 1]]
   */
  pad(widths: PadWidths, options?: PadOptions): Tensor<D> {
    return call('pad', this, widths, options);
  }

  /**
   * Returns the whole tensor repeated `reps` times along each axis. If `reps` and the shape differ in length,
   * the shorter one gets ones in front, so a single number repeats the last axis.
   *
   * @example
   * tensor([1, 2]).tile(2).toArray(); // => [1, 2, 1, 2]
   */
  tile(reps: number | readonly number[]): Tensor<D> {
    return call('tile', this, reps);
  }

  /**
   * Returns a copy in which each slice along `axis` appears several times in a row. `counts` is one count for
   * all, or one for each slice. Without an axis it repeats single elements, and the result is flat.
   *
   * @example
   * tensor([1, 2]).repeat(2).toArray(); // => [1, 1, 2, 2]
   */
  repeat(counts: Integers, axis?: number | null): Tensor<D> {
    return call('repeat', this, counts, axis);
  }
}

type Meet<A extends DType, B extends DType> = IfFloat<
  A | B,
  Promote<A, B>,
  A extends B ? (B extends A ? A : Promote<A, B>) : Promote<A, B>
>;

/** The dtype that `concat` and `stack` return: the common dtype of all tensors in the list. */
export type JoinedDType<List extends readonly Tensor[]> = List extends readonly [unknown]
  ? List[number]['dtype']
  : List extends readonly [infer First extends Tensor, ...infer Rest extends readonly [Tensor, ...Tensor[]]]
    ? Meet<First['dtype'], JoinedDType<Rest>>
    : Meet<List[number]['dtype'], List[number]['dtype']>;

/**
 * Joins tensors end to end along an existing axis, by default axis 0. An axis of `null` flattens each tensor
 * first. Different dtypes are converted to a common one. Quantized tensors must have equal scales and zero
 * points, unless those run along the joined axis.
 *
 * @example
 * concat([tensor([1, 2]), tensor([3])]).toArray(); // => [1, 2, 3]
 */
export function concat<const List extends readonly Tensor[]>(
  list: List,
  axis?: number | null,
): Tensor<JoinedDType<List>> {
  return call('concat', list, axis);
}

/**
 * Joins tensors of the same shape along a new axis, by default the first. Different dtypes are converted to a
 * common one. Quantized tensors must have equal scales and zero points.
 *
 * @example
 * stack([tensor([1, 2]), tensor([3, 4])]).toArray(); // => [[1, 2], [3, 4]]
 */
export function stack<const List extends readonly Tensor[]>(
  list: List,
  axis?: number,
): Tensor<JoinedDType<List>> {
  return call('stack', list, axis);
}
