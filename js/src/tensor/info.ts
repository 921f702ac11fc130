import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import type { MemoryFormat, Padding, Quantization, QuantizationOptions } from './storage-options.js';
import { call, callAs } from '../runtime/call.js';
import { Layout, shapeOf, stridesOf } from '../runtime/info-slots.js';
import { dtypeRow } from '../runtime/typed-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';

/** The dtype that each pixel format sets. */
export interface PixelDTypes {
  u8: 'uint8';
  u16: 'uint16';
  s16: 'int16';
  u32: 'uint32';
  s32: 'int32';
  f16: 'float16';
  bfloat16: 'bfloat16';
  f32: 'float32';
  uv88: 'uint8';
  yuyv422: 'uint8';
  uyvy422: 'uint8';
  rgb888: 'uint8';
  rgba8888: 'uint8';
}

/**
 * A pixel format, such as `'rgb888'`. It stands for a dtype and a number of channels that lie side by side in
 * each pixel. The names are Arm Compute Library's, in lower case.
 */
export type PixelFormat = keyof PixelDTypes;

/** A rectangular part of a tensor, given by its first element and its shape. */
export interface ValidRegion {
  /** The index of the region's first element, with one entry for each axis. */
  anchor: readonly number[];
  /** The length of the region along each axis. */
  shape: readonly number[];
}

/** The fields of a `TensorInfo` that `info.with` can change. `null` puts a field back to its default. */
export interface TensorInfoChanges<D extends DType = DType> {
  /**
   * The length of each axis, outermost first. Leave out the axis that `pixelFormat` or `channels` adds.
   * `null` is a dynamic length: one that is not known yet, such as a batch size.
   */
  shape?: readonly (number | null)[];
  /** The type of the elements, such as `'float32'`. */
  dtype?: D;
  /**
   * A pixel format, such as `'rgb888'`. It sets the dtype, and adds a last axis for the channels of a pixel.
   */
  pixelFormat?: { [F in PixelFormat]: PixelDTypes[F] extends D ? F : never }[PixelFormat] | null;
  /** Adds a last axis with this many channels. `padding` then counts whole pixels, not single elements. */
  channels?: number | null;
  /**
   * The order of the axes in memory. By default `'contiguous'`: row by row (the last axis changes fastest).
   */
  memoryFormat?: MemoryFormat | null;
  /**
   * A label with a capital letter for each axis, such as `'NCHW'`. It only names the axes, and moves no data.
   */
  layout?: string | null;
  /**
   * Unused pixels in memory around each plane (the last two axes). By default there are none. `'auto'` is 36
   * on the right and 4 on the other sides.
   */
  padding?: 'auto' | Partial<Padding> | null;
  /**
   * For each axis, how many bytes apart two neighbouring elements lie in memory. Give it instead of
   * `memoryFormat` and `padding`.
   */
  byteStrides?: readonly number[] | null;
  /** How many bytes into the tensor's memory the first element lies. */
  byteOffset?: number | null;
  /** The size of the tensor's memory in bytes, if it is larger than the elements and their padding need. */
  storageBytes?: number | null;
  /**
   * The part of the tensor that holds meaningful values; by default all of it. It is only a note: no
   * operation reads it.
   */
  validRegion?: ValidRegion | null;
  /**
   * Marks the values as quantized: a stored value `q` stands for the real number `(q - zeroPoint) * scale`.
   */
  quantization?: QuantizationOptions | null;
  /** Lets `setShape` and `load` grow the tensor beyond the memory that it started with. By default false. */
  resizable?: boolean | null;
}

/** What `new TensorInfo` takes: a shape, a dtype or a pixel format, and any other fields. */
export type TensorInfoOptions<D extends DType = DType> = TensorInfoChanges<D> & {
  shape: readonly (number | null)[];
} & ({ dtype: D } | { pixelFormat: PixelFormat });

/** A size in pixels for `TensorInfo.hog`: a width and a height, or one number for a square. */
export type HogSize = number | { width: number; height: number };

/** Options of {@link TensorInfo.hog}, which describe a histogram of oriented gradients (HOG). */
export interface HogOptions {
  /** The size of a cell, in pixels. Each cell makes one histogram. */
  cellSize: HogSize;
  /**
   * The size of a block, in pixels: a multiple of `cellSize`. The cells of a block are normalised together.
   */
  blockSize: HogSize;
  /** The distance from one block to the next, in pixels: a multiple of `cellSize`. */
  blockStride: HogSize;
  /** How many gradient directions each histogram tells apart. */
  bins: number;
}

/**
 * The description of one input or output of a model: an entry of an ONNX Runtime session's `inputMetadata` or
 * `outputMetadata`.
 */
