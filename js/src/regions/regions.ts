import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';

/** Options of {@link connectedComponents}. */
export interface ComponentsOptions {
  /**
   * Which neighbours count as touching. With 8 (the default), pixels that meet at a corner do. With 4, they
   * must share a side.
   */
  connectivity?: 4 | 8 | undefined;
}

/**
 * The regions that `connectedComponents` found. Row `i` of `boxes`, `areas` and `centroids` describes the
 * region with label `i + 1`. Its `dispose()` frees all four tensors.
 */
export interface Components extends Freeable {
  /** The number of regions. */
  readonly count: number;
  /**
   * The number of each pixel's region, or 0 for the background, in the mask's shape. Regions are numbered
   * from 1, in the order of their first pixels.
   */
  readonly labels: Tensor<'int32'>;
  /**
   * The bounding box of each region, with shape `[count, 4]`: left, top, right and bottom. Right and bottom
   * are just past the last pixel.
   */
  readonly boxes: Tensor<'int32'>;
  /** The number of pixels in each region, with shape `[count]`. */
  readonly areas: Tensor<'int32'>;
  /** The centre of each region, with shape `[count, 2]`: the mean x and y of its pixels. */
  readonly centroids: Tensor<'float64'>;
}

/**
 * Finds the regions of touching pixels in a mask, then numbers and measures them. The mask has shape
 * `[height, width]`, and every pixel that is true or non-zero belongs to a region. The numbering is that of
 * SciPy's `ndimage.label`.
 *
 * @example
 * const { count, boxes } = connectedComponents(probabilities.gt(0.5));
 */
export function connectedComponents(mask: Tensor, options?: ComponentsOptions): Components {
  return disposable(call<Omit<Components, keyof Freeable>>('connectedComponents', mask, options));
}

/** Options of {@link findContours}. */
export interface ContoursOptions {
  /**
   * Also returns the outlines of holes, and of whatever lies in them. By default false. In OpenCV it is
   * `RETR_LIST` instead of `RETR_EXTERNAL`.
   */
  holes?: boolean | undefined;
}

/**
 * Returns the outline of each region in a mask, as a polygon. The mask has shape `[height, width]`, and every
 * pixel that is true or non-zero belongs to a region. Each outline has shape `[n, 2]`: the `(x, y)` of the
 * pixels where it turns. Disposing the array disposes every outline.
 *
 * The points and their order are those of OpenCV's `findContours` with `CHAIN_APPROX_SIMPLE`.
 */
export function findContours(mask: Tensor, options?: ContoursOptions): Tensor<'int32'>[] & Freeable {
  return disposable(call<Tensor<'int32'>[]>('findContours', mask, options));
}
