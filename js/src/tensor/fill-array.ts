import type { AnyTypedArray } from '../runtime/dtypes.js';
import { isDetached } from '../runtime/arguments.js';
import { shown, TensorError } from '../runtime/errors.js';
import { callAs, callFilling } from '../runtime/call.js';
import { heapOriginOf, isHeapBuffer, refuseFreedArray } from '../runtime/heap-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { dtypeOfView, dtypeRow, isTypedArray, tagOf } from '../runtime/typed-arrays.js';

const op = 'copyTo';

/** Writes into `array` what `toTypedArray()` would give. */
export function fillArray(t: Tensor, array: unknown): void {
  const { name, carrier, bits } = dtypeRow(internals.layout(t, op)[0]);
  if (!isTypedArray(array)) {
    const wanted = 'a tensor, or a typed array such as a Float32Array';
    throw new TensorError(
      'invalid-argument',
      `${op}: the destination must be ${wanted}, got ${shown(array)}`,
    );
  }
  const given = dtypeOfView(array);
  if (name === 'string' || (given !== carrier && given !== name)) {
    const conversion = t.quantization ? 'dequantize()' : `astype('${given}')`;
    const remedy = name === 'string' ? 'use toArray()' : `convert it with ${conversion}`;
    throw new TensorError(
      'dtype',
      `${op}: the source is ${name}, but the array is a ${tagOf(array)}; ${remedy}`,
    );
  }
  const length = bits < 8 ? t.byteSize : t.size;
  if (array.length !== length) {
    throw new TensorError(
      'shape',
      `${op}: the source of shape [${t.shape.join(', ')}] needs an array of length ${length}, got ${array.length}` +
        (isDetached(array.buffer) ? '; its buffer was transferred away' : ''),
    );
  }
  if (length === 0) return;
  refuseFreedArray(op, heapOriginOf(array)?.cell);
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  if (!isHeapBuffer(array.buffer)) return callFilling(bytes, op, 'toTypedArray', t);
  // It may overlap the source.
  bytes.set(new Uint8Array(callAs<AnyTypedArray>(op, 'toTypedArray', t).buffer));
}
