import { callAs } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/** Options of {@link hannWindow} and {@link blackmanWindow}. */
export interface WindowOptions<D extends 'float32' | 'float64'> {
  /** By default true, as an STFT wants it. A window that is not periodic is symmetric, as NumPy's are. */
  periodic?: boolean | undefined;
  /** By default `'float32'`. */
  dtype?: D | undefined;
}

/** Options of {@link hammingWindow}, which is `alpha - beta * cos(x)`. */
export interface HammingOptions<D extends 'float32' | 'float64'> extends WindowOptions<D> {
  /** By default 0.54. */
  alpha?: number | undefined;
  /** By default 0.46. */
  beta?: number | undefined;
}

/** A Hann window of `n` points, as `torch.hann_window`. */
export function hannWindow<D extends 'float32' | 'float64' = 'float32'>(
  n: number,
  options?: WindowOptions<D>,
): Tensor<D> {
  return callAs('hannWindow', 'cosineWindow', n, options, 0);
}

/** A Hamming window of `n` points, as `torch.hamming_window`. */
export function hammingWindow<D extends 'float32' | 'float64' = 'float32'>(
  n: number,
  options?: HammingOptions<D>,
): Tensor<D> {
  return callAs('hammingWindow', 'cosineWindow', n, options, 1);
}

/** A Blackman window of `n` points, as `torch.blackman_window`. */
export function blackmanWindow<D extends 'float32' | 'float64' = 'float32'>(
  n: number,
  options?: WindowOptions<D>,
): Tensor<D> {
  return callAs('blackmanWindow', 'cosineWindow', n, options, 2);
}
