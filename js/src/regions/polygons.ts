import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { DTypeOfPoints, Points } from '../tensor/points.js';

/**
 * Returns the corners of the smallest convex polygon around the points: the outline that a rubber band would
 * take. They have shape `[n, 2]`, and run clockwise on the screen.
 */
export function convexHull<P extends Points>(points: P): Tensor<DTypeOfPoints<P>> {
  return call('convexHull', points);
}

/**
 * Returns the four corners of the smallest rectangle around the points, at any angle. They have shape
 * `[4, 2]`, and run clockwise on the screen from the lowest corner. Without points, the result is empty. In
 * OpenCV it is `boxPoints(minAreaRect(points))`.
 */
export function minAreaRect(points: Points): Tensor<'float32'> {
  return call('minAreaRect', points);
}

/** Options of {@link polygonArea}. */
export interface PolygonAreaOptions {
  /** Makes the area negative if the polygon runs counter-clockwise on the screen. By default false. */
  oriented?: boolean | undefined;
}

/**
 * Returns the area inside a polygon. An outline from `findContours` runs through the centres of pixels, so
 * its area is less than the region's number of pixels. In OpenCV it is `contourArea`.
 */
export function polygonArea(points: Points, options?: PolygonAreaOptions): number {
  return call('polygonArea', points, options);
}

/** Options of {@link polygonLength} and {@link simplifyPolygon}. */
export interface PathOptions {
  /** Whether the last point is joined to the first. By default true. */
  closed?: boolean | undefined;
}

/** Returns the length of a polygon's outline. In OpenCV it is `arcLength`. */
export function polygonLength(points: Points, options?: PathOptions): number {
  return call('polygonLength', points, options);
}

/**
 * Returns a polygon with fewer points. It drops those that lie within about `tolerance` pixels of the outline
 * through the remaining ones. In OpenCV it is `approxPolyDP`.
 *
 * @example
 * const corners = simplifyPolygon(contour, 0.02 * polygonLength(contour));
 */
export function simplifyPolygon<P extends Points>(
  points: P,
  tolerance: number,
  options?: PathOptions,
): Tensor<DTypeOfPoints<P>> {
  return call('simplifyPolygon', points, tolerance, options);
}

/** Options of {@link fillPolygon}. */
export interface FillPolygonOptions {
  /** The width of the mask, in pixels. */
  width: number;
  /** The height of the mask, in pixels. */
  height: number;
}

/**
 * Draws a polygon as a bool mask of shape `[height, width]`, which is true inside it and on its outline.
 * Points are rounded to whole pixels, and may lie outside the mask. Given an array of polygons, one inside
 * another makes a hole. In OpenCV it is `fillPoly`.
 */
export function fillPolygon(points: Points | readonly Points[], options: FillPolygonOptions): Tensor<'bool'> {
  return call('fillPolygon', points, options);
}
