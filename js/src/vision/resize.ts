import type { DType } from '../runtime/dtypes.js';
import { call, readOnce } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/**
 * How pixels are interpolated when an image is resized. Use the filter that the model was trained with.
 *
 * - Those without a prefix match PyTorch's `interpolate`, without antialiasing.
 * - The `pillow-` filters match Pillow byte for byte, and so torchvision's transforms on a PIL image.
 * - The `opencv-` filters match OpenCV's `resize`. Its `INTER_AREA` is `'opencv-area'`, which differs from
 *   `'area'`.
 */
export type Filter =
  | 'nearest'
  | 'bilinear'
  | 'bicubic'
  | 'area'
  | 'pillow-nearest'
  | 'pillow-bilinear'
  | 'pillow-bicubic'
  | 'pillow-lanczos'
  | 'opencv-nearest'
  | 'opencv-bilinear'
  | 'opencv-bicubic'
  | 'opencv-area';

/** The order of an image's axes: batch (N), channels (C), height (H) and width (W). */
export type ImageLayout = 'HWC' | 'CHW' | 'NHWC' | 'NCHW';

/** Options of {@link resizeArgmax}. */
export interface ResizeArgmaxOptions {
  /** The width of the result, in pixels. */
  width: number;
  /** The height of the result, in pixels. */
  height: number;
  /** The order of the image's axes: batch (N), height (H), width (W) and channels (C). By default `'HWC'`. */
  layout?: ImageLayout | undefined;
  /**
   * Lines up the centres of the corner pixels, so that they keep their values. It applies to `'bilinear'` and
   * `'bicubic'`, and is false by default. In PyTorch it is `align_corners`.
   */
  alignCorners?: boolean | undefined;
}

/** Options of {@link resize}. */
export interface ResizeOptions extends ResizeArgmaxOptions {
  /** How pixels are interpolated. By default `'bilinear'`. */
  filter?: Filter | undefined;
  /**
   * A tensor to write the result into, instead of a new one; the call returns it. It can be any view with the
   * result's dtype and shape.
   */
  out?: Tensor | undefined;
}

/**
 * Returns an image resized to `width` by `height` pixels, in the same dtype. Each channel is resized on its
 * own. By default the image is `[height, width, channels]` or `[height, width]`. It takes uint8 and floats of
 * up to 32 bits; the nearest filters also take bool and all other number dtypes.
 *
 * @example
 * resize(image, { width: 224, height: 224, filter: 'pillow-bicubic' });
 */
export function resize<D extends DType>(image: Tensor<D>, options: ResizeOptions): Tensor<D> {
  const settings = readOnce(options);
  return call<Tensor<D> | undefined>('resize', image, settings) ?? (settings.out as Tensor<D>);
}

/**
 * Turns a segmentation model's scores, with a channel for each class, into a map of classes of the given
 * size. It resizes the scores bilinearly, and returns the index of the highest channel at each pixel, so the
 * result has no channel axis. The resized scores are never stored. Of equal scores, the first class wins.
 *
 * @example
 * const labels = resizeArgmax(logits, { width: 1920, height: 1080, layout: 'NCHW' }); // [1, 1080, 1920]
 */
export function resizeArgmax(scores: Tensor, options: ResizeArgmaxOptions): Tensor<'int32'> {
  return call('resizeArgmax', scores, options);
}