export interface OnnxPortMetadata {
  /** The name of the model's input or output. */
  readonly name?: string;
  /**
   * Whether the input or output is a tensor. It is false for a sequence or a map, which `TensorInfo.fromOnnx`
   * refuses.
   */
  readonly isTensor?: boolean;
  /** The type of the elements, such as `'float32'`. */
  readonly type?: string;
  /**
   * The length of each axis. A name, a negative number or 4294967295 means that the length is dynamic (not
   * fixed).
   */
  readonly shape?: readonly (number | string)[];
}

const layouts = new WeakMap<object, Layout>();
const notes = new WeakMap<Layout, { fields: readonly string[] }>();
const portsOfAnyRank = new WeakSet<object>();

/**
 * A TensorInfo in the form in which it crosses to C++. Anything else passes unchanged.
 * @internal
 */
export const sendable = (value: unknown): unknown => layouts.get(value as object) ?? value;

/**
 * The TensorInfo of a layout that C++ gave.
 * @internal
 */
export const infoFrom = <D extends DType>(layout: Layout): TensorInfo<D> =>
  new TensorInfo(layout as unknown as TensorInfoOptions<D>);

/**
 * The TensorInfo of a structured array in a file.
 * @internal
 */
export function infoWithFields(options: TensorInfoOptions, fields: readonly string[]): TensorInfo {
  const layout = callAs<Layout>('TensorInfo', 'describe', undefined, options);
  notes.set(layout, { fields });
  return infoFrom(layout);
}

function deepFreeze(value: unknown): void {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
}

/**
 * Describes a tensor without holding its data: its dtype, its shape and how it lies in memory. `t.info`
 * returns one, and `zeros` takes one.
 *
 * It is immutable, and is checked when it is made. A length of `null` in the shape is dynamic (not known
 * yet), and the fields that depend on it are `undefined`.
 *
 * @example
 * const frame = new TensorInfo({ shape: [480, 640], pixelFormat: 'rgb888', padding: 'auto' });
 * zeros(frame);
 */
export class TensorInfo<D extends DType = DType> {
  /** The type of the elements, such as `'float32'`. */
  readonly dtype: D;
  /**
   * The length of each axis, outermost first, with the channels of a pixel last. `null` is a dynamic length:
   * one that is not known yet.
   */
  readonly shape: readonly (number | null)[];
  /** The size of one element, in bytes. It is a fraction for packed dtypes, such as 0.5 for int4. */
  readonly itemSize: number;
  /**
   * For each axis, how many bytes apart two neighbouring elements lie in memory. `undefined` while a length
   * is dynamic.
   */
  readonly byteStrides: readonly number[] | undefined;
  /** The number of elements, or `undefined` while a length is dynamic. */
  declare readonly size: number | undefined;
  /**
   * The number of channels: that of a pixel, or else the length of the axis that `layout` labels `C`, or else 1.
   */
  declare readonly channels: number | undefined;
  /** The pixel format, such as `'rgb888'`, if one was given. */
  declare readonly pixelFormat: PixelFormat | undefined;
  /**
   * The order of the axes in memory, or `'strided'` if the elements have gaps between them or follow no named
   * order.
   */
  declare readonly memoryFormat: MemoryFormat | 'strided';
  /** The label with a letter for each axis, such as `'NCHW'`, if one was given. */
  declare readonly layout: string | undefined;
  /** The unused pixels in memory around each plane (the last two axes). */
  declare readonly padding: Readonly<Padding>;
  /** How many bytes into the tensor's memory the first element lies. */
  declare readonly byteOffset: number | undefined;
  /** The size of the tensor's whole memory in bytes, padding included. For strings it leaves out the text. */
  declare readonly storageBytes: number | undefined;
  /** The part of the tensor that holds meaningful values; by default all of it. */
  declare readonly validRegion: Readonly<ValidRegion> | undefined;
  /**
   * The scale and zero point, if the values are quantized: a stored value `q` stands for the real number
   * `(q - zeroPoint) * scale`.
   */
  declare readonly quantization: Quantization | undefined;
  /** Whether `setShape` and `load` may grow the tensor beyond the memory that it started with. */
  declare readonly resizable: boolean;
  /**
   * The field names of a structured array (a table with named columns) in a NumPy file; absent for anything
   * else. The dtype is then uint8, and the last axis holds the bytes of one record.
   */
  declare readonly fields?: readonly string[];

