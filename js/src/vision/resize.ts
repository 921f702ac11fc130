import type { DType } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/**
 * The first four are PyTorch's `interpolate`, without antialiasing. The `pillow-` filters give Pillow's bytes, and
 * so those of torchvision's transforms on a PIL image.
 */
export type Filter =
  | 'nearest'
  | 'bilinear'
  | 'bicubic'
  | 'area'
  | 'pillow-nearest'
  | 'pillow-bilinear'
  | 'pillow-bicubic'
  | 'pillow-lanczos';

/** The order of an image's axes: batch (N), channels (C), height (H) and width (W). */
export type ImageLayout = 'HWC' | 'CHW' | 'NHWC' | 'NCHW';

/** Options of {@link resizeArgmax}. */
export interface ResizeArgmaxOptions {
  /** Of the result, in pixels. */
  width: number;
  /** Of the result, in pixels. */
  height: number;
  /** By default `'HWC'`. */
  layout?: ImageLayout | undefined;
}

/** Options of {@link resize}. */
export interface ResizeOptions extends ResizeArgmaxOptions {
  /** By default `'bilinear'`. */
  filter?: Filter | undefined;
}

/**
 * Resizes each channel on its own, and keeps the dtype. It takes uint8 and floats of up to 32 bits, and with a
 * nearest filter also bool and all other numbers. Without a layout, rank 2 is `[height, width]`.
 *
 * @example
 * resize(image, { width: 224, height: 224, filter: 'pillow-bicubic' });
 */
export function resize<D extends DType>(image: Tensor<D>, options: ResizeOptions): Tensor<D> {
  return call('resize', image, options);
}

/**
 * The best class at each pixel of a bilinear resize, without the channel axis. The resized scores are never
 * stored. Ties go to the first class.
 *
 * @example
 * const labels = resizeArgmax(logits, { width: 1920, height: 1080, layout: 'NCHW' }); // [1, 1080, 1920]
 */
export function resizeArgmax(scores: Tensor, options: ResizeArgmaxOptions): Tensor<'int32'> {
  return call('resizeArgmax', scores, options);
}
