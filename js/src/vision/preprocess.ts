import type { DType } from '../runtime/dtypes.js';
import type { QuantizationOptions } from '../tensor/storage-options.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { readOnce } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Filter } from './resize.js';
import { callOnPixels, type PixelSource } from './source.js';
import { type PixelRegion, type Placement, type Rotation, type Transform, transformOf } from './transform.js';
import type { Border, Matrix } from './warp.js';

/** One number for all channels, or one for each in the order of the result. */
export type PerChannel = number | readonly number[] | Float32Array | Float64Array;

/** Options of {@link preprocess}, in the order in which they apply. */
export interface PreprocessOptions<D extends DType = DType> {
  /** The colour that shows through a source with alpha, given as `fill` is. Without it, alpha is dropped. */
  background?: PerChannel | undefined;
  /**
   * The part of the source to use. It may be fractional, as the `box` of Pillow's `resize`. It may reach outside the
   * source if `fill` or `border` is given.
   */
  crop?: PixelRegion | undefined;
  /** Degrees, clockwise. */
  rotate?: Rotation | undefined;
  /** Of the result. Without it the aspect ratio is kept, and without either side there is no resize. */
  width?: number | undefined;
  /** Of the result, as `width`. */
  height?: number | undefined;
  /**
   * How to meet another aspect ratio. `'stretch'` (the default) distorts, `'letterbox'` pads with `fill`, and `'cover'`
   * cuts off the excess. With the other two the result is just the scaled picture: `'inside'` makes it fit, and
   * `'closest'` meets the side that needs less scaling.
   */
  fit?: 'stretch' | 'letterbox' | 'cover' | 'inside' | 'closest' | undefined;
  /** In place of `fit`: torchvision's `Resize(shortSide)`, then its `CenterCrop` to `width` and `height`. */
  shortSide?: number | undefined;
  /** As `shortSide`, for the longer side: Segment Anything's rule. With `shortSide` it is a cap, as in DETR. */
  longSide?: number | undefined;
  /** Makes the sides multiples of this. A letterbox pads only up to the next; any other resize goes to the nearest. */
  multipleOf?: number | undefined;
  /** Then cuts or pads to this size, as the function {@link cropOrPad} does. It is the centre crop of transformers. */
  cropOrPad?: { readonly width: number; readonly height: number } | undefined;
  /** Where the picture lies when it is padded or cut. By default `'center'`. */
  align?: 'center' | 'topLeft' | undefined;
  /** In place of all that places the picture: a matrix, as for {@link warp}. It needs `width` and `height`. */
  warp?: Matrix | undefined;
  /** What a warp or a crop finds outside the source. By default `'constant'`, which is `fill`. */
  border?: Border | undefined;
  /** By default `'bilinear'`. A warp takes `'nearest'`, `'bilinear'` or `'bicubic'`. */
  filter?: Filter | undefined;
  /** The padding, in pixel units. By default 0. */
  fill?: PerChannel | undefined;
  /** By default `'rgb'`. Grey is 0.299 R + 0.587 G + 0.114 B. */
  channels?: 'rgb' | 'bgr' | 'gray' | undefined;
  /** A value is `(pixel * scale - mean) / std`. It is 1 by default, but must be given with `mean` or `std`. */
  scale?: number | undefined;
  /** By default 0. */
  mean?: PerChannel | undefined;
  /** By default 1. */
  std?: PerChannel | undefined;
  /** By default `'NCHW'`. */
  layout?: 'NCHW' | 'NHWC' | undefined;
  /** By default that of `out`, or float32. An integer dtype rounds halves to even, and saturates. */
  dtype?: D | undefined;
  /** Quantizes the values into an integer dtype. By default that of `out`. */
  quantization?: QuantizationOptions | undefined;
  /** Where to write: any view of the result's shape, with or without the batch axis, such as `batch.index(i)`. */
  out?: Tensor<D> | undefined;
}

/** What {@link preprocess} returns. Disposing it disposes the tensor, unless that is the caller's `out`. */
export interface Preprocessed<D extends DType = 'float32'> extends Freeable {
  /** The model's input, with a batch axis of 1; or `out` itself. */
  readonly tensor: Tensor<D>;
  /** Maps points and boxes between the source and the tensor. */
  readonly transform: Transform;
}

/**
 * Turns an image into a model's input in one pass: crop, rotate, resize, pad or crop again, normalise,
 * and cast. A `warp` can take the place of the first four.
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
