import type { DType } from '../../runtime/dtypes.js';
import { shown, TensorError } from '../../runtime/errors.js';
import { infoFrom, type TensorInfo } from '../info.js';
import type { MemoryFormat, Quantization } from '../storage-options.js';
import { call, callAs } from '../../runtime/call.js';
import { Layout, type LayoutSlots, shapeOf, stridesOf } from '../../runtime/info-slots.js';
import { dtypeId, dtypeRow } from '../../runtime/typed-arrays.js';
import { internals, type Tensor } from '../../runtime/handle.js';
import { textForm } from '../text-form.js';
import { self } from './self.js';

/** The layout alone, with which a call leaves the storage wherever it is. */
const layoutOf = (family: object, op: string): Layout => new Layout(internals.layout(self(family), op));

const sizeOf = (slots: LayoutSlots): number => shapeOf(slots).reduce((count, extent) => count * extent, 1);
const itemSizeOf = (slots: LayoutSlots): number => dtypeRow(slots[0]).bits / 8;

function hasDType(op: string, family: object, dtype: DType): boolean {
  const [own] = internals.layout(self(family), op);
  const wanted = dtypeId(dtype);
  if (wanted < 0)
    throw new TensorError('dtype', `${op}: unknown dtype ${shown(dtype)}; pass a name such as 'float32'`);
  return own === wanted;
}

/** What a tensor is: its dtype, shape and strides. */
export class InspectMethods<D extends DType> {
  /** The type of the elements, such as `'float32'`. */
  get dtype(): D {
    return dtypeRow(internals.layout(self(this), 'dtype')[0]).name as D;
  }

  /**
   * The length of each axis, outermost first: `[2, 3]` is two rows of three. It does not depend on the order
   * in memory.
   */
  get shape(): readonly number[] {
    return (internals.memo(self(this), 'shape').shape ??= Object.freeze(
      shapeOf(internals.layout(self(this), 'shape')),
    ));
  }

  /** The number of axes, also called the rank: 0 for a single value, 1 for a list, 2 for a matrix. */
  get ndim(): number {
    return internals.layout(self(this), 'ndim')[1];
  }

  /** The number of elements. */
  get size(): number {
    return sizeOf(internals.layout(self(this), 'size'));
  }

  /** The size of one element, in bytes. It is a fraction for packed dtypes, such as 0.5 for int4. */
  get itemSize(): number {
    return itemSizeOf(internals.layout(self(this), 'itemSize'));
  }

  /** The size of all elements together, in bytes, not counting any gaps or padding between them. */
  get byteSize(): number {
    const slots = internals.layout(self(this), 'byteSize');
    return Math.ceil(itemSizeOf(slots) * sizeOf(slots));
  }

  /**
   * For each axis, how many elements apart two neighbours lie in memory. A new tensor of shape `[2, 3]` has
   * `[3, 1]`.
   */
  get strides(): readonly number[] {
    return stridesOf(internals.layout(self(this), 'strides'));
  }

  /** For each axis, how many bytes apart two neighbouring elements lie in memory. */
  get byteStrides(): readonly number[] {
    const slots = internals.layout(self(this), 'byteStrides');
    return stridesOf(slots).map((stride) => stride * itemSizeOf(slots));
  }

  /**
   * The order of the axes in memory, or `'strided'` if the elements have gaps between them or follow no named
   * order.
   */
  get memoryFormat(): MemoryFormat | 'strided' {
    return call('memoryFormat', layoutOf(this, 'memoryFormat'));
  }

  /**
   * The scale and zero point, if the tensor is quantized: a stored value `q` stands for the real number
   * `(q - zeroPoint) * scale`.
   */
  get quantization(): Quantization | undefined {
    return call('quantization', layoutOf(this, 'quantization'));
  }

  /** A description of the tensor without its data: its dtype, its shape and how it lies in memory. */
  get info(): TensorInfo<D> {
    const { byteLength } = internals.cell(self(this), 'info');
    return infoFrom(callAs('info', 'infoOf', layoutOf(this, 'info'), byteLength));
  }

  /**
   * Returns whether the elements lie in memory without gaps, in the order `format`: by default row by row.
   */
  isContiguous(format?: MemoryFormat): boolean {
    return call('isContiguous', layoutOf(this, 'isContiguous'), format);
  }

  /**
   * Returns the shape, the dtype and the values as text, with the middle of a large tensor left out. Node's
   * `console.log` shows this text too.
   */
  toString(): string {
    // A disposed tensor has a text too; what is no tensor at all is refused.
    if (!internals.isTensor(this)) internals.cell(self(this), 'toString');
    return textForm(self(this));
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  /** Returns whether the tensor has this dtype, and narrows its TypeScript type if so. */
  is<E extends DType>(dtype: E): this is Tensor<E> {
    return hasDType('is', this, dtype);
  }

  /**
   * Checks that the tensor has this dtype, and returns the same tensor with that TypeScript type. It throws
   * on any other dtype. To convert the values, use `astype`.
   */
  as<E extends DType>(dtype: E): Tensor<E> {
    if (hasDType('as', this, dtype)) return self(this);
    throw new TensorError('dtype', `as: the tensor is ${this.dtype}, not ${dtype}; convert it with astype()`);
  }
}
