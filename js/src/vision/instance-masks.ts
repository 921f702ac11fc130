import { call, readOnce } from './call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';
import type { NestedNumbers } from '../tensor/points.js';
import type { Transform } from './transform.js';

/** Options of {@link instanceMasks}. */
export interface InstanceMasksOptions {
  /** The `transform` that `preprocess` returned with the model's input. It must not have a warp. */
  transform: Transform;
  /**
   * Gives the masks of Ultralytics' `retina_masks=True`, which first cuts a centred letterbox's padding off
   * the prototype masks, in whole pixels of those. By default false.
   */
  retinaMasks?: boolean | undefined;
}

/**
 * The mask of one detected object. It covers only the object's box, whose top left corner is at `x` and `y`.
 */
export interface InstanceMask {
  /**
   * True for each pixel of the object, with shape `[height, width]`. It is empty if the box holds no pixel of
   * the image.
   */
  readonly mask: Tensor<'bool'>;
  /** The left edge of the mask, in pixels of the source image. */
  readonly x: number;
  /** The top edge of the mask, in pixels of the source image. */
  readonly y: number;
}

/**
 * Turns the outputs of a YOLO segmentation model into a mask for each detected object, at the source image's
 * resolution. Each mask is computed only inside its box. Disposing the array disposes every mask.
 *
 * - `prototypes` are the model's `k` shared masks: `[k, height, width]`, with or without a batch axis.
 * - `coefficients` are the weights with which each of the `n` objects mixes them: `[n, k]`.
 * - `boxes` are `[n, 4]`, each `(x1, y1, x2, y2)` in pixels of the source image.
 *
 * @example
 * const masks = instanceMasks(coefficients, prototypes, transform.toSource(boxes), { transform });
 */
export function instanceMasks(
  coefficients: Tensor,
  prototypes: Tensor,
  boxes: Tensor | NestedNumbers,
  options: InstanceMasksOptions,
): InstanceMask[] & Freeable {
  const given = [coefficients, prototypes, boxes, readOnce(options)];
  const masks: InstanceMask[] = [];
  const made: Tensor[] = [];
  const dispose = (): void => {
    for (const mask of made) mask.dispose();
  };
  try {
    // A call for each, so that earlier masks can leave the heap.
    for (let row = 0, count = call<number>('instanceMasks', ...given); row < count; row++) {
      const found = call<InstanceMask>('instanceMasks', ...given, row);
      masks.push(found);
      made.push(found.mask);
    }
  } catch (error) {
    dispose();
    throw error;
  }
  return defineDisposal(masks, dispose);
}
