import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { DTypeOfPoints, Points } from '../tensor/points.js';

/** The points that are corners of the smallest convex polygon around them all, clockwise on the screen. */
export function convexHull<P extends Points>(points: P): Tensor<DTypeOfPoints<P>> {
  return call('convexHull', points);
}

/**
 * The four corners of the smallest rectangle around the points, at any angle: `cv2.boxPoints(cv2.minAreaRect(points))`.
 * They run clockwise on the screen from the lowest corner. No points give no corners.
 */
export function minAreaRect(points: Points): Tensor<'float32'> {
  return call('minAreaRect', points);
}

/** Options of {@link polygonArea}. */
export interface PolygonAreaOptions {
  /** Makes the area negative if the polygon runs counter-clockwise on the screen. */
  oriented?: boolean | undefined;
}

/**
 * The area inside a polygon, as `cv2.contourArea` gives it. A contour runs through the centres of its pixels, so its
 * area is less than their number.
 */
export function polygonArea(points: Points, options?: PolygonAreaOptions): number {
  return call('polygonArea', points, options);
}

/** Options of {@link polygonLength} and {@link simplifyPolygon}. */
export interface PathOptions {
  /** Whether the last point joins the first. By default it does. */
  closed?: boolean | undefined;
}

/** The length of a polygon's outline, as `cv2.arcLength` gives it. */
export function polygonLength(points: Points, options?: PathOptions): number {
  return call('polygonLength', points, options);
}

/**
 * Drops the points that lie within about `tolerance` pixels of the outline through the others, as `cv2.approxPolyDP`
 * does.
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
 * A mask of shape `[height, width]` that is true on and inside a polygon, as `cv2.fillPoly` draws it. Points are rounded
 * to whole pixels, and may lie outside. Given an array of polygons, one inside another makes a hole.
 */
export function fillPolygon(points: Points | readonly Points[], options: FillPolygonOptions): Tensor<'bool'> {
  return call('fillPolygon', points, options);
}
