import type { DType, Nested } from '../../runtime/dtypes.js';
import { TensorError } from '../../runtime/errors.js';
import { callAs } from '../../runtime/call.js';
import { internals, type Tensor } from '../../runtime/handle.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Quantization } from '../storage-options.js';
import { nestedValues } from './read.js';

/** What `JSON.stringify` writes for a tensor. */
export interface TensorJson<D extends DType = DType> {
  /** The type of the elements, such as `'float32'`. */
  dtype: D;
  /** The length of each axis, outermost first. */
  shape: readonly number[];
  /**
   * The values as nested arrays. Those that JSON cannot hold are written as strings: NaN, the infinities, and
   * integers beyond 2^53.
   */
  values: Nested<number | boolean | string>;
  /** The scale and zero point, if the tensor is quantized. */
  quantization?: Quantization;
}

/** A bigint becomes a number if that loses nothing. */
const narrowed = <T>(value: T): T | number =>
  typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;

function forJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(forJson);
  const plain = narrowed(value);
  const isLost = typeof plain === 'bigint' || (typeof plain === 'number' && !Number.isFinite(plain));
  return isLost ? String(plain) : plain;
}

function* rows(this: Tensor): IterableIterator<Tensor> {
  internals.cell(this, 'iterator');
  for (let i = 0; i < this.shape[0]; i++) yield callAs('iterator', 'index', this, [i]);
}

/** What JavaScript itself calls: in arithmetic, in `for…of` and in `JSON.stringify`. */
export class ConversionMethods<D extends DType> {
  /**
   * Lets a tensor with one element act as a number, as in `t.max() > 0.5` or `Number(mask.sum())`. Any other
   * tensor throws there. An integer beyond 2^53 stays a bigint. Note that `t + 1` and template strings use
   * the tensor's text instead.
   */
  [Symbol.toPrimitive](this: Tensor, hint: string): string | number | bigint {
    if (hint !== 'number') return this.toString();
    internals.cell(this, 'Number');
    if (this.size !== 1 || this.dtype === 'string') {
      throw new TensorError(
        this.size === 1 ? 'dtype' : 'shape',
        `Number: a tensor of ${this.dtype} [${this.shape.join(', ')}] is not one number; use a method such as gt() or ` +
          'mul(), and item() for the value of one element',
      );
    }
    if (this.quantization)
      throw new TensorError('dtype', 'Number: the tensor is quantized; use dequantize() for its real values');
    const value = callAs<number | bigint | boolean>('Number', 'item', this);
    return typeof value === 'boolean' ? Number(value) : narrowed(value);
  }

  /**
   * Iterates over axis 0, as in `const [u, v] = t` or `for (const row of t)`. Each item is a view (no copy)
   * that can be disposed on its own. A tensor is not iterable if it has no axes, has a packed dtype such as
   * int4, or is disposed.
   */
  get [Symbol.iterator](): () => IterableIterator<Tensor<D>> {
    // An error would break whatever walks down all iterables, as Jest's toEqual does.
    const hasRows = internals.isTensor(this) && !this.isDisposed && this.ndim > 0 && this.itemSize >= 1;
    return (hasRows ? rows : undefined) as () => IterableIterator<Tensor<D>>;
  }

  /**
   * Returns the dtype, the shape and the values for `JSON.stringify`. If `toArray` would throw, as for a
   * disposed or huge tensor, it returns the tensor's text instead, so an object that holds the tensor can
   * still be written.
   */
  toJSON(this: Tensor, key?: string): TensorJson<D> | string {
    // JSON.stringify passes the key under which it found the tensor.
    if (typeof key !== 'string') refuseSurplus('toJSON', key);
    try {
      const values = forJson(nestedValues('toJSON', this));
      const { dtype, shape, quantization } = this;
      return { dtype, shape, values, ...(quantization && { quantization }) } as TensorJson<D>;
    } catch (error) {
      if (!(error instanceof TensorError && internals.isTensor(this))) throw error;
      return this.toString();
    }
  }
}
