import type { DType, FloatOf } from '../../runtime/dtypes.js';
import type { QuantizationOptions } from '../storage-options.js';
import { call } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Rounding } from './copy.js';

/** Options of `quantize`. */
export interface QuantizeOptions<E extends DType> extends QuantizationOptions {
  /** The dtype to store the values in: an integer dtype of at most 32 bits, a float8 dtype or nf4. */
  dtype: E;
  /**
   * How `value / scale` is rounded to an integer. By default `'halfEven'`: to the nearest, with halves to the
   * even one, as in ONNX.
   */
  rounding?: Rounding;
}

/** Options of `normalize`. */
export interface NormalizeOptions {
  /** The mean to subtract: one number, or one for each position along `axis`. */
  mean: number | ArrayLike<number> | Tensor;
  /** The standard deviation to divide by: one number, or one for each position along `axis`. Zero throws. */
  std: number | ArrayLike<number> | Tensor;
  /** The axis that an array in `mean` or `std` runs along; the last by default. */
  axis?: number;
}

/** Shifting and scaling, for the whole tensor or along an axis. */
export class QuantizeMethods<D extends DType> {
  /**
   * Encodes real numbers in a small dtype such as int8: each becomes `round(value / scale) + zeroPoint`,
   * clamped to the dtype's range. NaN gives the zero point. The result remembers its `quantization`, which
   * `dequantize` uses. In ONNX it is QuantizeLinear.
   *
   * @example
   * tensor([1, -2.5, 400]).quantize({ dtype: 'int8', scale: 0.5 }).toArray(); // => [2, -5, 127]
   * @example
   * weights.quantize({ dtype: 'int8', scale: [0.5, 0.25], axis: 0 }); // a scale for each row
   */
  quantize<E extends DType>(options: QuantizeOptions<E>): Tensor<E> {
    return call('quantize', this, options);
  }

  /**
   * Returns the real numbers that a quantized tensor stands for, in float32. Each stored value `q` becomes
   * `(q - zeroPoint) * scale`, by the tensor's own `quantization`. In ONNX it is DequantizeLinear.
   */
  dequantize(): Tensor<'float32'> {
    return call('dequantize', this);
  }

  /**
   * Returns `(this - mean) / std` for each element, computed in one pass. Integers give float32.
   *
   * @example
   * tensor([[10, 20]]).normalize({ mean: [8, 10], std: 2 }).toArray(); // => [[1, 5]]
   */
  normalize(options: NormalizeOptions): Tensor<FloatOf<D>> {
    return call('normalize', this, options);
  }
}
