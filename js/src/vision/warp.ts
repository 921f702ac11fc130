import { call } from './call.js';
import type { DType, FloatOf, Scalar } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { DTypeOfPoints, NestedNumbers, Points } from '../tensor/points.js';
import type { PerChannel } from './preprocess.js';
import type { ImageLayout } from './resize.js';

/**
 * An affine matrix of shape `[2, 3]`, or a perspective one of `[3, 3]`, as a tensor or as arrays. As in OpenCV, it
 * takes a point `(x, y)` of the source to the result, and a pixel's centre is at whole coordinates.
 */
export type Matrix = Tensor | readonly ArrayLike<number>[];

/**
 * What lies outside a picture: `'constant'` is one value, `'edge'` repeats the nearest pixel, and `'reflect'` mirrors
 * the picture without repeating its edge.
 */
export type Border = 'constant' | 'edge' | 'reflect';

/** How a value is read between pixels. Bicubic is OpenCV's and PyTorch's. */
export type WarpFilter = 'nearest' | 'bilinear' | 'bicubic';

/** Options of {@link warp}. */
export interface WarpOptions {
  /** The width of the result, in pixels. */
  width: number;
  /** The height of the result, in pixels. */
  height: number;
  /** By default `'bilinear'`. */
  filter?: WarpFilter | undefined;
  /** By default `'constant'`. */
  border?: Border | undefined;
  /** The value of a constant border, or a number for each channel. By default 0. */
  fill?: Scalar | PerChannel | undefined;
  /** By default `'HWC'`, or at rank 2 `[height, width]`. */
  layout?: ImageLayout | undefined;
}

/**
 * Moves an image's pixels by an affine or perspective matrix, as `cv2.warpAffine` and `cv2.warpPerspective` do. It
 * keeps the dtype. To make a model's input in the same pass, give `preprocess` the matrix as `warp`.
 *
 * @example
 * warp(image, rotationMatrix({ x: 320, y: 240, degrees: 30 }), { width: 640, height: 480 });
 */
export function warp<D extends DType>(image: Tensor<D>, matrix: Matrix, options: WarpOptions): Tensor<D> {
  return call('warp', image, matrix, options);
}

/** Options of {@link gridSample}. */
export interface GridSampleOptions {
  /** By default `'bilinear'`. */
  filter?: WarpFilter | undefined;
  /** PyTorch's `'zeros'` is `'constant'`, the default. Its `'border'` is `'edge'`, and its `'reflection'` `'reflect'`. */
  border?: Border | undefined;
  /** Whether -1 and 1 are the centres of the outermost pixels. By default they are their outer edges. */
  alignCorners?: boolean | undefined;
}

/**
 * Reads an image of shape `[batch, channels, height, width]` at the points of a grid, as PyTorch's `grid_sample` does.
 * The grid has shape `[batch, rows, columns, 2]`, with x and y from -1 to 1 across the image. The result has shape
 * `[batch, channels, rows, columns]` and the image's dtype.
 */
export function gridSample<D extends DType>(
  image: Tensor<D>,
  grid: Tensor | NestedNumbers,
  options?: GridSampleOptions,
): Tensor<D> {
  return call('gridSample', image, grid, options);
}

/**
 * What a transform may do. A `'similarity'` shifts, turns and scales, an `'affine'` one also stretches and shears, and
 * a `'perspective'` one also tilts.
 */
export type TransformKind = 'similarity' | 'affine' | 'perspective';

/**
 * The `[3, 3]` matrix that best takes each point of `from` to its partner in `to`, as scikit-image's
 * `estimate_transform` finds it. The three kinds need at least 2, 3 and 4 points, and fit that many exactly.
 *
 * @example
 * const matrix = estimateTransform(corners, [[0, 0], [200, 0], [200, 48], [0, 48]], 'perspective');
 */
export function estimateTransform(from: Points, to: Points, kind: TransformKind): Tensor<'float64'> {
  return call('estimateTransform', from, to, kind);
}

/** Options of {@link rotationMatrix}. */
export interface RotationOptions {
  /** The x of the point that stays where it is. */
  x: number;
  /** The y of that point. */
  y: number;
  /** The angle, counter-clockwise on the screen. */
  degrees: number;
  /** How much the picture grows. By default 1. */
  scale?: number | undefined;
}

/** The `[3, 3]` matrix that turns and scales around a point, as `cv2.getRotationMatrix2D` gives it. */
export function rotationMatrix(options: RotationOptions): Tensor<'float64'> {
  return call('rotationMatrix', options);
}

/** Applies a matrix to points, which lie along a last axis of `(x, y)`, as `cv2.perspectiveTransform` does. */
export function transformPoints<P extends Tensor | NestedNumbers>(
  points: P,
  matrix: Matrix,
): Tensor<FloatOf<DTypeOfPoints<P>>> {
  return call('transformPoints', points, matrix);
}
