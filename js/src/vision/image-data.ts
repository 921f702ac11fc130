import { call } from './call.js';
import { colormapTables } from './colormaps.js';
import type { ImageLayout } from './resize.js';
import type { Tensor } from '../runtime/handle.js';

/** RGBA pixels with the fields of an `ImageData`, for hosts that lack that class, such as Node. */
export interface RgbaPixels {
  /** Red, green, blue and alpha for each pixel, row by row from the top. */
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  /** The width of the image, in pixels. */
  readonly width: number;
  /** The height of the image, in pixels. */
  readonly height: number;
}

/** `ImageData` in a project that has the DOM's or a worker's types, and otherwise {@link RgbaPixels}. */
export type PlatformImageData = typeof globalThis extends { ImageData: { prototype: infer Native } }
  ? Native
  : RgbaPixels;

/** Options of `toImageData`. */
export interface ImageDataOptions {
  /**
   * Shows the tensor as a map of labels, in which label `i` gets colour `palette[i]`. Each colour is
   * `[r, g, b]` or `[r, g, b, a]`, from 0 to 255. A tensor with such rows works too.
   */
  palette?: readonly ArrayLike<number>[] | Tensor | undefined;
  /**
   * The values to show as `[darkest, brightest]`. By default `[0, 255]` for uint8, the smallest and largest
   * finite value for any other single channel, and `[0, 1]` for colours in floats.
   */
  range?: readonly [number, number] | undefined;
  /**
   * The colour scale for an image with one channel, such as a depth map or heat map. By default `'gray'`. The
   * names and colours are matplotlib's.
   */
  colormap?: 'gray' | 'viridis' | 'turbo' | 'inferno' | undefined;
  /**
   * The order of the image's axes: batch (N), height (H), width (W) and channels (C). By default `'HWC'`, or
   * `[height, width]` for a tensor with two axes.
   */
  layout?: ImageLayout | undefined;
}

/**
 * Copies an image tensor into RGBA pixels, for `putImageData` or an encoder. The tensor is `[height, width]`,
 * or has 1, 3 or 4 channels; a leading batch axis of length 1 is ignored. NaN becomes transparent.
 *
 * It takes uint8, bool or floats. With `range` or `colormap` it takes any number dtype, and with `palette`
 * integer or bool labels.
 *
 * The result is a real `ImageData` where the host has that class. Otherwise, and for an empty image, it is a
 * plain `{ data, width, height }`.
 *
 * @example
 * context.putImageData(toImageData(depth, { colormap: 'turbo' }), 0, 0);
 * context.putImageData(toImageData(mask, { palette: [[0, 0, 0, 0], [255, 0, 0, 128]] }), 0, 0);
 */
export function toImageData(image: Tensor, options?: ImageDataOptions): PlatformImageData {
  const { bytes, width, height } = call<{ bytes: Uint8Array<ArrayBuffer>; width: number; height: number }>(
    'toImageData',
    image,
    options,
    options?.colormap && colormapTables(),
  );
  const data = new Uint8ClampedArray(bytes.buffer);
  if (typeof ImageData === 'function' && data.length > 0) return new ImageData(data, width, height);
  return { data, width, height } as PlatformImageData;
}
