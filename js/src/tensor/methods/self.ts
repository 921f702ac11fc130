import type { DType } from '../../runtime/dtypes.js';
import type { Tensor } from '../../runtime/handle.js';

/**
 * A group's members end up on Tensor. Methods say so with a `this` parameter, which accessors cannot have.
 * @internal
 */
export const self = <D extends DType>(group: object): Tensor<D> => group as Tensor<D>;
