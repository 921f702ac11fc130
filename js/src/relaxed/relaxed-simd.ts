import { acceptsCode } from '../runtime/features.js';
import { call } from './call.js';

// (func (drop (i8x16.relaxed_swizzle (i8x16.splat (i32.const 0)) (i8x16.splat (i32.const 0)))))
const probe = [65, 0, 253, 15, 65, 0, 253, 15, 253, 128, 2, 26];

/**
 * Makes `matmul` use relaxed SIMD from now on, on every thread, and returns whether the engine has it. If not, nothing
 * changes. It cannot be switched off, and a second call does no more.
 *
 * Float products then fuse each multiplication with its addition where the processor can, so **their last bits depend on
 * the processor**. Their error bounds stay. On ARM, two 8-bit integer tensors use the processor's dot product of bytes.
 * Integer results stay exact everywhere. A matrix times a vector is not affected. `einsum` and `instanceMasks` multiply
 * through `matmul`.
 *
 * @example
 * useRelaxedSimd(); // once, at start-up
 * const pairs = embeddings.matmul(embeddings.T);
 */
export function useRelaxedSimd(): boolean {
  if (!acceptsCode(probe)) return false;
  call('useRelaxedSimd');
  return true;
}
