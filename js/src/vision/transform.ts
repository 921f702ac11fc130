import type { DType, FloatOf } from '../runtime/dtypes.js';
import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import { refuseSurplus } from '../runtime/surplus.js';
import type { NestedNumbers } from '../tensor/points.js';

/** A rectangle in an image, in pixels. Only a crop may have fractional values. */
export interface PixelRegion {
  /** The left edge, in pixels from the left of the image. */
  readonly x: number;
  /** The top edge, in pixels from the top of the image. */
  readonly y: number;
  /** The width of the rectangle, in pixels. */
  readonly width: number;
  /** The height of the rectangle, in pixels. */
  readonly height: number;
}

/** A clockwise rotation, in degrees. */
export type Rotation = 0 | 90 | 180 | 270;

/**
 * Records how `preprocess` cropped, turned and resized an image, and maps points and boxes between that image
 * and the model's input. It needs no disposal, and still works after the tensor is disposed.
 *
 * Coordinates are in pixels from the top left corner, so the first pixel's centre is `(0.5, 0.5)`. They are
 * never clamped to the image. Their last axis has length 2 for points `(x, y)`, 3 for points with a score,
 * which is left unchanged, or 4 for boxes `(x1, y1, x2, y2)`. A box keeps its corners in order, even through
 * a rotation.
 */
export interface Transform {
  /** The part of the source image that was used, in the source's pixels. */
  readonly crop: PixelRegion;
  /** How far the image was rotated, in degrees clockwise. */
  readonly rotate: Rotation;
  /**
   * Where the resized image lies in the model's input, in pixels. It is smaller than the input where padding
   * was added, and reaches outside where the image was cut off.
   */
  readonly picture: PixelRegion;
  /** The size of the model's input, in pixels. */
  readonly target: { readonly width: number; readonly height: number };
  /**
   * The `[3, 3]` matrix, if `preprocess` was given a `warp`. `crop` is then the whole source and `picture`
   * the whole result, and a box maps to the upright box around its four corners.
   */
  readonly warp?: readonly (readonly number[])[];
  /**
   * Maps points `(x, y)` or boxes `(x1, y1, x2, y2)` from the model's input back to the source image, in
   * pixels.
   */
  toSource<D extends DType>(this: void, pointsOrBoxes: Tensor<D>): Tensor<FloatOf<D>>;
  /**
   * Maps points `[x, y]` or boxes `[x1, y1, x2, y2]`, given as plain arrays, from the model's input back to
   * the source image, in pixels.
   */
  toSource(this: void, pointsOrBoxes: NestedNumbers): Tensor<'float64'>;
  /**
   * Maps points `(x, y)` or boxes `(x1, y1, x2, y2)` from the source image to the model's input, in pixels.
   */
  toTarget<D extends DType>(this: void, pointsOrBoxes: Tensor<D>): Tensor<FloatOf<D>>;
  /**
   * Maps points `[x, y]` or boxes `[x1, y1, x2, y2]`, given as plain arrays, from the source image to the
   * model's input, in pixels.
   */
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
