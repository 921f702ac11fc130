import { call } from '../runtime/call.js';
import type { AnyTypedArray, DType, TypedArrayOf } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { heapOriginOf } from '../runtime/heap-arrays.js';

/** The handle that keeps each array from `allocate` alive. */
const owners = new WeakMap<object, Tensor>();

/**
 * Returns a typed array of zeros on tensorlane's WebAssembly heap. Fill it in place, and `wrap` it to get a
 * tensor without a copy.
 *
 * Its memory lasts until you call `release`, or the array is garbage-collected. Ending a `scope`, or
 * disposing a tensor that wraps it, does not free it.
 *
 * @param length - The number of elements of `dtype`, even for a packed dtype, where several share a byte.
 * @example
 * const samples = allocate('float32', 4);
 * const t = wrap(samples, { shape: [2, 2] });
 * samples.set([1, 2, 3, 4]);
 * t.toArray(); // => [[1, 2], [3, 4]]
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
 * Frees an array that `allocate` returned. Do not use the array afterwards. Tensors that wrap it keep the
 * memory until they are disposed. A second call does nothing.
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
