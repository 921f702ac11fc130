import type { DType, Scalar } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { PerChannel } from './preprocess.js';
import type { ImageLayout } from './resize.js';

/** Options of {@link rot90}. */
export interface Rot90Options {
  /** By default `'HWC'`, or at rank 2 `[height, width]`. */
  layout?: ImageLayout | undefined;
}

/** Options of {@link cropOrPad}. */
export interface CropOrPadOptions extends Rot90Options {
  /** Of the result, in pixels. */
  width: number;
  /** Of the result, in pixels. */
  height: number;
  /** The padding: one value, or a number for each channel. By default 0. */
  fill?: Scalar | PerChannel | undefined;
}

/**
 * A copy of an image with each side cut or padded around the centre. An odd pixel is cut or added at the right or
 * the bottom. It keeps the dtype.
 */
export function cropOrPad<D extends DType>(image: Tensor<D>, options: CropOrPadOptions): Tensor<D> {
  return call('cropOrPad', image, options);
}

/** A view of an image after so many quarter turns counter-clockwise, by default one, as in NumPy. */
export function rot90<D extends DType>(image: Tensor<D>, turns?: number, options?: Rot90Options): Tensor<D> {
  return call('rot90', image, turns, options);
}
