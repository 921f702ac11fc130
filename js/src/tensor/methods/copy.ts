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

/** How a float becomes an integer. */
export type Rounding = 'trunc' | 'floor' | 'halfEven' | 'halfAway';

/** Options of `astype`. */
export interface CastOptions {
  /** From float to integer; `'trunc'` by default. A float result always rounds to nearest, ties to even. */
  rounding?: Rounding;
  /**
   * By default, float to integer saturates, integer to integer wraps, and a float result overflows to infinity (or
   * NaN, if the dtype has none). For a float result, `'saturate'` gives the largest finite value instead.
   */
  overflow?: 'saturate' | 'wrap';
}

/** Copies, casts and writes. */
export class CopyMethods<D extends DType> {
  /** A row-major copy. */
  clone(): Tensor<D> {
    return call('clone', this);
  }

  /** A new handle on the same storage if that lies in `format`, by default row-major, else on a copy that does. */
  contiguous(format?: MemoryFormat): Tensor<D> {
    return call('contiguous', this, format);
  }

  /** A row-major copy in another dtype, rounded once. NaN becomes 0 in an integer, and non-zero is true. */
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
    if (isTypedArray(destination)) return fillArray(self(this), destination);
    const write = (source: Tensor): void => {
      call('copyTo', source, destination);
    };
    if (holdsStrings('copyTo', self(this))) writeStrings('copyTo', destination as Tensor, this, write);
    else write(self(this));
  }

  /**
   * Writes a scalar, nested arrays of numbers, or a tensor of the same dtype, broadcast, over every element. Returns this handle.
   *
   * @example
   * t.index(':2', ':2').assign(1);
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
   * Writes values of any numeric type, given in row-major order, and returns this handle. An integer dtype truncates
   * and saturates them. Without `shape`, the values have their own, except that one flat row fills a tensor of any
   * other rank. Only a `resizable` tensor takes another shape.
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
   * Changes the shape of this handle alone, and returns it. Up to its first element count it keeps the storage; a
   * region or strided view keeps its strides too, and each extent may go up to its first. Past that, a `resizable`
   * tensor gets new, zeroed storage, and any other throws.
   */
  setShape(shape: readonly number[]): this {
    changeInPlace('setShape', self(this), call('setShape', this, shape));
    return this;
  }
}
