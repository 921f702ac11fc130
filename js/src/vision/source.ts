import { ArrayArgument } from '../runtime/arguments.js';
import { call } from './call.js';
import { isHeapBuffer } from '../runtime/heap-arrays.js';
import { nodeCopy } from '../runtime/heap.js';
import { runtime } from '../runtime/module.js';
import { isBuffer, tagOf } from '../runtime/typed-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';

/** The bytes of pixels. An array from `allocate` is read in place, and of any other only what is needed is copied. */
export type PixelBytes = Uint8Array | Uint8ClampedArray | ArrayBufferLike | DataView;

/** Pixels whose channels lie side by side, a byte each. Every `ImageData` is one. */
export interface PackedPixels {
  /** The rows, from the top. */
  readonly data: PixelBytes;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** By default `'rgba'`, or what `channels` says. Alpha is dropped, unless `preprocess` has a `background`. */
  readonly format?: 'rgba' | 'bgra' | 'rgb' | 'bgr' | 'gray' | 'gray-alpha' | undefined;
  /** In place of `format`, as transformers.js's `RawImage` has it: 1 is grey, 2 grey and alpha, 3 RGB and 4 RGBA. It is passed over if there is a `rowStride`, or if `data` has the size of RGBA. */
  readonly channels?: number | undefined;
  /** Bytes from one row to the next. Without it, `data` must hold exactly the pixels. */
  readonly rowStride?: number | undefined;
}

/** What sharp says of its raw pixels. */
export interface SharpInfo {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** As in {@link PackedPixels}. */
  readonly channels: number;
  /** `'raw'`. */
  readonly format: string;
}

/** The result of sharp's `raw().toBuffer({ resolveWithObject: true })`, as it is or with its `info` spread. */
export type SharpPixels = { readonly data: PixelBytes } & (SharpInfo | { readonly info: SharpInfo });

/** One plane of a {@link YuvPixels} frame. */
export interface YuvPlane {
  /** Starts at the plane's first sample, and may end at its last. */
  readonly data: PixelBytes;
  /** Bytes from one row to the next. */
  readonly rowStride: number;
  /** Bytes from one sample to the next: 1 by default, and 2 for the chroma of NV12 and NV21. */
  readonly pixelStride?: number | undefined;
}

/** A 4:2:0 camera or video frame: I420, NV12, NV21 or Android's YUV_420_888. */
export interface YuvPixels {
  /** Luma, a sample for each pixel. */
  readonly y: YuvPlane;
  /** Blue chroma, a sample for each two by two pixels. */
  readonly u: YuvPlane;
  /** Red chroma, likewise. */
  readonly v: YuvPlane;
  /** In pixels. It may be odd. */
  readonly width: number;
  /** In pixels. It may be odd. */
  readonly height: number;
  /** By default `'bt601'`. HD video is usually `'bt709'`. */
  readonly matrix?: 'bt601' | 'bt709' | undefined;
  /** By default `'limited'`, where luma runs from 16 to 235. */
  readonly range?: 'limited' | 'full' | undefined;
}

/** An image. A tensor is uint8 or float32: `[height, width]`, or with a last axis of grey, RGB or RGBA. */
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
 * The pixels of a source as uint8 RGB, of shape `[height, width, 3]`.
 *
 * @example
 * const image = fromPixels(context.getImageData(0, 0, 640, 480));
 */
export function fromPixels(source: PixelSource): Tensor<'uint8'> {
  return callOnPixels('fromPixels', source) as Tensor<'uint8'>;
}
