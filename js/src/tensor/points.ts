import type { DType } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';

/** A list of points `(x, y)`: a tensor of shape `[n, 2]`, or arrays such as `[[0, 0], [4, 3]]`. */
export type Points = Tensor | readonly ArrayLike<number>[];

/** Plain arrays of numbers, nested to any depth. */
export type NestedNumbers = readonly (number | NestedNumbers)[];

/**
 * The dtype of a list of points: a tensor's own, or float64 for plain arrays, since it holds every JavaScript
 * number.
 */
export type DTypeOfPoints<P> = P extends Tensor<infer D extends DType> ? D : 'float64';
