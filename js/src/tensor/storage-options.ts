import type { Tensor } from '../runtime/handle.js';

/**
 * The order of a tensor's axes in memory. `'contiguous'` is row by row (the last axis changes fastest).
 * `'channelsLast'`, for 4 axes, and `'channelsLast3d'`, for 5, store axis 1 innermost, so the channels of a
 * pixel lie side by side.
 */
export type MemoryFormat = 'contiguous' | 'channelsLast' | 'channelsLast3d';

/**
 * Unused pixels in memory around each plane (the last two axes). They start as zero, and no operation writes
 * to them.
 */
export interface Padding {
  /** The number of unused rows above the first row. */
  top: number;
  /** The number of unused pixels after each row. */
  right: number;
  /** The number of unused rows below the last row. */
  bottom: number;
  /** The number of unused pixels before each row. */
  left: number;
}

/**
 * How a small dtype such as int8 encodes real numbers: a stored value `q` stands for the real number
 * `(q - zeroPoint) * scale`.
 */
export interface QuantizationOptions {
  /**
   * The real difference between one stored integer and the next: one number for the whole tensor, or one for
   * each position along `axis`. It must be positive and finite, and is rounded to float32.
   */
  scale: number | ArrayLike<number> | Tensor;
  /**
   * The stored integer that stands for 0: one for the whole tensor, or one for each position along `axis`. It
   * must fit the dtype. By default 0.
   */
  zeroPoint?: number | ArrayLike<number | bigint>;
  /** The axis that an array of scales or zero points runs along. It is required with such an array. */
  axis?: number;
}

/**
 * How a quantized tensor encodes real numbers: a stored value `q` stands for the real number
 * `(q - zeroPoint) * scale`. There is one scale and zero point for the whole tensor, or one for each position
 * along `axis`.
 */
export type Quantization =
  | { readonly scale: number; readonly zeroPoint: number; readonly axis?: undefined }
  | { readonly scale: readonly number[]; readonly zeroPoint: readonly number[]; readonly axis: number };
