import type { DType, Scalar } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { PerChannel } from './preprocess.js';
import type { ImageLayout } from './resize.js';

/** Options of {@link rot90}. */
export interface Rot90Options {
  /**
   * The order of the image's axes: batch (N), height (H), width (W) and channels (C). By default `'HWC'`, or
   * `[height, width]` for a tensor with two axes.
   */
  layout?: ImageLayout | undefined;
}

/** Options of {@link cropOrPad}. */
export interface CropOrPadOptions extends Rot90Options {
  /** The width of the result, in pixels. */
  width: number;
  /** The height of the result, in pixels. */
  height: number;
  /** The value of the added pixels: one value, or one for each channel. By default 0. */
  fill?: Scalar | PerChannel | undefined;
}

/**
 * Returns a copy of an image, cut or padded around its centre to `width` by `height` pixels, in the same
 * dtype. Nothing is scaled. If the difference is odd, the extra pixel is cut or added at the right or the
 * bottom.
 */
export function cropOrPad<D extends DType>(image: Tensor<D>, options: CropOrPadOptions): Tensor<D> {
  return call('cropOrPad', image, options);
}

/**
 * Returns a view (no copy) of an image rotated counter-clockwise by `turns` quarter turns, by default one. In
 * NumPy it is `rot90`.
 *
 * @example
 * rot90(tensor([[1, 2], [3, 4]])).toArray(); // => [[2, 4], [1, 3]]
 */
export function rot90<D extends DType>(image: Tensor<D>, turns?: number, options?: Rot90Options): Tensor<D> {
  return call('rot90', image, turns, options);
}
