import type { DType } from '../runtime/dtypes.js';
import type { QuantizationOptions } from '../tensor/storage-options.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { readOnce } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Filter } from './resize.js';
import { callOnPixels, type PixelSource } from './source.js';
import { type PixelRegion, type Placement, type Rotation, type Transform, transformOf } from './transform.js';
import type { Border, Matrix } from './warp.js';

/** One number for all colour channels, or one for each channel, in the order that the result has them. */
export type PerChannel = number | readonly number[] | Float32Array | Float64Array;

/** Options of {@link preprocess}, in the order in which they apply. */
export interface PreprocessOptions<D extends DType = DType> {
  /**
   * The colour that shows through transparent pixels, from 0 to 255: one number, or one for each channel of
   * the result. By default alpha is ignored.
   */
  background?: PerChannel | undefined;
  /**
   * The part of the source to use, in pixels; by default all of it. It may reach outside the source if you
   * give `fill` or `border`. It may be fractional, like the `box` of Pillow's `resize`.
   */
  crop?: PixelRegion | undefined;
  /** Rotates the image clockwise by this many degrees, after the crop. By default 0. */
  rotate?: Rotation | undefined;
  /**
   * The width of the result, in pixels. If you give only `height`, the width follows from the aspect ratio.
   * With no size at all, the image is not resized.
   */
  width?: number | undefined;
  /**
   * The height of the result, in pixels. If you give only `width`, the height follows from the aspect ratio.
   * With no size at all, the image is not resized.
   */
  height?: number | undefined;
  /**
   * What to do when `width` and `height` have another aspect ratio than the image.
   *
   * - `'stretch'` (the default) distorts the image to that size.
   * - `'letterbox'` scales it to fit inside, and pads the rest with `fill`.
   * - `'cover'` scales it to fill that size, and cuts off the excess.
   * - `'inside'` scales it to fit inside, without padding, so the result may be smaller.
   * - `'closest'` scales it to match the side that needs less scaling, and neither pads nor cuts.
   */
  fit?: 'stretch' | 'letterbox' | 'cover' | 'inside' | 'closest' | undefined;
  /**
   * Resizes the image so that its shorter side has this many pixels, then crops its centre to `width` and
   * `height`, if they are given. Use it instead of `fit`. In torchvision it is `Resize(shortSide)`, then
   * `CenterCrop`.
   */
  shortSide?: number | undefined;
  /**
   * Resizes the image so that its longer side has this many pixels, as Segment Anything does. Use it instead
   * of `fit`. Together with `shortSide`, it is only an upper limit for the longer side, as in DETR.
   */
  longSide?: number | undefined;
  /**
   * Makes the result's width and height multiples of this many pixels. With `fit: 'letterbox'`, the image is
   * padded only up to the next multiple. Any other resize goes to the nearest one.
   */
  multipleOf?: number | undefined;
  /**
   * After resizing, cuts or pads the image to this size in pixels, as the function {@link cropOrPad} does. It
   * is the centre crop of Hugging Face's transformers.
   */
  cropOrPad?: { readonly width: number; readonly height: number } | undefined;
  /**
   * Where the image is placed when it is padded or cut. By default `'center'`; `'topLeft'` pads and cuts only
   * at the right and the bottom.
   */
  align?: 'center' | 'topLeft' | undefined;
  /**
   * A `[2, 3]` or `[3, 3]` matrix that maps points of the source to the result, as for {@link warp}. It
   * replaces the options that crop, rotate and resize, and needs `width` and `height`.
   */
  warp?: Matrix | undefined;
  /**
   * What `warp` or `crop` reads outside the source. `'constant'` (the default) is the colour `fill`, `'edge'`
   * repeats the nearest pixel, and `'reflect'` mirrors the image.
   */
  border?: Border | undefined;
  /**
   * How pixels are interpolated when resizing; by default `'bilinear'`. Use the filter that the model was
   * trained with. A `warp` takes only `'nearest'`, `'bilinear'` or `'bicubic'`.
   */
  filter?: Filter | undefined;
  /**
   * The colour of the padding, as pixel values (0 to 255) before `scale`, `mean` and `std` apply: one number,
   * or one for each channel of the result. By default 0.
   */
  fill?: PerChannel | undefined;
  /**
   * The colour channels of the result, and their order. By default `'rgb'`. `'gray'` is one channel: 0.299 R +
   * 0.587 G + 0.114 B.
   */
  channels?: 'rgb' | 'bgr' | 'gray' | undefined;
  /**
   * The factor for each pixel value, in `(pixel * scale - mean) / std`: `1 / 255` maps bytes to the range
   * from 0 to 1. By default 1, but you must give it if you give `mean` or `std`.
   */
  scale?: number | undefined;
  /**
   * The mean to subtract, in `(pixel * scale - mean) / std`: one number, or one for each channel of the
   * result. It needs `scale`. By default 0.
   */
  mean?: PerChannel | undefined;
  /**
   * The standard deviation to divide by, in `(pixel * scale - mean) / std`: one number, or one for each
   * channel of the result. It needs `scale`. By default 1.
   */
  std?: PerChannel | undefined;
  /**
   * The order of the result's axes. `'NCHW'` (the default) is `[1, channels, height, width]`, and `'NHWC'` is
   * `[1, height, width, channels]`.
   */
  layout?: 'NCHW' | 'NHWC' | undefined;
  /**
   * The type of the result's elements; by default that of `out`, or else float32. An integer dtype rounds to
   * the nearest, with halves to even, and clamps to its range.
   */
  dtype?: D | undefined;
  /**
   * Quantizes the result into an integer `dtype`: each value becomes `round(value / scale) + zeroPoint`, with
   * the scale and zero point given here. By default the quantization of `out`, if it has one.
   */
  quantization?: QuantizationOptions | undefined;
  /**
   * A tensor to write the result into, instead of a new one. It can be any view of the result's shape, with
   * or without the batch axis, such as `batch.index(i)`.
   */
  out?: Tensor<D> | undefined;
}

/**
 * What {@link preprocess} returns. Its `dispose()` frees the tensor that `preprocess` made. If you passed
 * `out`, that tensor is yours and is left alone.
 */
export interface Preprocessed<D extends DType = 'float32'> extends Freeable {
  /** The model's input, with a first (batch) axis of length 1. If you passed `out`, it is that tensor. */
  readonly tensor: Tensor<D>;
  /** Maps points and boxes between the source image and the model's input. */
  readonly transform: Transform;
}

/**
 * Turns an image into a model's input tensor. In one pass it crops, rotates, resizes, pads or crops again,
 * normalises the values and converts the dtype. A `warp` can replace the first four steps. By default the
 * tensor is float32 RGB, of shape `[1, 3, height, width]`.
 *
 * @example
 * const { tensor, transform } = preprocess(imageData, presets.yolo);
 */
export function preprocess<D extends DType = 'float32'>(
  source: PixelSource,
  options?: PreprocessOptions<D>,
): Preprocessed<D> {
  const settings = readOnce(options);
  const { made, placement } = callOnPixels('preprocess', source, settings) as {
    made: Tensor<D> | undefined;
    placement: Placement;
  };
  const tensor: Tensor<D> = made ?? (settings?.out as Tensor<D>);
  return defineDisposal({ tensor, transform: transformOf(placement) }, () => made?.dispose());
}
