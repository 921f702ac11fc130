import { call } from './call.js';
import type { DType, FloatOf, Scalar } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { DTypeOfPoints, NestedNumbers, Points } from '../tensor/points.js';
import type { PerChannel } from './preprocess.js';
import type { ImageLayout } from './resize.js';

/**
 * A matrix that maps each point `(x, y)` of the source to the result, as a tensor or nested arrays. Its shape
 * is `[2, 3]` for an affine transform (shift, rotate, scale, shear), or `[3, 3]` for one with perspective. As
 * in OpenCV, a pixel's centre is at whole coordinates.
 */
export type Matrix = Tensor | readonly ArrayLike<number>[];

/**
 * What is read outside an image: `'constant'` is one fixed value, `'edge'` repeats the nearest pixel, and
 * `'reflect'` mirrors the image without repeating its outermost pixels.
 */
export type Border = 'constant' | 'edge' | 'reflect';

/**
 * How a value between pixels is interpolated: from the nearest pixel, from 2 by 2 pixels (`'bilinear'`) or
 * from 4 by 4 (`'bicubic'`, as in OpenCV and PyTorch).
 */
export type WarpFilter = 'nearest' | 'bilinear' | 'bicubic';

/** Options of {@link warp}. */
export interface WarpOptions {
  /** The width of the result, in pixels. */
  width: number;
  /** The height of the result, in pixels. */
  height: number;
  /** How a value between pixels is interpolated. By default `'bilinear'`. */
  filter?: WarpFilter | undefined;
  /**
   * What is read outside the image. `'constant'` (the default) is the value `fill`, `'edge'` repeats the
   * nearest pixel, and `'reflect'` mirrors the image.
   */
  border?: Border | undefined;
  /**
   * The value outside the image when `border` is `'constant'`: one value, or one for each channel. By default 0.
   */
  fill?: Scalar | PerChannel | undefined;
  /**
   * The order of the image's axes: batch (N), height (H), width (W) and channels (C). By default `'HWC'`, or
   * `[height, width]` for a tensor with two axes.
   */
  layout?: ImageLayout | undefined;
}

/**
 * Returns an image shifted, rotated, scaled or put in perspective by a matrix, in the same dtype. To make a
 * model's input in the same pass, give the matrix to `preprocess` as its `warp` option instead. In OpenCV it
 * is `warpAffine` and `warpPerspective`.
 *
 * @example
 * warp(image, rotationMatrix({ x: 320, y: 240, degrees: 30 }), { width: 640, height: 480 });
 */
export function warp<D extends DType>(image: Tensor<D>, matrix: Matrix, options: WarpOptions): Tensor<D> {
  return call('warp', image, matrix, options);
}

/** Options of {@link gridSample}. */
export interface GridSampleOptions {
  /** How a value between pixels is interpolated. By default `'bilinear'`. */
  filter?: WarpFilter | undefined;
  /**
   * What is read outside the image. `'constant'` (the default) is zero, `'edge'` repeats the nearest pixel,
   * and `'reflect'` mirrors the image. PyTorch calls them `'zeros'`, `'border'` and `'reflection'`.
   */
  border?: Border | undefined;
  /**
   * Whether the grid's -1 and 1 are the centres of the outermost pixels. By default false: they are the
   * image's outer edges.
   */
  alignCorners?: boolean | undefined;
}

/**
 * Builds a new image by reading `image` at the position that `grid` gives for each new pixel.
 *
 * `image` has shape `[batch, channels, height, width]`. `grid` has shape `[batch, rows, columns, 2]`, and
 * holds x and y, which run from -1 to 1 across the image. The result has shape
 * `[batch, channels, rows, columns]` and the image's dtype. In PyTorch it is `grid_sample`.
 */
export function gridSample<D extends DType>(
  image: Tensor<D>,
  grid: Tensor | NestedNumbers,
  options?: GridSampleOptions,
): Tensor<D> {
  return call('gridSample', image, grid, options);
}

/**
 * What the matrix from `estimateTransform` may do. `'similarity'` shifts, rotates and scales, `'affine'` also
 * stretches and shears, and `'perspective'` also tilts.
 */
export type TransformKind = 'similarity' | 'affine' | 'perspective';

/**
 * Returns the `[3, 3]` matrix that best maps each point of `from` to the matching point of `to`.
 * `'similarity'` needs at least 2 points, `'affine'` 3 and `'perspective'` 4; with just that many, the fit is
 * exact. In scikit-image it is `estimate_transform`.
 *
 * @example
 * const matrix = estimateTransform(corners, [[0, 0], [200, 0], [200, 48], [0, 48]], 'perspective');
 */
export function estimateTransform(from: Points, to: Points, kind: TransformKind): Tensor<'float64'> {
  return call('estimateTransform', from, to, kind);
}

/** Options of {@link rotationMatrix}. */
export interface RotationOptions {
  /** The x coordinate of the point to rotate around, in pixels. */
  x: number;
  /** The y coordinate of the point to rotate around, in pixels. */
  y: number;
  /** The angle in degrees, counter-clockwise on the screen. */
  degrees: number;
  /** The factor by which the image is enlarged. By default 1. */
  scale?: number | undefined;
}

/**
 * Returns the `[3, 3]` matrix that rotates and scales around a point, to pass to `warp`. In OpenCV it is
 * `getRotationMatrix2D`.
 */
export function rotationMatrix(options: RotationOptions): Tensor<'float64'> {
  return call('rotationMatrix', options);
}

/**
 * Returns points mapped by a `[2, 3]` or `[3, 3]` matrix. The last axis of `points` holds `(x, y)`. In OpenCV
 * it is `perspectiveTransform`.
 *
 * @example
 * transformPoints([[1, 2]], [[1, 0, 10], [0, 1, 20]]).toArray(); // => [[11, 22]]
 */
export function transformPoints<P extends Tensor | NestedNumbers>(
  points: P,
  matrix: Matrix,
): Tensor<FloatOf<DTypeOfPoints<P>>> {
  return call('transformPoints', points, matrix);
}
