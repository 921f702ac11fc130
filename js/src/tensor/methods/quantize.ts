import type { DType, FloatOf } from '../../runtime/dtypes.js';
import type { QuantizationOptions } from '../storage-options.js';
import { call } from '../../runtime/call.js';
import type { Tensor } from '../../runtime/handle.js';
import type { Rounding } from './copy.js';

/** Options of `quantize`. */
export interface QuantizeOptions<E extends DType> extends QuantizationOptions {
  /** An integer dtype of at most 32 bits, a float8 dtype or nf4. */
  dtype: E;
  /** How `x / scale` becomes an integer; `'halfEven'` by default, as in ONNX. */
  rounding?: Rounding;
}

/** Options of `normalize`. */
export interface NormalizeOptions {
  /** One number, or one for each position on `axis`. */
  mean: number | ArrayLike<number> | Tensor;
  /** As `mean`. Zero is refused. */
  std: number | ArrayLike<number> | Tensor;
  /** The axis along which arrays lie; the last by default. */
  axis?: number;
}

/** Shifting and scaling, for the whole tensor or along an axis. */
export class QuantizeMethods<D extends DType> {
  /**
   * `round(x / scale) + zeroPoint`, saturated, as ONNX's QuantizeLinear. NaN gives the zero point. The result
   * carries its `quantization`.
   *
   * @example
   * weights.quantize({ dtype: 'int8', scale: [0.5, 0.25], axis: 0 });
   */
  quantize<E extends DType>(options: QuantizeOptions<E>): Tensor<E> {
    return call('quantize', this, options);
  }

  /** `(q - zeroPoint) * scale` by the tensor's own `quantization`, as ONNX's DequantizeLinear. */
  dequantize(): Tensor<'float32'> {
    return call('dequantize', this);
  }

  /** `(x - mean) / std` in one pass. Integers give float32. */
  normalize(options: NormalizeOptions): Tensor<FloatOf<D>> {
    return call('normalize', this, options);
  }
}
