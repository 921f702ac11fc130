import type { AnyTypedArray, DType, DTypeOfArray } from '../runtime/dtypes.js';
import type { Tensor } from '../runtime/handle.js';
import type { NestedArray } from './methods/rearrange.js';

/** A tensor, a typed array, or nested arrays of numbers. */
export type Numbers = Tensor | AnyTypedArray | NestedArray<number>;

/** The dtype of a tensor or a typed array. Plain numbers have none. */
export type OwnDType<X> = X extends { readonly dtype: infer D extends DType } ? D : DTypeOfArray<X>;

type IsFloat64<X> = [OwnDType<X>] extends [never] ? false : [OwnDType<X>] extends ['float64'] ? true : false;

/** float64 if a tensor among the operands is, or if all are plain numbers, and otherwise float32. */
export type RealOf<A, B = never, C = never> = [OwnDType<A | B | C>] extends [never]
  ? 'float64'
  : | Extract<OwnDType<A | B | C>, 'float64'>
    | (true extends IsFloat64<A> | IsFloat64<B> | IsFloat64<C> ? never : 'float32');
