import type { DType, FloatOf } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import { refuseSurplus } from '../runtime/surplus.js';
import type { NestedNumbers } from '../tensor/points.js';

/** A rectangle in pixels. Only a crop may be fractional. */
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
 * last axis is 2, for points `(x, y)`; 3, for points with a score, which is kept; or 4, for boxes `(x1, y1, x2, y2)`.
 * A box keeps its corners in order.
 */
export interface Transform {
  /** The part of the source that was used. */
  readonly crop: PixelRegion;
  /** How it was turned. */
  readonly rotate: Rotation;
  /** Where it lies in the result: inside the padding of a letterbox, or overhanging where it was cut off. */
  readonly picture: PixelRegion;
  /** The size of the result. */
  readonly target: { readonly width: number; readonly height: number };
  /**
   * The `[3, 3]` matrix, if there was a warp. `crop` and `picture` are then the whole source and the whole result, and
   * a box maps to the upright box around its four corners.
   */
  readonly warp?: readonly (readonly number[])[];
  /** Maps points or boxes from the model's input to the source image. */
  toSource<D extends DType>(this: void, pointsOrBoxes: Tensor<D>): Tensor<FloatOf<D>>;
  /** The same for plain arrays. */
  toSource(this: void, pointsOrBoxes: NestedNumbers): Tensor<'float64'>;
  /** Maps points or boxes from the source image to the model's input. */
  toTarget<D extends DType>(this: void, pointsOrBoxes: Tensor<D>): Tensor<FloatOf<D>>;
  /** The same for plain arrays. */
  toTarget(this: void, pointsOrBoxes: NestedNumbers): Tensor<'float64'>;
}

/**
 * A transform's data, as C++ gives and takes it.
 * @internal
 */
export type Placement = Omit<Transform, 'toSource' | 'toTarget'>;

/** @internal */
export function transformOf(placement: Placement): Transform {
  for (const part of [...Object.values(placement), ...(placement.warp ?? [])]) Object.freeze(part);
  const mapping =
    (op: 'toSource' | 'toTarget') =>
    (pointsOrBoxes: unknown, ...surplus: unknown[]) => {
      refuseSurplus(op, surplus[0], surplus[1]);
      return call<never>(op, pointsOrBoxes, placement);
    };
  return Object.freeze<Transform>({
    ...placement,
    toSource: mapping('toSource'),
    toTarget: mapping('toTarget'),
  });
}
