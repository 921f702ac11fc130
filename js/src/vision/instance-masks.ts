import { call, readOnce } from './call.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';
import type { NestedNumbers } from '../tensor/points.js';
import type { Transform } from './transform.js';

/** Options of {@link instanceMasks}. */
export interface InstanceMasksOptions {
  /** What `preprocess` gave with the model's input. It must not have a warp. */
  transform: Transform;
  /** Cuts a centred letterbox's padding off the prototypes in whole cells, as Ultralytics' `retina_masks=True` does. */
  retinaMasks?: boolean | undefined;
}

/** The mask of one detection, as large as its box. */
export interface InstanceMask {
  /** `[height, width]`. It is empty if the box holds no pixel of the picture. */
  readonly mask: Tensor<'bool'>;
  /** The picture's column of its left edge. */
  readonly x: number;
  /** The picture's row of its top edge. */
  readonly y: number;
}

/**
 * The masks of a YOLO segmentation model, at the picture's resolution. Each is computed only inside its box.
 * `coefficients` is `[n, k]`, `prototypes` `[k, height, width]` with or without a batch axis, and `boxes` `[n, 4]`, as
 * xyxy in the picture's pixels. Disposing the array disposes them all.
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
