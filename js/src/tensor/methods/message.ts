import type { DType } from '../../runtime/dtypes.js';
import { TensorError } from '../../runtime/errors.js';
import { tagOf } from '../../runtime/typed-arrays.js';
import type { Tensor } from '../../runtime/handle.js';
import { importElements, requireTensor } from '../flat-elements.js';

/** A tensor as plain data, which `postMessage`, `structuredClone` and IndexedDB all take. */
export interface TensorMessage<D extends DType = DType> {
  /** The type of the elements. */
  dtype: D;
  /** The extents, outermost first. */
  shape: number[];
  /** The elements in row-major order: raw bits, or the bytes of each string. */
  data: ArrayBuffer | Uint8Array[];
  /** Present if the tensor is quantized. */
  quantization?: Tensor['quantization'];
}

/** Sending a tensor to another thread. */
export class MessageMethods<D extends DType> {
  /**
   * A copy for `postMessage`, with the buffers to transfer. `fromMessage` makes it a tensor again, row-major and
   * with the same quantization. This tensor stays as it is.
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

/** Copies the `message` of `toMessage()` into a tensor on this thread's heap. */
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
