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

/** A dtype and a number of interleaved channels, under Arm Compute Library's name in lower case. */
export type PixelFormat = keyof PixelDTypes;

/** A box of elements. */
export interface ValidRegion {
  /** The index of its first element. */
  anchor: readonly number[];
  /** Its extents. */
  shape: readonly number[];
}

/** What `info.with` can change. `null` puts a field back to its default. */
export interface TensorInfoChanges<D extends DType = DType> {
  /** The extents, outermost first and without the channels of a pixel. `null` is a dynamic extent. */
  shape?: readonly (number | null)[];
  /** The type of the elements. */
  dtype?: D;
  /** Sets the dtype, and adds a last axis for the channels of a pixel. */
  pixelFormat?: { [F in PixelFormat]: PixelDTypes[F] extends D ? F : never }[PixelFormat] | null;
  /** Adds a last axis of this many channels, which padding treats as one pixel. */
  channels?: number | null;
  /** The order of the axes in memory. */
  memoryFormat?: MemoryFormat | null;
  /** A label with a capital letter for each axis, such as `'NCHW'`. It moves nothing. */
  layout?: string | null;
  /** Unused pixels around each plane of the last two axes. */
  padding?: 'auto' | Partial<Padding> | null;
  /** Bytes from one position to the next on each axis, instead of a memory format and padding. */
  byteStrides?: readonly number[] | null;
  /** Where the first element lies in the storage. */
  byteOffset?: number | null;
  /** The size of the storage, if it is larger than the elements and their padding need. */
  storageBytes?: number | null;
  /** The elements that hold meaningful values. It is a note, which no op reads. */
  validRegion?: ValidRegion | null;
  /** What the stored values stand for. */
  quantization?: QuantizationOptions | null;
  /** Whether `setShape` and `load` may go past the capacity. */
  resizable?: boolean | null;
}

/** What `new TensorInfo` takes: a shape, a dtype or a pixel format, and any other fields. */
export type TensorInfoOptions<D extends DType = DType> = TensorInfoChanges<D> & {
  shape: readonly (number | null)[];
} & ({ dtype: D } | { pixelFormat: PixelFormat });

/** A size in pixels. One number is a square. */
export type HogSize = number | { width: number; height: number };

/** What {@link TensorInfo.hog} takes. */
export interface HogOptions {
  /** The pixels that make one histogram. */
  cellSize: HogSize;
  /** The pixels that are normalized together: a multiple of the cell. */
  blockSize: HogSize;
  /** From one block to the next: a multiple of the cell. */
  blockStride: HogSize;
  /** The orientations in a histogram. */
  bins: number;
}

/** An entry of `inputMetadata` or `outputMetadata` of an ONNX Runtime session. */
export interface OnnxPortMetadata {
  /** The name of the port. */
  readonly name?: string;
  /** False for a sequence or a map, which is refused. */
  readonly isTensor?: boolean;
  /** The type of the elements. */
  readonly type?: string;
  /** The extents. A name, a negative number or 4294967295 is a dynamic one. */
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
 * A layout without data: what `t.info` gives and `zeros` takes. It is immutable, and checked when it is made. While
 * an extent is dynamic, the fields that depend on it are `undefined`.
 *
 * @example
 * const frame = new TensorInfo({ shape: [480, 640], pixelFormat: 'rgb888', padding: 'auto' });
 * zeros(frame);
 */
export class TensorInfo<D extends DType = DType> {
  /** The type of the elements. */
  readonly dtype: D;
  /** The extents, outermost first, with the channels of a pixel last. `null` is a dynamic extent. */
  readonly shape: readonly (number | null)[];
  /** Bytes an element of `dtype`: a fraction for packed dtypes. */
  readonly itemSize: number;
  /** Bytes from one position to the next on each axis. */
  readonly byteStrides: readonly number[] | undefined;
  /** The number of elements. */
  declare readonly size: number | undefined;
  /** The channels of a pixel, or else the extent of the axis labelled `C`, or else 1. */
  declare readonly channels: number | undefined;
  /** The pixel format, if one was given. */
  declare readonly pixelFormat: PixelFormat | undefined;
  /** The order in which the elements lie without gaps, or `'strided'` if there is none. */
  declare readonly memoryFormat: MemoryFormat | 'strided';
  /** The label of the axes, if one was given. */
  declare readonly layout: string | undefined;
  /** The unused pixels around each plane. */
  declare readonly padding: Readonly<Padding>;
  /** Where the first element lies in the storage. */
  declare readonly byteOffset: number | undefined;
  /** The size of the whole storage. For strings it leaves out the text. */
  declare readonly storageBytes: number | undefined;
  /** The elements that hold meaningful values: by default, all. */
  declare readonly validRegion: Readonly<ValidRegion> | undefined;
  /** What the stored values stand for, if they are quantized. */
  declare readonly quantization: Quantization | undefined;
  /** Whether `setShape` and `load` may go past the capacity. */
  declare readonly resizable: boolean;
  /** Only of a structured array in a file: the names of its fields. The dtype is then uint8, with a record as the last axis. */
  declare readonly fields?: readonly string[];

  /** Works out the strides, the offset and the size, and refuses fields that contradict each other. */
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

  /** The layout of the HOG features of an image: float32 `[block rows, block columns, cells a block * bins]`. */
  static hog(options: HogOptions, image: { width: number; height: number }): TensorInfo<'float32'> {
    return infoFrom(callAs('TensorInfo.hog', 'hog', options, image));
  }

  /**
   * The layout of a model's input or output, with `null` for each dynamic extent. The runtime reports an unknown rank as
   * the shape `[]`, like a scalar, so `check` then takes any shape.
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

  /** `'TensorInfo'`. It also keeps reactive frameworks from wrapping the object in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'TensorInfo';
  }

  /** The byte at which an element lies in the storage. The index may leave out the channel of a pixel. */
  offsetOf(index: number | readonly number[]): number {
    return call('offsetOf', sendable(this), index);
  }

  /**
   * A copy with some fields changed. Strides that were worked out are worked out again, and explicit ones are kept
   * and checked again. A new shape resets the valid region.
   */
  with<F extends PixelFormat>(changes: TensorInfoChanges & { pixelFormat: F }): TensorInfo<PixelDTypes[F]>;
  with<E extends DType = D>(changes: TensorInfoChanges<E>): TensorInfo<NoInfer<E>>;
  with(changes: TensorInfoChanges): TensorInfo {
    const info = infoFrom(callAs('with', 'describe', sendable(this), changes));
    if (portsOfAnyRank.has(this) && !changes?.shape) portsOfAnyRank.add(info);
    return info;
  }

  /** A copy with the larger of the two paddings on each side. */
  extendPadding(padding: Partial<Padding>): TensorInfo<D> {
    return infoFrom(call('extendPadding', sendable(this), padding));
  }

  /** A copy padded by at least 4 pixels on each side and 36 on the right. A single axis has no top or bottom. */
  autoPadding(): TensorInfo<D> {
    return infoFrom(callAs('autoPadding', 'extendPadding', sendable(this), 'auto'));
  }

  /** A dense copy: without padding, and without explicit strides, offset or storage size. */
  resetPadding(): TensorInfo<D> {
    return infoFrom(call('resetPadding', sendable(this)));
  }

  /**
   * Throws, naming the difference, unless the tensor has this dtype and every known extent. Quantization is compared
   * if this layout has any, and strides unless it is plain row-major.
   */
  check(tensor: Tensor): void {
    const shape = portsOfAnyRank.has(this) && internals.isTensor(tensor) && tensor.shape;
    call('check', sendable(shape ? this.with({ shape }) : this), tensor);
  }
}
