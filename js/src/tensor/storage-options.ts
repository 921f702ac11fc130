import type { Tensor } from '../runtime/handle.js';

/** The order of the axes in memory. The channels-last formats put axis 1 of rank 4 or rank 5 innermost. */
export type MemoryFormat = 'contiguous' | 'channelsLast' | 'channelsLast3d';

/** Unused pixels around each plane of the last two axes. They start as zero, and no op writes to them. */
export interface Padding {
  /** Rows before the first. */
  top: number;
  /** Pixels after each row. */
  right: number;
  /** Rows after the last. */
  bottom: number;
  /** Pixels before each row. */
  left: number;
}

/** Says that a stored value `q` stands for `(q - zeroPoint) * scale`. */
export interface QuantizationOptions {
  /** Positive and finite, and rounded to float32: a number for the whole tensor, or an array along `axis`. */
  scale: number | ArrayLike<number> | Tensor;
  /** An integer that the dtype holds, or an array of them along `axis`; 0 by default. */
  zeroPoint?: number | ArrayLike<number | bigint>;
  /** The axis along which arrays lie. */
  axis?: number;
}

/** The quantization of a tensor: one pair of parameters, or one for each position on an axis. */
export type Quantization =
  | { readonly scale: number; readonly zeroPoint: number; readonly axis?: undefined }
  | { readonly scale: readonly number[]; readonly zeroPoint: readonly number[]; readonly axis: number };
