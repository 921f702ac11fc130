import type { DType, FloatOf, Promote } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/** What a box's four numbers are: two corners, the top-left corner and the size, or the centre and the size. */
export type BoxFormat = 'xyxy' | 'xywh' | 'cxcywh';

/** Options of `nms`. */
export interface NmsOptions {
  /** From 0 to 1. A box is dropped if its IoU with a better box that was kept is above this. */
  iouThreshold: number;
  /** Only boxes that score above this take part. */
  scoreThreshold?: number | undefined;
  /** A whole number for each box. Boxes of different classes never suppress each other. */
  classes?: Tensor | undefined;
  /** The most boxes to keep. */
  limit?: number | undefined;
}

/** Rewrites boxes, which lie along a last axis of 4, in another format. Integers give float32. */
export function convertBoxes<D extends DType>(
  boxes: Tensor<D>,
  from: BoxFormat,
  to: BoxFormat,
): Tensor<FloatOf<D>> {
  return call('convertBoxes', boxes, from, to);
}

/**
 * The intersection over union of each pair of `xyxy` boxes: `[n, 4]` and `[m, 4]` give `[n, m]`. Two boxes without
 * area give NaN, as in torchvision.
 *
 * Rotated boxes are `[n, 5]`: the centre's x and y, the width, the height, and the angle in radians, clockwise on the
 * screen. Their overlap is exact.
 */
export function boxIou<A extends DType, B extends DType>(
  a: Tensor<A>,
  b: Tensor<B>,
): Tensor<FloatOf<Promote<A, B>>> {
  return call('boxIou', a, b);
}

/**
 * Non-maximum suppression of `xyxy` boxes `[n, 4]` with scores `[n]`. Gives the indices of the boxes that remain,
 * best first, and none if there are no detections. Ties go to the first, and a box that scores NaN is dropped. Boxes
 * of `[n, 5]` are rotated ones, as in {@link boxIou}.
 *
 * @example
 * const kept = nms(boxes, scores, { iouThreshold: 0.45, scoreThreshold: 0.25, classes });
 * boxes.take(kept, 0).toArray();
 */
export function nms(boxes: Tensor, scores: Tensor, options: NmsOptions): Tensor<'int32'> {
  return call('nms', boxes, scores, options);
}
