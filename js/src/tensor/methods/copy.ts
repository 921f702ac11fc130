import type { TensorValues } from '../create.js';
import type { AnyTypedArray, DType, Scalar } from '../../runtime/dtypes.js';
import type { MemoryFormat } from '../storage-options.js';
import { fillArray } from '../fill-array.js';
import { flatten } from '../nested.js';
import { call, tracing } from '../../runtime/call.js';
import { changeInPlace } from '../../runtime/in-place.js';
import { isTypedArray } from '../../runtime/typed-arrays.js';
import { holdsStrings, writeStrings } from '../strings.js';
import { internals, type Tensor } from '../../runtime/handle.js';
import type { NestedArray } from './rearrange.js';
import { self } from './self.js';

/**
 * How a float is rounded to an integer: `'trunc'` towards zero, `'floor'` down, and `'halfEven'` and
 * `'halfAway'` to the nearest. A half goes to the even integer with `'halfEven'` (2.5 gives 2), and away from
 * zero with `'halfAway'` (2.5 gives 3).
 */
export type Rounding = 'trunc' | 'floor' | 'halfEven' | 'halfAway';

/** Options of `astype`. */
export interface CastOptions {
  /**
   * How a float is rounded to an integer; by default `'trunc'`, towards zero. A float result always rounds to
   * the nearest value, with ties to even.
   */
  rounding?: Rounding;
  /**
   * What happens to a value outside the new dtype's range: `'saturate'` clamps it, and `'wrap'` wraps it
   * around, as a `Uint8Array` does.
   *
   * By default, float to integer clamps, and integer to integer wraps. A float result overflows to infinity
   * (or NaN, if the dtype has no infinity); `'saturate'` gives its largest finite value instead.
   */
  overflow?: 'saturate' | 'wrap';
}

/** Copies, casts and writes. */
export class CopyMethods<D extends DType> {
  /** Returns a copy with memory of its own, in which the elements lie row by row without gaps. */
  clone(): Tensor<D> {
    return call('clone', this);
  }

  /**
   * Returns a tensor whose elements lie in memory without gaps, in the order `format`: by default row by row.
   * It copies only if it must. Otherwise it returns a new tensor object that shares this one's memory.
   */
  contiguous(format?: MemoryFormat): Tensor<D> {
    return call('contiguous', this, format);
  }

  /**
   * Returns a copy converted to another dtype, stored row by row. Each value is rounded only once. To an
   * integer dtype, a float by default loses its fraction and is clamped to the range, and NaN becomes 0. To
   * bool, anything but zero is true.
   *
   * @example
   * tensor([1.9, -5, 300]).astype('uint8').toArray(); // => [1, 0, 255]
   */
  astype<E extends DType>(dtype: E, options?: CastOptions): Tensor<E> {
    const traced = tracing.current?.record('astype', 'astype', [this, dtype, options]);
    return (traced as Tensor<E> | undefined) ?? call('astype', this, dtype, options);
  }

  /**
   * Copies the elements into memory that you already have, so that a loop need not allocate. The destination is a
   * tensor of the same dtype and shape, which may overlap this one, or a typed array of the same class and length as
   * `toTypedArray()` returns.
   *
   * @example
   * const input = new Float32Array(4); // such as the `data` of a runtime's tensor
   * tensor([[1, 2], [3, 4]]).copyTo(input);
   */
  copyTo(destination: Tensor | AnyTypedArray | Uint8ClampedArray): void {
    if (!internals.isTensor(destination)) return fillArray(self(this), destination);
    const write = (source: Tensor): void => {
      call('copyTo', source, destination);
    };
    if (holdsStrings('copyTo', self(this))) writeStrings('copyTo', destination, this, write);
    else write(self(this));
  }

  /**
   * Overwrites every element in place, and returns this tensor. `source` is a single value, nested arrays of
   * numbers, or a tensor of the same dtype. It is broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   *
   * @example
   * const t = zeros([2, 2]);
   * t.index(0).assign(1);
   * t.toArray(); // => [[1, 1], [0, 0]]
   */
  assign(source: Tensor | Scalar | NestedArray<number> | string | Uint8Array): this {
    const write = (values: unknown): void => {
      call('assign', this, values);
    };
    if (holdsStrings('assign', self(this))) writeStrings('assign', self(this), source, write);
    else write(source);
    return this;
  }

  /**
   * Overwrites the elements in place with values of any numeric type, given row by row, and returns this
   * tensor. An integer dtype drops fractions and clamps to its range.
   *
   * `shape` is the shape of the values. By default it follows their nesting, but a flat list can fill a
   * tensor with several axes, or none, in the shape that it has. Only a `resizable` tensor accepts a shape
   * other than its own.
   *
   * @example
   * zeros([2, 2], { dtype: 'uint8' }).load([1.9, 2, 3, 300]).toArray(); // => [[1, 2], [3, 255]]
   */
  load(values: TensorValues | Tensor, shape?: readonly number[]): this {
    const t = self(this);
    const write = (...source: unknown[]): void => {
      changeInPlace('load', t, call('load', t, shape, ...source));
    };
    if (holdsStrings('load', t)) {
      writeStrings('load', t, values, write);
    } else if (isTypedArray(values) || internals.isTensor(values)) {
      write(values);
    } else {
      const flat = flatten('load', values);
      write(flat.values, flat.shape, flat.dtype);
    }
    return this;
  }

  /**
   * Changes this tensor's shape in place, and returns it. Unlike `reshape`, it can change the number of
   * elements. Other views of the same memory are not affected.
   *
   * The tensor keeps its memory for any shape with at most its original number of elements. A region, or
   * another view with gaps, also keeps its strides, and no axis of it can grow past its original length.
   * Beyond these limits, a `resizable` tensor gets new memory filled with zeros, and any other throws.
   *
   * @example
   * tensor([1, 2, 3, 4, 5, 6]).setShape([2, 2]).toArray(); // => [[1, 2], [3, 4]]
   */
  setShape(shape: readonly number[]): this {
    changeInPlace('setShape', self(this), call('setShape', this, shape));
    return this;
  }
}
