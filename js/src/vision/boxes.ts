import type { DType, FloatOf, Promote } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/**
 * What a box's four numbers mean. `'xyxy'` is the top left and bottom right corners. `'xywh'` is the top left
 * corner, the width and the height. `'cxcywh'` is the centre, the width and the height.
 */
export type BoxFormat = 'xyxy' | 'xywh' | 'cxcywh';

/** Options of `nms`. */
export interface NmsOptions {
  /**
   * How much two boxes may overlap, from 0 to 1, as their intersection over union (IoU). A box is dropped if
   * it overlaps a kept box with a higher score by more than this.
   */
  iouThreshold: number;
  /** Drops every box whose score is not above this. By default there is no threshold. */
  scoreThreshold?: number | undefined;
  /**
   * The class of each box, as a whole number. Boxes of different classes never suppress each other. By
   * default all boxes are of one class.
   */
  classes?: Tensor | undefined;
  /** The most boxes to keep. By default there is no limit. */
  limit?: number | undefined;
}

/**
 * Returns boxes converted from one format to another. The last axis holds the four numbers of each box.
 * Integers give float32.
 *
 * @example
 * convertBoxes(tensor([[5, 5, 4, 2]]), 'cxcywh', 'xyxy').toArray(); // => [[3, 4, 7, 6]]
 */
export function convertBoxes<D extends DType>(
  boxes: Tensor<D>,
  from: BoxFormat,
  to: BoxFormat,
): Tensor<FloatOf<D>> {
  return call('convertBoxes', boxes, from, to);
}

/**
 * Returns how much each box of `a` overlaps each box of `b`, from 0 to 1: the area of their intersection over
 * that of their union (IoU). Boxes are `(x1, y1, x2, y2)`, and shapes `[n, 4]` and `[m, 4]` give `[n, m]`.
 * Two boxes without area give NaN, as in torchvision.
 *
 * For rotated boxes, pass `[n, 5]`: the centre's x and y, the width, the height, and the angle in radians,
 * clockwise on the screen. Their overlap is computed exactly.
 */
export function boxIou<A extends DType, B extends DType>(
  a: Tensor<A>,
  b: Tensor<B>,
): Tensor<FloatOf<Promote<A, B>>> {
  return call('boxIou', a, b);
}

/**
 * Removes duplicate detections (non-maximum suppression): of boxes that overlap too much, it keeps the one
 * with the highest score. It returns the indices of the kept boxes, highest score first, or an empty tensor
 * if there are none.
 *
 * `boxes` is `[n, 4]`, each `(x1, y1, x2, y2)`, or `[n, 5]` for rotated boxes as {@link boxIou} takes them.
 * `scores` is `[n]`. Of equal scores the first wins, and a box whose score is NaN is dropped.
 *
 * @example
 * const kept = nms(boxes, scores, { iouThreshold: 0.45, scoreThreshold: 0.25, classes });
 * boxes.take(kept, 0).toArray();
 */
export function nms(boxes: Tensor, scores: Tensor, options: NmsOptions): Tensor<'int32'> {
  return call('nms', boxes, scores, options);
}
