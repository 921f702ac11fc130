import { ArrayArgument } from '../runtime/arguments.js';
import { call } from './call.js';
import { isHeapBuffer } from '../runtime/heap-arrays.js';
import { nodeCopy } from '../runtime/heap.js';
import { runtime } from '../runtime/module.js';
import { isBuffer, tagOf } from '../runtime/typed-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';

/**
 * The bytes of an image. An array from `allocate` is read without a copy. From any other, only the bytes that
 * are needed are copied.
 */
export type PixelBytes = Uint8Array | Uint8ClampedArray | ArrayBufferLike | DataView;

/** An image whose channels lie side by side in each pixel, one byte each, as in an `ImageData`. */
export interface PackedPixels {
  /** The bytes of the pixels, row by row from the top. */
  readonly data: PixelBytes;
  /** The width of the image, in pixels. */
  readonly width: number;
  /** The height of the image, in pixels. */
  readonly height: number;
  /**
   * The channels of each pixel, in order. By default `'rgba'`, or what `channels` says. Alpha is ignored,
   * unless you give `preprocess` a `background`.
   */
  readonly format?: 'rgba' | 'bgra' | 'rgb' | 'bgr' | 'gray' | 'gray-alpha' | undefined;
  /**
   * The number of channels, as an alternative to `format`: 1 is grey, 2 grey and alpha, 3 RGB and 4 RGBA. A
   * `RawImage` of transformers.js has it. It is ignored if there is a `rowStride`, or if `data` has four
   * bytes per pixel.
   */
  readonly channels?: number | undefined;
  /**
   * The number of bytes from the start of one row to the start of the next, for rows with padding. Without
   * it, `data` must hold exactly the pixels.
   */
  readonly rowStride?: number | undefined;
}

/** The `info` that the sharp library returns with raw pixels. */
export interface SharpInfo {
  /** The width of the image, in pixels. */
  readonly width: number;
  /** The height of the image, in pixels. */
  readonly height: number;
  /** The number of channels: 1 is grey, 2 grey and alpha, 3 RGB and 4 RGBA. */
  readonly channels: number;
  /** sharp's output format, which must be `'raw'`. */
  readonly format: string;
}

/**
 * Raw pixels from the sharp library: the result of `raw().toBuffer({ resolveWithObject: true })`, as it is or
 * as `{ data, ...info }`.
 */
export type SharpPixels = { readonly data: PixelBytes } & (SharpInfo | { readonly info: SharpInfo });

/** One of the three planes (Y, U or V) of a {@link YuvPixels} frame. */
export interface YuvPlane {
  /**
   * The plane's bytes, starting at its first sample. They may end at its last sample, without padding after
   * it.
   */
  readonly data: PixelBytes;
  /** The number of bytes from the start of one row to the start of the next. */
  readonly rowStride: number;
  /**
   * The number of bytes from one sample to the next in a row. By default 1; pass 2 for the U and V planes of
   * NV12 and NV21.
   */
  readonly pixelStride?: number | undefined;
}

/**
 * A camera or video frame in YUV 4:2:0, which stores brightness for each pixel and colour for each 2 by 2
 * pixels. It covers I420, NV12, NV21 and Android's YUV_420_888.
 */
export interface YuvPixels {
  /** The brightness (luma) plane, with one sample for each pixel. */
  readonly y: YuvPlane;
  /** The blue colour difference (chroma) plane, with one sample for each 2 by 2 pixels. */
  readonly u: YuvPlane;
  /** The red colour difference (chroma) plane, with one sample for each 2 by 2 pixels. */
  readonly v: YuvPlane;
  /** The width of the frame, in pixels. It may be odd. */
  readonly width: number;
  /** The height of the frame, in pixels. It may be odd. */
  readonly height: number;
  /** The standard by which YUV is converted to RGB. By default `'bt601'`; HD video is usually `'bt709'`. */
  readonly matrix?: 'bt601' | 'bt709' | undefined;
  /**
   * The range of the samples. Brightness runs from 16 to 235 with `'limited'` (the default), and from 0 to
   * 255 with `'full'`.
   */
  readonly range?: 'limited' | 'full' | undefined;
}

