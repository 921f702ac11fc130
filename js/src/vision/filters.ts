import { call } from './call.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { ImageLayout } from './resize.js';
import type { Border } from './warp.js';

/** The sides of a rectangle of pixels: one number for a square, or both. */
export type WindowSize = number | { readonly width: number; readonly height: number };

/** Options of {@link dilate} and {@link erode}. */
export interface MorphologyOptions {
  /** The rectangle around each pixel. A side of even length reaches one pixel further up or left. */
  size: WindowSize;
  /** By default `'HWC'`, or at rank 2 `[height, width]`. */
  layout?: ImageLayout | undefined;
}

/** Options of {@link boxBlur}. */
export interface BoxBlurOptions extends MorphologyOptions {
  /** By default `'reflect'`. A constant border is zero. */
  border?: Border | undefined;
}

/** Options of {@link gaussianBlur}. Give `sigma`, `size` or both: OpenCV's rules work out the other. */
export interface GaussianBlurOptions extends Omit<BoxBlurOptions, 'size'> {
  /** The standard deviation, in pixels. */
  sigma?: number | undefined;
  /** The rectangle around each pixel, with odd sides. */
  size?: WindowSize | undefined;
}

/**
 * Blurs each channel with a Gaussian, as `cv2.GaussianBlur` does. It keeps the shape and the dtype.
 *
 * @example
 * gaussianBlur(image, { sigma: 3 });
 */
export function gaussianBlur<D extends DType>(image: Tensor<D>, options: GaussianBlurOptions): Tensor<D> {
  return call('gaussianBlur', image, options);
}

/** Replaces each value by the mean of the rectangle around it, as `cv2.blur` does. It keeps the shape and the dtype. */
export function boxBlur<D extends DType>(image: Tensor<D>, options: BoxBlurOptions): Tensor<D> {
  return call('boxBlur', image, options);
}

/**
 * Replaces each value by the largest in the rectangle around it, which makes a mask's regions grow. It is `cv2.dilate`,
 * and on floats `max_pool2d` with a stride of 1. What lies outside the image does not count.
 */
export function dilate<D extends DType>(image: Tensor<D>, options: MorphologyOptions): Tensor<D> {
  return call('dilate', image, options);
}

/**
 * Replaces each value by the smallest in the rectangle around it, which makes a mask's regions shrink. It is
 * `cv2.erode`. What lies outside the image does not count.
 */
export function erode<D extends DType>(image: Tensor<D>, options: MorphologyOptions): Tensor<D> {
  return call('erode', image, options);
}
