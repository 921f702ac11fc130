import type { DType, Nested } from '../../runtime/dtypes.js';
import { TensorError } from '../../runtime/errors.js';
import { callAs } from '../../runtime/call.js';
import { internals, type Tensor } from '../../runtime/handle.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Quantization } from '../storage-options.js';
import { nestedValues } from './read.js';

/** What `JSON.stringify` writes of a tensor. */
export interface TensorJson<D extends DType = DType> {
  /** The type of the elements. */
  dtype: D;
  /** The extents, outermost first. */
  shape: readonly number[];
  /** As `toArray()` gives them. What JSON cannot hold is a string: NaN, the infinities, and integers past 2^53. */
  values: Nested<number | boolean | string>;
  /** What the values stand for, if they are quantized. */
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
   * A tensor of one element stands for its number, as in `t.max() > 0.5` or `Number(mask.sum())`; any other is an error.
   * An integer past 2^53 stays a bigint. `+` with a second operand, and a template, take the tensor's text.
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
   * Gives a view for each position on axis 0, as in `const [u, v] = t`. Each is a handle of its own. A tensor that has no
   * such views, because it has rank 0, is packed or is disposed, is not iterable.
   */
  get [Symbol.iterator](): () => IterableIterator<Tensor<D>> {
    // An error would break whatever walks down all iterables, as Jest's toEqual does.
    const hasRows = internals.isTensor(this) && !this.isDisposed && this.ndim > 0 && this.itemSize >= 1;
    return (hasRows ? rows : undefined) as () => IterableIterator<Tensor<D>>;
  }

  /**
   * The dtype, the shape and the values. A tensor whose values `toArray` refuses, such as a disposed or a huge one, gives its text
   * instead, so that an object which holds it can still be written.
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
