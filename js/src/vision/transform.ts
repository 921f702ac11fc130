import type { DType, FloatOf } from '../runtime/dtypes.js';
import { call } from '../runtime/call.js';
import type { Tensor } from '../runtime/handle.js';

/** A rectangle of whole pixels. */
export interface PixelRegion {
  /** The left edge. */
  readonly x: number;
  /** The top edge. */
  readonly y: number;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
}

/** Degrees, clockwise. */
export type Rotation = 0 | 90 | 180 | 270;

/**
 * How `preprocess` moved the pixels. It holds no memory, and outlives the tensor.
 *
 * Coordinates are continuous, from the image's top left corner, and are never clamped. They come as tensors whose
 * last axis is 2, for points `(x, y)`, or 4, for boxes `(x1, y1, x2, y2)`. A box keeps its corners in order.
 */
export interface Transform {
  /** The part of the source that was used. */
  readonly crop: PixelRegion;
  /** How it was turned. */
  readonly rotate: Rotation;
  /** Where it lies in the result: inside the padding of a letterbox, or overhanging where it was cut off. */
  readonly picture: PixelRegion;
  /** Maps points or boxes from the model's input to the source image. */
  toSource<D extends DType>(this: void, pointsOrBoxes: Tensor<D>): Tensor<FloatOf<D>>;
  /** Maps points or boxes from the source image to the model's input. */
  toTarget<D extends DType>(this: void, pointsOrBoxes: Tensor<D>): Tensor<FloatOf<D>>;
}

type RegionList = [x: number, y: number, width: number, height: number];

/** @internal */
export type TransformParts = [crop: RegionList, rotate: Rotation, picture: RegionList];

const regionOf = ([x, y, width, height]: RegionList): PixelRegion => Object.freeze({ x, y, width, height });

/** @internal */
export function transformOf(parts: TransformParts): Transform {
  const [crop, rotate, picture] = [regionOf(parts[0]), parts[1], regionOf(parts[2])];
  return Object.freeze<Transform>({
    crop,
    rotate,
    picture,
    toSource: (pointsOrBoxes) => call('toSource', pointsOrBoxes, crop, rotate, picture),
    toTarget: (pointsOrBoxes) => call('toTarget', pointsOrBoxes, crop, rotate, picture),
  });
}