  /**
   * Describes a tensor from a shape and a dtype or pixel format. It works out the strides, the offset and the
   * size in memory, and throws if fields contradict each other.
   */
  constructor(options: TensorInfoOptions<D>) {
    const layout =
      options instanceof Layout ? options : callAs<Layout>('TensorInfo', 'describe', undefined, options);
    layouts.set(this, layout);
    const { name, bits } = dtypeRow(layout.slots[0]);
    this.dtype = name as D;
    this.shape = shapeOf(layout.slots).map((extent) => (extent < 0 ? null : extent));
    this.itemSize = bits / 8;
    this.byteStrides = this.shape.includes(null)
      ? undefined
      : stridesOf(layout.slots).map((stride) => stride * this.itemSize);
    deepFreeze(Object.assign(this, callAs<object>('TensorInfo', 'infoFields', layout), notes.get(layout)));
  }

  /**
   * Describes the tensor that would hold an image's HOG (histogram of oriented gradients) features: float32,
   * of shape `[block rows, block columns, cells per block * bins]`. It does not compute them.
   */
  static hog(options: HogOptions, image: { width: number; height: number }): TensorInfo<'float32'> {
    return infoFrom(callAs('TensorInfo.hog', 'hog', options, image));
  }

  /**
   * Describes an input or output of an ONNX model, with `null` for each axis whose length is dynamic. ONNX
   * Runtime reports the shape `[]` both for a single value and for an unknown number of axes, so `check` then
   * accepts any shape.
   *
   * @example
   * TensorInfo.fromOnnx(session.inputMetadata[0]).check(input);
   */
  static fromOnnx(metadata: OnnxPortMetadata): TensorInfo {
    const { type: dtype, shape } = Object(metadata) as OnnxPortMetadata;
    if (!Array.isArray(shape)) {
      throw new TensorError(
        'invalid-argument',
        'TensorInfo.fromOnnx: expected the metadata of one tensor port, such as session.inputMetadata[0]',
      );
    }
    // onnxruntime-web gives -1 as an unsigned number.
    const extents = shape.map((extent: unknown) =>
      typeof extent === 'string' || (typeof extent === 'number' && (extent < 0 || extent === 2 ** 32 - 1))
        ? null
        : extent,
    );
    const info = infoFrom(callAs('TensorInfo.fromOnnx', 'describe', undefined, { dtype, shape: extents }));
    if (shape.length === 0) portsOfAnyRank.add(info);
    return info;
  }

  /** Always `'TensorInfo'`. It also keeps reactive frameworks from wrapping the object in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'TensorInfo';
  }

  /**
   * Returns how many bytes into the tensor's memory the element at `index` lies. The index may leave out the
   * channel of a pixel.
   */
  offsetOf(index: number | readonly number[]): number {
    return call('offsetOf', sendable(this), index);
  }

  /**
   * Returns a copy with some fields changed; `null` puts a field back to its default. Strides that you gave
   * explicitly are kept and checked again, and others are worked out anew. A new shape resets `validRegion`.
   *
   * @example
   * const info = new TensorInfo({ shape: [null, 3], dtype: 'float32' });
   * info.with({ shape: [2, 3] }).storageBytes; // => 24
   */
  with<F extends PixelFormat>(changes: TensorInfoChanges & { pixelFormat: F }): TensorInfo<PixelDTypes[F]>;
  with<E extends DType = D>(changes: TensorInfoChanges<E>): TensorInfo<NoInfer<E>>;
  with(changes: TensorInfoChanges): TensorInfo {
    const info = infoFrom(callAs('with', 'describe', sendable(this), changes));
    if (portsOfAnyRank.has(this) && !changes?.shape) portsOfAnyRank.add(info);
    return info;
  }

  /**
   * Returns a copy with at least this much padding, in pixels, on each side. A side that already has more
   * keeps it.
   */
  extendPadding(padding: Partial<Padding>): TensorInfo<D> {
    return infoFrom(call('extendPadding', sendable(this), padding));
  }

  /**
   * Returns a copy with at least 36 pixels of padding on the right and 4 on the other sides. A shape with one
   * axis has no top or bottom.
   */
  autoPadding(): TensorInfo<D> {
    return infoFrom(callAs('autoPadding', 'extendPadding', sendable(this), 'auto'));
  }

  /**
   * Returns a copy whose elements lie without gaps: it has no padding, and no explicit strides, offset or
   * storage size.
   */
  resetPadding(): TensorInfo<D> {
    return infoFrom(call('resetPadding', sendable(this)));
  }

  /**
   * Throws an error that names the difference if `tensor` does not fit this description. It compares the
   * dtype and every length that is not dynamic. It also compares the quantization if this description has
   * one, and the strides unless it describes plain row-by-row order.
   */
  check(tensor: Tensor): void {
    const shape = portsOfAnyRank.has(this) && internals.isTensor(tensor) && tensor.shape;
    call('check', sendable(shape ? this.with({ shape }) : this), tensor);
  }
}
