import type { AnyTypedArray, DType, IfFloat, Promote, Scalar } from '../../runtime/dtypes.js';
import { asIndices } from '../../runtime/arguments.js';
import { call } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Operand } from './elementwise.js';

/** Indices or counts: a tensor or typed array of any integer dtype, nested arrays of integers, or one integer. */
export type Integers = Tensor | AnyTypedArray | number | bigint | NestedArray<number | bigint>;

/** An array of values, or of such arrays, all of one shape. */
export type NestedArray<T> = readonly (T | NestedArray<T>)[];

/** One width for every side, `[before, after]` for every axis, or such a pair for each axis. */
export type PadWidths = number | readonly number[] | readonly (readonly number[])[];

/** Options of `pad`. */
export interface PadOptions {
  /**
   * `'constant'` by default. `'edge'` repeats the outermost element, `'reflect'` mirrors about it, `'symmetric'` mirrors
   * it too, and `'wrap'` goes on from the other end.
   */
  mode?: 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';
  /** What `'constant'` pads with; zero by default. An integer dtype refuses a value that it does not hold. */
  value?: Scalar;
}

/** Options of `put` and `putAlongAxis`. */
export interface PutOptions {
  /** Combines each value with the element that is there, in place of replacing it. Every repeated index then counts. */
  reduce?: 'add' | 'mul' | 'min' | 'max';
}

/** Picking, placing and repeating elements. Negative indices count from the end; one out of range is an error. */
export class RearrangeMethods<D extends DType> {
  /**
   * The slices at `indices` on `axis`, whose place the axes of `indices` take. Without an axis, the tensor is read
   * flat. The quantization is kept.
   *
   * @example
   * embeddings.take(tokenIds, 0);
   */
  take(indices: Integers, axis?: number | null): Tensor<D> {
    return call('take', this, asIndices(indices), axis);
  }

  /**
   * Picks from each line along `axis`, by default the last, with its own indices, such as `argsort` gives. `indices`
   * has this tensor's rank, and broadcasts with it on the other axes. An axis of `null` flattens.
   */
  takeAlongAxis(indices: Integers, axis?: number | null): Tensor<D> {
    return call('takeAlongAxis', this, asIndices(indices), axis);
  }

  /**
   * Writes a scalar, an array, or a tensor of the same dtype, broadcast, where `takeAlongAxis` would read: PyTorch's
   * `scatter_` and `scatter_reduce_`. Repeated indices are taken in order, so the last wins. Returns this handle.
   */
  putAlongAxis(indices: Integers, values: Operand, axis?: number, options?: PutOptions): this {
    call('putAlongAxis', this, asIndices(indices), values, axis, options);
    return this;
  }

  /**
   * Writes values, as `putAlongAxis` does, where `take` would read on `axis`: PyTorch's `index_copy_` and `index_add_`.
   * Only a tensor of rank 1 may leave the axis out. Returns this handle.
   *
   * @example
   * totals.put(clusterOfRow, rows, 0, { reduce: 'add' });
   */
  put(indices: Integers, values: Operand, axis?: number, options?: PutOptions): this {
    call('put', this, asIndices(indices), values, axis, options);
    return this;
  }

  /**
   * The slices on `axis` at which a mask of rank 1 is true or non-zero. As in NumPy, a short mask leaves out the
   * rest. Without an axis the tensor is read flat, and the mask may also have its shape.
   *
   * @example
   * boxes.compress(scores.gt(0.5), 0);
   */
  compress(mask: Tensor | AnyTypedArray | NestedArray<Scalar>, axis?: number | null): Tensor<D> {
    return call('compress', this, mask, axis);
  }

  /** The index of each element that is not zero, in row-major order, as `[n, ndim]`: NumPy's `argwhere`. */
  nonzero(): Tensor<'int32'> {
    return call('nonzero', this);
  }

  /**
   * A copy with a border. The widths go outermost axis first, as in NumPy.
   *
   * @example
   * image.pad([[1, 1], [2, 2], [0, 0]], { mode: 'reflect' });
   */
  pad(widths: PadWidths, options?: PadOptions): Tensor<D> {
    return call('pad', this, widths, options);
  }

  /** The whole tensor, `reps` times along each axis. The shorter of `reps` and the shape gets leading ones. */
  tile(reps: number | readonly number[]): Tensor<D> {
    return call('tile', this, reps);
  }

  /**
   * Each slice on `axis` several times in a row, by one count or by a count for each. Without an axis, the tensor is
   * read flat.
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

/** The dtype in which the tensors of a list meet. */
export type JoinedDType<List extends readonly Tensor[]> = List extends readonly [unknown]
  ? List[number]['dtype']
  : List extends readonly [infer First extends Tensor, ...infer Rest extends readonly [Tensor, ...Tensor[]]]
    ? Meet<First['dtype'], JoinedDType<Rest>>
    : Meet<List[number]['dtype'], List[number]['dtype']>;

/**
 * Joins tensors along axis 0, or another, in their common dtype. Quantized tensors must have equal parameters, unless
 * those lie along that axis. An axis of `null` flattens each.
 */
export function concat<const List extends readonly Tensor[]>(
  list: List,
  axis?: number | null,
): Tensor<JoinedDType<List>> {
  return call('concat', list, axis);
}

/** Joins tensors of one shape along a new axis, by default the first. Otherwise as {@link concat}. */
export function stack<const List extends readonly Tensor[]>(
  list: List,
  axis?: number,
): Tensor<JoinedDType<List>> {
  return call('stack', list, axis);
}
