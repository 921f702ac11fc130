import type { DType, Nested, Scalar, TypedArrayOf, ValueOf } from '../../runtime/dtypes.js';
import { shown, TensorError } from '../../runtime/errors.js';
import { checkNestable, nest } from '../nested.js';
import { call, callAs } from '../../runtime/call.js';
import { heapArray } from '../../runtime/heap-arrays.js';
import { Layout, shapeOf } from '../../runtime/info-slots.js';
import { peek } from '../../runtime/shortcuts.js';
import { holdsStrings, writeStrings } from '../strings.js';
import { internals, type Tensor } from '../../runtime/handle.js';
import { self } from './self.js';

/** Values in arrays that are nested `Rank` deep. */
export type NestedTo<T, Rank extends number> = number extends Rank
  ? Nested<T>
  : [T, T[], T[][], T[][][], T[][][][], T[][][][][], T[][][][][][], T[][][][][][][], T[][][][][][][][]][Rank];

/** @internal */
export function nestedValues(op: string, t: Tensor): unknown {
  checkNestable(op, shapeOf(internals.layout(t, op)));
  if (holdsStrings(op, t)) return nest(callAs<string[]>(op, 'toTexts', t), t.shape);
  const values = callAs<ArrayLike<unknown>>(op, 'toValues', t);
  return nest(values, t.shape, t.dtype === 'bool');
}

/** Reading and writing elements from JavaScript. */
export class ReadMethods<D extends DType> {
  /**
   * A live typed array over the elements, the same object each time. It throws unless the tensor is row-major.
   *
   * The array stays valid when the heap grows, and keeps the storage alive and pinned until it is collected or the
   * storage's last tensor is disposed. To keep a result or hand it to another API, use `toTypedArray()`.
   */
  get data(): TypedArrayOf<D> {
    const t = self(this);
    const memo = internals.memo(t, 'data');
    if (!memo.data) {
      const { byteOffset, byteLength } = callAs<{ byteOffset: number; byteLength: number }>(
        'data',
        'dataRange',
        new Layout(internals.layout(t, 'data')),
      );
      memo.data = heapArray(
        'data',
        { cell: internals.cell(t, 'data'), dtype: t.dtype },
        byteOffset,
        byteLength,
      );
    }
    return memo.data as TypedArrayOf<D>;
  }

  /** As `data`, but over the whole storage and for any view: elements lie by `info.byteOffset` and `byteStrides`. */
  get rawData(): TypedArrayOf<D> {
    const t = self(this);
    if (holdsStrings('rawData', t)) {
      throw new TensorError('dtype', 'rawData: strings have no typed array; use toArray() or toByteArrays()');
    }
    const cell = internals.cell(t, 'rawData');
    const memo = internals.memo(t, 'rawData');
    memo.rawData ??= heapArray('rawData', { cell, dtype: t.dtype }, 0, cell.byteLength);
    return memo.rawData as TypedArrayOf<D>;
  }

  /** An ordinary, transferable copy of the elements in row-major order. With `dtype`, converted as by `astype`. */
  toTypedArray<E extends DType = D>(this: Tensor, dtype?: E): TypedArrayOf<NoInfer<E>, ArrayBuffer> {
    return call('toTypedArray', this, dtype);
  }

  /** The values of a tensor that must have this rank, as nested arrays. They are typed by it: `toArray(2)` gives `number[][]`. */
  toArray<Rank extends number>(this: Tensor, rank: Rank): NestedTo<ValueOf<D>, Rank>;
  /** The values as nested arrays, or for rank 0 the value itself. A string that is not UTF-8 is refused. */
  toArray(this: Tensor): Nested<ValueOf<D>>;
  toArray(this: Tensor, rank?: unknown): unknown {
    const shape = shapeOf(internals.layout(this, 'toArray'));
    if (rank !== undefined && rank !== shape.length) {
      throw new TensorError(
        typeof rank === 'number' ? 'shape' : 'invalid-argument',
        `toArray: the rank of shape [${shape.join(', ')}] is ${shape.length}, not ${shown(rank)}`,
      );
    }
    return nestedValues('toArray', this);
  }

  /** A copy of the bytes of each string, in one list in row-major order. */
  toByteArrays(this: Tensor): Uint8Array<ArrayBuffer>[] {
    checkNestable('toByteArrays', shapeOf(internals.layout(this, 'toByteArrays')));
    const { lengths, bytes } = call<{ lengths: number[]; bytes: Uint8Array }>('toByteArrays', this);
    let end = 0;
    return lengths.map((length) => bytes.slice(end, (end += length)));
  }

  /** The value of a tensor that has one element. */
  item(this: Tensor): ValueOf<D> {
    return call('item', this);
  }

  /** The value at an index with one entry for each axis. Negative entries count from the end. */
  get(this: Tensor, index: number | readonly number[]): ValueOf<D> {
    return (peek(this, index) ?? call('get', this, index)) as ValueOf<D>;
  }

  /** Writes one element. An integer dtype refuses a value that it does not hold; a float dtype rounds it. */
  set(this: Tensor, index: number | readonly number[], value: Scalar | string | Uint8Array): void {
    if (holdsStrings('set', this)) {
      writeStrings('set', this, value, (text) => {
        call('set', this, index, text);
      });
    } else {
      call('set', this, index, value);
    }
  }

  /** The value at a row-major position from 0 to `size - 1`. With `dtype`, converted as by `astype`. */
  getFlat<E extends DType = D>(this: Tensor, position: number, dtype?: E): ValueOf<NoInfer<E>> {
    return call('getFlat', this, position, dtype);
  }
}
