import { call } from './call.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';

/** Options of {@link connectedComponents}. */
export interface ComponentsOptions {
  /** With 8, the default, pixels that meet at a corner are connected. With 4, they must share a side. */
  connectivity?: 4 | 8 | undefined;
}

/** The regions of a mask. Row `i` of the last three describes label `i + 1`. Disposing it disposes all four tensors. */
export interface Components extends Freeable {
  /** The number of regions. */
  readonly count: number;
  /** The mask's shape, with 0 for the background. Regions are numbered from 1, in the order of their first pixels. */
  readonly labels: Tensor<'int32'>;
  /** `[count, 4]`: left, top, right and bottom, where right and bottom are just past the last pixel. */
  readonly boxes: Tensor<'int32'>;
  /** `[count]`: the number of pixels in each region. */
  readonly areas: Tensor<'int32'>;
  /** `[count, 2]`: the mean x and y of each region's pixels. */
  readonly centroids: Tensor<'float64'>;
}

/**
 * Labels and measures the connected regions of a mask of shape `[height, width]`, in which all but zero is set. The
 * labels are those of `scipy.ndimage.label`.
 *
 * @example
 * const { count, boxes } = connectedComponents(probabilities.gt(0.5));
 */
export function connectedComponents(mask: Tensor, options?: ComponentsOptions): Components {
  return disposable(call<Omit<Components, keyof Freeable>>('connectedComponents', mask, options));
}

/** Options of {@link findContours}. */
export interface ContoursOptions {
  /** Also gives the outlines of holes, and of whatever lies in them: OpenCV's `RETR_LIST`, not `RETR_EXTERNAL`. */
  holes?: boolean | undefined;
}

/**
 * The outlines of the regions in a mask of shape `[height, width]`, in which all but zero is set. Each is the `[n, 2]`
 * pixels at which it turns, as `cv2.findContours` gives them with `CHAIN_APPROX_SIMPLE`, and in the same order.
 * Disposing the array disposes them all.
 */
export function findContours(mask: Tensor, options?: ContoursOptions): Tensor<'int32'>[] & Freeable {
  return disposable(call<Tensor<'int32'>[]>('findContours', mask, options));
}