/**
 * An image that `preprocess` and `fromPixels` accept: an `ImageData` or similar bytes, sharp's raw pixels, a
 * YUV frame, or a tensor. A tensor is uint8 or float32, of shape `[height, width]` or
 * `[height, width, channels]` with 1 (grey), 3 (RGB) or 4 (RGBA) channels.
 */
export type PixelSource = PackedPixels | SharpPixels | YuvPixels | Tensor;

/** The arrays of the calls that are running. C++ asks for the parts of them that its filter reads. */
const lent: Uint8Array[] = [];

let heap: Uint8Array = new Uint8Array(0);

/** An exception must not unwind through C++, which is told of the failure instead and refuses the call. */
function copyLentBytes(index: number, offset: number, address: number, length: number): boolean {
  const bytes = lent[index];
  if (!bytes || offset + length > bytes.length) return false;
  try {
    if (address + length > heap.length) heap = new Uint8Array(runtime().memory.buffer);
    if (nodeCopy) nodeCopy.call(bytes, heap, address, offset, offset + length);
    else heap.set(bytes.subarray(offset, offset + length), address);
    return true;
  } catch {
    return false;
  }
}

/** Anything but bytes that are off the heap goes the usual way, for C++ to read in place or to refuse. */
function dataField(data: unknown): object {
  const array = ArrayBuffer.isView(data) || isBuffer(data) ? new ArrayArgument(data) : undefined;
  if (array?.dtype !== 'uint8' || array.cell) return { data };
  // Rows are fetched while results are written, and an alias of the heap may be the bytes of `out`.
  const bytes = isHeapBuffer(array.bytes.buffer) ? array.bytes.slice() : array.bytes;
  return { lent: [lent.push(bytes) - 1, bytes.length, bytes.byteOffset] };
}

function planeFields(plane: YuvPlane | undefined): unknown {
  if (!plane || !hasFields(plane)) return plane;
  return { rowStride: plane.rowStride, pixelStride: plane.pixelStride, ...dataField(plane.data) };
}

const hasFields = (value: unknown): boolean =>
  tagOf(value) === 'Object' || (!internals.isTensor(value) && 'data' in Object(value));

/** Only the fields that C++ reads: those of an `ImageData` are getters, and a decoder's result has many others. */
function sourceFields(source: PixelSource): unknown {
  if (!hasFields(source)) return source;
  const { data, info } = source as { data?: unknown; info?: unknown };
  const described = 'width' in source || !hasFields(info) ? source : info;
  const { width, height, format, channels, depth, hasAlpha, rowStride, y, u, v, matrix, range } =
    described as Partial<PackedPixels & YuvPixels & Record<'depth' | 'hasAlpha', unknown>>;
  if (data !== undefined)
    return { width, height, format, channels, depth, hasAlpha, rowStride, ...dataField(data) };
  return { y: planeFields(y), u: planeFields(u), v: planeFields(v), width, height, matrix, range };
}

/**
 * Calls a binding whose first argument is an image.
 * @internal
 */
export function callOnPixels(
  binding: 'preprocess' | 'fromPixels',
  source: PixelSource,
  options?: unknown,
): unknown {
  // A getter may call the library again.
  const outer = lent.length;
  try {
    (runtime().core as { copyLentBytes?: unknown }).copyLentBytes = copyLentBytes;
    return call(binding, sourceFields(source), options);
  } finally {
    lent.length = outer;
  }
}

/**
 * Copies an image, such as an `ImageData`, into a uint8 RGB tensor of shape `[height, width, 3]`.
 *
 * @example
 * const image = fromPixels(context.getImageData(0, 0, 640, 480));
 */
export function fromPixels(source: PixelSource): Tensor<'uint8'> {
  return callOnPixels('fromPixels', source) as Tensor<'uint8'>;
}
