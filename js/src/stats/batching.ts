import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { ComputeDType, DType, Promote, Scalar } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { DTypeOfValues } from '../tensor/create.js';
import type { Integers, NestedArray } from '../tensor/methods/rearrange.js';
import type { Numbers, OwnDType } from '../tensor/numbers.js';

/** Options of {@link oneHot}. */
export interface OneHotOptions<D extends ComputeDType> {
  /** The type of the elements; float32 by default. */
  dtype?: D | undefined;
}

/** Options of {@link meshgrid}. */
export interface MeshgridOptions {
  /**
   * Which axis each list runs along. With `'xy'` (the default), the first list runs across the columns and
   * the second down the rows. With `'ij'`, as in PyTorch, list `k` runs along axis `k`.
   */
  indexing?: 'xy' | 'ij' | undefined;
}

/** Options of {@link padSequences}. */
export interface PadSequencesOptions<D extends DType> {
  /** The value to pad shorter sequences with. By default 0. */
  value?: Scalar | undefined;
  /**
   * Which end of a sequence gets the padding. By default `'right'`; use `'left'` for a model that generates
   * text.
   */
  side?: 'left' | 'right' | undefined;
  /** The length to pad to; by default that of the longest sequence. A longer sequence throws. */
  length?: number | undefined;
  /**
   * The type of the result's elements. By default the common dtype of the sequences; plain numbers give
   * float32, and bigints int64.
   */
  dtype?: D | undefined;
}

/** The result of {@link padSequences}. Its `dispose()` frees both tensors. */
export interface PaddedBatch<D extends DType = DType> extends Freeable {
  /** The padded sequences, one in each row: shape `[sequences, length, ...]`. */
  readonly values: Tensor<D>;
  /** True for real values and false for padding, with shape `[sequences, length]`. */
  readonly mask: Tensor<'bool'>;
}

/** The dtype of tensors and typed arrays together, or else of plain values. */
type DTypeOfEntries<S> = [OwnDType<S>] extends [never] ? DTypeOfValues<S> : Promote<OwnDType<S>, OwnDType<S>>;

/**
 * Turns each class index into a row of length `classes`, with 1 at that index and 0 elsewhere. The rows lie
 * along a new last axis. A negative index throws.
 *
 * @example
 * oneHot([2, 0], 3).toArray(); // => [[0, 0, 1], [1, 0, 0]]
 */
export function oneHot<D extends ComputeDType = 'float32'>(
  indices: Integers,
  classes: number,
  options?: OneHotOptions<D>,
): Tensor<NoInfer<D>> {
  return call('oneHot', indices, classes, options);
}

/**
 * Returns the coordinates of every point of a grid, from a flat list of positions for each axis. Each list
 * gives one tensor of the grid's shape, in the list's own dtype. Disposing the array disposes them all.
 *
 * @example
 * const [x, y] = meshgrid([arange(3), arange(2)]);
 * x.toArray(); // => [[0, 1, 2], [0, 1, 2]]
 * y.toArray(); // => [[0, 0, 0], [1, 1, 1]]
 */
export function meshgrid<const List extends readonly Numbers[]>(
  list: List,
  options?: MeshgridOptions,
): { -readonly [K in keyof List]: Tensor<DTypeOfEntries<List[K]>> } & Freeable {
  return disposable(
    call<{ -readonly [K in keyof List]: Tensor<DTypeOfEntries<List[K]>> }>('meshgrid', list, options),
  );
}

/**
 * Pads sequences of different lengths, such as token ids, to one length. It returns them as one tensor, with
 * a mask that is false for the padding. The sequences may have more axes, whose lengths must be equal.
 *
 * @example
 * const { values, mask } = padSequences([[7, 8], [9]], { dtype: 'int64' });
 * values.toArray(); // => [[7n, 8n], [9n, 0n]]
 * mask.toArray(); // => [[true, true], [true, false]]
 */
export function padSequences<S extends Numbers | NestedArray<bigint>, D extends DType = DTypeOfEntries<S>>(
  list: readonly S[],
  options?: PadSequencesOptions<D>,
): PaddedBatch<NoInfer<D>> {
  return disposable(call<Omit<PaddedBatch<D>, keyof Freeable>>('padSequences', list, options));
}
