import { call } from './call.js';
import { colormapTables } from './colormaps.js';
import type { ImageLayout } from './resize.js';
import type { Tensor } from '../runtime/handle.js';

/** The part of `ImageData` that every host has. */
export interface RgbaPixels {
  /** Red, green, blue and alpha for each pixel, row by row from the top. */
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
}

/** `ImageData` in a project that has the DOM's or a worker's types, and otherwise {@link RgbaPixels}. */
export type PlatformImageData = typeof globalThis extends { ImageData: { prototype: infer Native } }
  ? Native
  : RgbaPixels;

/** Options of `toImageData`. */
export interface ImageDataOptions {
  /** The colour of each label, as `[r, g, b]` or `[r, g, b, a]` from 0 to 255, or a tensor of such rows. */
  palette?: readonly ArrayLike<number>[] | Tensor | undefined;
  /**
   * The values that are darkest and brightest, in that order. By default 0 and 255 for bytes, the smallest and largest
   * finite value for any other single channel, and 0 and 1 for float colours.
   */
  range?: readonly [number, number] | undefined;
  /** The colours for one channel of numbers, as in matplotlib. By default `'gray'`. */
  colormap?: 'gray' | 'viridis' | 'turbo' | 'inferno' | undefined;
  /** By default `'HWC'`, or at rank 2 `[height, width]`. */
  layout?: ImageLayout | undefined;
}

/**
 * Copies a picture into RGBA, for `putImageData` or an encoder. It takes uint8, bool or floats, as `[height, width]` or
 * with 1, 3 or 4 channels. With a `range` or a `colormap` it takes any numbers, and with a `palette` a map of integer or
 * bool labels. A leading batch axis of 1 is dropped, and a NaN is transparent.
 *
 * The result is a real `ImageData` where the host has that class, unless it is empty, which that class refuses.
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
