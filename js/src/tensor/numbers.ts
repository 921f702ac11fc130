import type { AnyTypedArray, DType, DTypeOfArray } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { NestedArray } from './methods/rearrange.js';

/** Numbers in any form: a tensor, a typed array, or plain arrays nested to any depth. */
export type Numbers = Tensor | AnyTypedArray | NestedArray<number>;

/** The dtype of a tensor or a typed array. Plain numbers have none. */
export type OwnDType<X> = X extends { readonly dtype: infer D extends DType } ? D : DTypeOfArray<X>;

type IsFloat64<X> = [OwnDType<X>] extends [never] ? false : [OwnDType<X>] extends ['float64'] ? true : false;

/**
 * The float dtype that functions such as `solve` and `interp` return. It is float64 if an operand is float64,
 * or if all operands are plain numbers or arrays. Otherwise it is float32.
 */
export type RealOf<A, B = never, C = never> = [OwnDType<A | B | C>] extends [never]
  ? 'float64'
  : | Extract<OwnDType<A | B | C>, 'float64'>
    | (true extends IsFloat64<A> | IsFloat64<B> | IsFloat64<C> ? never : 'float32');
