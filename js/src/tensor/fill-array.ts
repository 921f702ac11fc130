import type { AnyTypedArray } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { callAs, callFilling } from '../runtime/call.js';
import { heapOriginOf, isHeapBuffer } from '../runtime/heap-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { dtypeOfView, dtypeRow, tagOf } from '../runtime/typed-arrays.js';

const op = 'copyTo';

/** Writes into `array` what `toTypedArray()` would give. */
export function fillArray(t: Tensor, array: AnyTypedArray): void {
  const { name, carrier, bits } = dtypeRow(internals.layout(t, op)[0]);
  const given = dtypeOfView(array);
  if (name === 'string' || (given !== carrier && given !== name)) {
    const remedy = name === 'string' ? 'use toArray()' : `convert it with astype('${given}')`;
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
        (array.buffer.byteLength === 0 ? '; was its buffer transferred?' : ''),
    );
  }
  if (length === 0) return;
  if (heapOriginOf(array)?.cell.isFreed)
    throw new TensorError('disposed', `${op}: the array's memory was released or disposed`);
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  if (!isHeapBuffer(array.buffer)) return callFilling(bytes, op, 'toTypedArray', t);
  // It may overlap the source.
  bytes.set(new Uint8Array(callAs<AnyTypedArray>(op, 'toTypedArray', t).buffer));
}
