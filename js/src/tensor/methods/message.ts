import type { DType } from '../../runtime/dtypes.js';
import { TensorError } from '../../runtime/errors.js';
import { tagOf } from '../../runtime/typed-arrays.js';
import type { Tensor } from '../../runtime/handle.js';
import { importElements, requireTensor } from '../flat-elements.js';

/**
 * A tensor as plain data, which `postMessage`, `structuredClone` and IndexedDB all accept. `t.toMessage()`
 * makes one, and `fromMessage` turns it back into a tensor.
 */
export interface TensorMessage<D extends DType = DType> {
  /** The type of the elements, such as `'float32'`. */
  dtype: D;
  /** The length of each axis, outermost first. */
  shape: number[];
  /** The elements, row by row: their raw bytes in one buffer, or for strings a `Uint8Array` each. */
  data: ArrayBuffer | Uint8Array[];
  /** The scale and zero point, if the tensor is quantized. */
  quantization?: Tensor['quantization'];
}

/** Sending a tensor to another thread. */
export class MessageMethods<D extends DType> {
  /**
   * Copies the tensor into plain data for `postMessage`, and lists the buffers to transfer. This tensor stays
   * usable. On the other side, `fromMessage` makes a tensor again, stored row by row and with the same
   * quantization.
   *
   * @example
   * const { message, transfer } = t.toMessage();
   * worker.postMessage(message, transfer);
   */
  toMessage(this: Tensor): { message: TensorMessage<D>; transfer: ArrayBuffer[] } {
    requireTensor('toMessage', this);
    const { dtype, shape, quantization } = this;
    const data = dtype === 'string' ? this.toByteArrays() : this.toTypedArray().buffer;
    return {
      message: { dtype: dtype as D, shape: [...shape], data, ...(quantization && { quantization }) },
      // Cloning many short strings is cheaper than transferring each.
      transfer: Array.isArray(data) ? [] : [data],
    };
  }
}

/**
 * Makes a tensor from a copy of the `message` that `t.toMessage()` returned, usually on another thread.
 *
 * @example
 * worker.onmessage = (event) => show(fromMessage(event.data));
 */
export function fromMessage<D extends DType>(message: TensorMessage<D>): Tensor<D> {
  if (tagOf(message) !== 'Object' || typeof message.dtype !== 'string' || !Array.isArray(message.shape)) {
    throw new TensorError(
      'invalid-argument',
      "fromMessage: expected the `message` of toMessage(); in a 'message' listener that is `event.data`",
    );
  }
  const { dtype, shape, data, quantization } = message;
  return importElements('fromMessage', data, { dtype, shape, quantization });
}
