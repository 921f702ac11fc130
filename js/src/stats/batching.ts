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
  /** With `'xy'`, the default, the first entry runs along the columns. With `'ij'`, PyTorch's, entry k runs along axis k. */
  indexing?: 'xy' | 'ij' | undefined;
}

/** Options of {@link padSequences}. */
export interface PadSequencesOptions<D extends DType> {
  /** What fills the gaps; 0 by default. */
  value?: Scalar | undefined;
  /** Where the padding goes: `'right'` by default, and `'left'` for a model that generates. */
  side?: 'left' | 'right' | undefined;
  /** The length of the result; by default that of the longest sequence. A longer sequence is an error. */
  length?: number | undefined;
  /** By default that in which the tensors meet, or for plain arrays the one that `tensor` gives them. */
  dtype?: D | undefined;
}

/** The result of {@link padSequences}. Disposing it disposes both tensors. */
export interface PaddedBatch<D extends DType = DType> extends Freeable {
  /** `[sequences, length, ...]`. */
  readonly values: Tensor<D>;
  /** `[sequences, length]`: false where the values are padding. */
  readonly mask: Tensor<'bool'>;
}

/** The dtype of tensors and typed arrays together, or else of plain values. */
type DTypeOfEntries<S> = [OwnDType<S>] extends [never] ? DTypeOfValues<S> : Promote<OwnDType<S>, OwnDType<S>>;

/** With a new last axis of `classes`, which is 1 at each index and 0 elsewhere. A negative index is an error. */
export function oneHot<D extends ComputeDType = 'float32'>(
  indices: Integers,
  classes: number,
  options?: OneHotOptions<D>,
): Tensor<NoInfer<D>> {
  return call('oneHot', indices, classes, options);
}

/**
 * The coordinates of a grid: each entry of rank 1, repeated along the axes of the others. Each keeps its dtype.
 *
 * @example
 * const [x, y] = meshgrid([arange(width), arange(height)]); // both [height, width]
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
 * One batch from sequences of different lengths, and a mask of what is not padding. They may have further axes, which
 * must be equal.
 *
 * @example
 * const { values, mask } = padSequences([[101, 7592, 102], [101, 102]], { dtype: 'int64' });
 */
export function padSequences<S extends Numbers | NestedArray<bigint>, D extends DType = DTypeOfEntries<S>>(
  list: readonly S[],
  options?: PadSequencesOptions<D>,
): PaddedBatch<NoInfer<D>> {
  return disposable(call<Omit<PaddedBatch<D>, keyof Freeable>>('padSequences', list, options));
}
