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

/** Values in arrays that are nested `Rank` deep: `NestedTo<number, 2>` is `number[][]`. */
export type NestedTo<T, Rank extends number> = number extends Rank
  ? Nested<T>
  : [T, T[], T[][], T[][][], T[][][][], T[][][][][], T[][][][][][], T[][][][][][][], T[][][][][][][][]][Rank];

/** @internal */
export function nestedValues(op: string, t: Tensor): unknown {
  const shape = shapeOf(internals.layout(t, op));
  checkNestable(op, shape);
  if (holdsStrings(op, t)) return nest(callAs<string[]>(op, 'toTexts', t), shape);
  const values = callAs<ArrayLike<unknown>>(op, 'toValues', t);
  return nest(values, shape, t.dtype === 'bool');
}

/** Reading and writing elements from JavaScript. */
export class ReadMethods<D extends DType> {
  /**
   * The elements as a typed array that shares the tensor's memory, so a write to one shows in both. It is the
   * same object each time. It throws unless the elements lie row by row without gaps; `contiguous()` makes
   * them so.
   *
   * The array stays valid when the WebAssembly heap grows. It keeps the memory alive and in place until the
   * array is garbage-collected, or the last tensor on that memory is disposed. To keep a result or pass it to
   * another API, use `toTypedArray()`.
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

  /**
   * The tensor's whole memory as a typed array, without a copy. Unlike `data`, it works for any view, and
   * includes gaps and padding: find the elements with `info.byteOffset` and `byteStrides`. Do not use it
   * after the last tensor on that memory is disposed.
   */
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

  /**
   * Returns a copy of the elements, row by row (the last axis changes fastest), in an ordinary typed array
   * that `postMessage` can transfer. With `dtype`, the values are converted as `astype` converts them.
   */
  toTypedArray<E extends DType = D>(this: Tensor, dtype?: E): TypedArrayOf<NoInfer<E>, ArrayBuffer> {
    return call('toTypedArray', this, dtype);
  }

  /**
   * Returns the values as nested arrays, and throws unless the tensor has `rank` axes. The rank sets the
   * TypeScript type: `toArray(2)` returns `number[][]`.
   */
  toArray<Rank extends number>(this: Tensor, rank: Rank): NestedTo<ValueOf<D>, Rank>;
  /**
   * Returns the values as nested arrays, or the value itself if the tensor has no axes. It throws on a string
   * that is not valid UTF-8.
   */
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

  /** Returns a copy of the bytes of each element of a string tensor, in one flat list, row by row. */
  toByteArrays(this: Tensor): Uint8Array<ArrayBuffer>[] {
    checkNestable('toByteArrays', shapeOf(internals.layout(this, 'toByteArrays')));
    const { lengths, bytes } = call<{ lengths: number[]; bytes: Uint8Array }>('toByteArrays', this);
    let end = 0;
    return lengths.map((length) => bytes.slice(end, (end += length)));
  }

  /**
   * Returns the only element as a plain JavaScript value. It throws unless the tensor has exactly one
   * element.
   */
  item(this: Tensor): ValueOf<D> {
    return call('item', this);
  }

  /**
   * Returns one element as a plain JavaScript value. `index` has an entry for each axis, and negative entries
   * count from the end.
   *
   * @example
   * tensor([[1, 2], [3, 4]]).get([1, 0]); // => 3
   */
  get(this: Tensor, index: number | readonly number[]): ValueOf<D> {
    return (peek(this, index) ?? call('get', this, index)) as ValueOf<D>;
  }

  /**
   * Writes one element in place. `index` has an entry for each axis. An integer dtype throws on a fraction or
   * a value outside its range, and a float dtype rounds the value.
   */
  set(this: Tensor, index: number | readonly number[], value: Scalar | string | Uint8Array): void {
    if (holdsStrings('set', this)) {
      writeStrings('set', this, value, (text) => {
        call('set', this, index, text);
      });
    } else {
      call('set', this, index, value);
    }
  }

  /**
   * Returns one element by its position from 0 to `size - 1`, counted row by row (the last axis changes
   * fastest). With `dtype`, the value is converted as `astype` converts it.
   */
  getFlat<E extends DType = D>(this: Tensor, position: number, dtype?: E): ValueOf<NoInfer<E>> {
    return call('getFlat', this, position, dtype);
  }
}
