import { call } from './call.js';
import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { ImageLayout } from './resize.js';
import type { Border } from './warp.js';

/** The size of a rectangle in pixels: a width and a height, or one number for a square. */
export type WindowSize = number | { readonly width: number; readonly height: number };

/** Options of {@link dilate} and {@link erode}. */
export interface MorphologyOptions {
  /**
   * The size in pixels of the rectangle that is read around each pixel. A side of even length reaches one
   * pixel further up or left.
   */
  size: WindowSize;
  /**
   * The order of the image's axes: batch (N), height (H), width (W) and channels (C). By default `'HWC'`, or
   * `[height, width]` for a tensor with two axes.
   */
  layout?: ImageLayout | undefined;
}

/** Options of {@link boxBlur}. */
export interface BoxBlurOptions extends MorphologyOptions {
  /**
   * What is read outside the image. `'reflect'` (the default) mirrors the image, `'edge'` repeats the nearest
   * pixel, and `'constant'` is zero.
   */
  border?: Border | undefined;
}

/**
 * Options of {@link gaussianBlur}. Give `sigma`, `size` or both. A missing one is worked out from the other,
 * by OpenCV's rules.
 */
export interface GaussianBlurOptions extends Omit<BoxBlurOptions, 'size'> {
  /**
   * The strength of the blur: the Gaussian's standard deviation, in pixels. By default it follows from
   * `size`.
   */
  sigma?: number | undefined;
  /**
   * The size in pixels of the rectangle that is read around each pixel. Its sides must be odd. By default it
   * follows from `sigma`.
   */
  size?: WindowSize | undefined;
}

/**
 * Returns an image with a Gaussian blur applied to each channel, in the same shape and dtype. In OpenCV it is
 * `GaussianBlur`.
 *
 * @example
 * gaussianBlur(image, { sigma: 3 });
 */
export function gaussianBlur<D extends DType>(image: Tensor<D>, options: GaussianBlurOptions): Tensor<D> {
  return call('gaussianBlur', image, options);
}

/**
 * Returns a blurred image, in which each value is the average of the rectangle around it. The shape and the
 * dtype stay the same. In OpenCV it is `blur`.
 */
export function boxBlur<D extends DType>(image: Tensor<D>, options: BoxBlurOptions): Tensor<D> {
  return call('boxBlur', image, options);
}

/**
 * Grows the regions of a mask: returns an image in which each value is the largest in the rectangle around
 * it. Pixels outside the image do not count. It is OpenCV's `dilate`, and on floats PyTorch's `max_pool2d`
 * with a stride of 1.
 *
 * @example
 * dilate(tensor([[0, 0, 1, 0, 0]]), { size: 3 }).toArray(); // => [[0, 1, 1, 1, 0]]
 */
export function dilate<D extends DType>(image: Tensor<D>, options: MorphologyOptions): Tensor<D> {
  return call('dilate', image, options);
}

/**
 * Shrinks the regions of a mask: returns an image in which each value is the smallest in the rectangle around
 * it. Pixels outside the image do not count. In OpenCV it is `erode`.
 */
export function erode<D extends DType>(image: Tensor<D>, options: MorphologyOptions): Tensor<D> {
  return call('erode', image, options);
}
