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
  /** The type of the elements. */
  get dtype(): D {
    return dtypeRow(internals.layout(self(this), 'dtype')[0]).name as D;
  }

  /** The extents, outermost first, whatever the order in memory. */
  get shape(): readonly number[] {
    return (internals.memo(self(this), 'shape').shape ??= Object.freeze(
      shapeOf(internals.layout(self(this), 'shape')),
    ));
  }

  /** The number of axes. */
  get ndim(): number {
    return internals.layout(self(this), 'ndim')[1];
  }

  /** The number of elements. */
  get size(): number {
    return sizeOf(internals.layout(self(this), 'size'));
  }

  /** Bytes an element: a fraction for packed dtypes. */
  get itemSize(): number {
    return itemSizeOf(internals.layout(self(this), 'itemSize'));
  }

  /** The bytes that the elements would take without gaps. */
  get byteSize(): number {
    const slots = internals.layout(self(this), 'byteSize');
    return Math.ceil(itemSizeOf(slots) * sizeOf(slots));
  }

  /** Elements from one position to the next on each axis. */
  get strides(): readonly number[] {
    return stridesOf(internals.layout(self(this), 'strides'));
  }

  /** Bytes from one position to the next on each axis. */
  get byteStrides(): readonly number[] {
    const slots = internals.layout(self(this), 'byteStrides');
    return stridesOf(slots).map((stride) => stride * itemSizeOf(slots));
  }

  /** The order in which the elements lie without gaps, or `'strided'` if there is none. */
  get memoryFormat(): MemoryFormat | 'strided' {
    return call('memoryFormat', layoutOf(this, 'memoryFormat'));
  }

  /** What the stored values stand for, if they are quantized. */
  get quantization(): Quantization | undefined {
    return call('quantization', layoutOf(this, 'quantization'));
  }

  /** The whole layout, without the data. */
  get info(): TensorInfo<D> {
    const { byteLength } = internals.cell(self(this), 'info');
    return infoFrom(callAs('info', 'infoOf', layoutOf(this, 'info'), byteLength));
  }

  /** Whether the elements lie without gaps in `format`, by default row-major. */
  isContiguous(format?: MemoryFormat): boolean {
    return call('isContiguous', layoutOf(this, 'isContiguous'), format);
  }

  /** The shape, the dtype and the values, with the middle of a large tensor left out. Node's console shows the same. */
  toString(): string {
    // A disposed tensor has a text too; what is no tensor at all is refused.
    if (!internals.isTensor(this)) internals.cell(self(this), 'toString');
    return textForm(self(this));
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  /** Whether the tensor has this dtype. It narrows the TypeScript type. */
  is<E extends DType>(dtype: E): this is Tensor<E> {
    return hasDType('is', this, dtype);
  }

  /** This same handle, typed as `dtype`. It throws if the tensor has another; `astype` converts. */
  as<E extends DType>(dtype: E): Tensor<E> {
    if (hasDType('as', this, dtype)) return self(this);
    throw new TensorError('dtype', `as: the tensor is ${this.dtype}, not ${dtype}; convert it with astype()`);
  }
}
