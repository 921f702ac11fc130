// TensorInfo as users import it. A constructor cannot have type parameters of its own, so the signature that infers
// the dtype from a pixel format cannot stand in the class.

import type { DType } from '../runtime/dtypes.js';
import { TensorInfo as Info, type PixelDTypes, type PixelFormat, type TensorInfoOptions } from './info.js';

type FromPixelFormat = new <F extends PixelFormat>(
  options: TensorInfoOptions & { pixelFormat: F },
) => Info<PixelDTypes[F]>;

/**
 * Describes a tensor without holding its data: its dtype, its shape and how it lies in memory. `t.info`
 * returns one, and `zeros` takes one.
 */
export type TensorInfo<D extends DType = DType> = Info<D>;
export const TensorInfo = Info as FromPixelFormat & typeof Info;
