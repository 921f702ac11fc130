import type { DType } from '../runtime/dtypes.js';
import { call, readOnce } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/**
 * The first four are PyTorch's `interpolate`, without antialiasing. The `pillow-` filters give Pillow's bytes, and
 * so those of torchvision's transforms on a PIL image. The `opencv-` filters are those of `cv2.resize`, whose
 * `INTER_AREA` is not PyTorch's `'area'`.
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
  /** Of the result, in pixels. */
  width: number;
  /** Of the result, in pixels. */
  height: number;
  /** By default `'HWC'`. */
  layout?: ImageLayout | undefined;
  /** PyTorch's `align_corners`, for `'bilinear'` and `'bicubic'`: the corner pixels keep their values. */
  alignCorners?: boolean | undefined;
}

/** Options of {@link resize}. */
export interface ResizeOptions extends ResizeArgmaxOptions {
  /** By default `'bilinear'`. */
  filter?: Filter | undefined;
  /** Where to write: any view of the result's dtype and shape. It is what the call returns. */
  out?: Tensor | undefined;
}

/**
 * Resizes each channel on its own, and keeps the dtype. It takes uint8 and floats of up to 32 bits, and with a
 * nearest filter also bool and all other numbers. Without a layout, rank 2 is `[height, width]`.
 *
 * @example
 * resize(image, { width: 224, height: 224, filter: 'pillow-bicubic' });
 */
export function resize<D extends DType>(image: Tensor<D>, options: ResizeOptions): Tensor<D> {
  const settings = readOnce(options);
  return call<Tensor<D> | undefined>('resize', image, settings) ?? (settings.out as Tensor<D>);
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
