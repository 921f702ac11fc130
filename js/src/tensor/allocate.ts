import { call } from '../runtime/call.js';
import type { AnyTypedArray, DType, TypedArrayOf } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { heapOriginOf } from '../runtime/heap-arrays.js';

/** The handle that keeps each array from `allocate` alive. */
const owners = new WeakMap<object, Tensor>();

/**
 * A zeroed typed array on the heap, to fill in place and share with `wrap`. It owns its memory until `release`, or
 * until it is collected; neither a `scope` nor a tensor that wraps it frees it.
 *
 * @param length - Counts elements of `dtype`, also where several share a byte.
 */
export function allocate<D extends DType>(dtype: D, length: number): TypedArrayOf<D> {
  const owner = call<Tensor<D>>('allocate', dtype, length).keep();
  try {
    owners.set(owner.data, owner);
    return owner.data;
  } catch (error) {
    owner.dispose();
    throw error;
  }
}

/**
 * Gives up an array from `allocate`, which must no longer be used. Tensors that wrap it keep the memory until they
 * are disposed. A second call does nothing.
 */
export function release(array: AnyTypedArray): void {
  const owner = owners.get(array);
  if (internals.isTensor(owner)) {
    owner.dispose();
    return;
  }
  const remedy = heapOriginOf(array)
    ? 'pass the whole array, or dispose() the tensor that it belongs to'
    : 'other arrays need no release';
  throw new TensorError(
    'invalid-argument',
    `release: the array is not one that allocate() returned; ${remedy}`,
  );
}
