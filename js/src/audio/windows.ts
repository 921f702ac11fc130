import { callAs } from './call.js';
import type { Tensor } from '../runtime/handle.js';

/** Options of {@link hannWindow} and {@link blackmanWindow}. */
export interface WindowOptions<D extends 'float32' | 'float64'> {
  /**
   * Whether the window is periodic, as `stft` needs: a symmetric window of `n + 1` points without its last.
   * By default true; false gives a symmetric window, as NumPy does.
   */
  periodic?: boolean | undefined;
  /** The type of the elements. By default `'float32'`. */
  dtype?: D | undefined;
}

/** Options of {@link hammingWindow}, whose weights are `alpha - beta * cos(x)`. */
export interface HammingOptions<D extends 'float32' | 'float64'> extends WindowOptions<D> {
  /** The constant term in the window's formula, `alpha - beta * cos(x)`. By default 0.54. */
  alpha?: number | undefined;
  /** The factor of the cosine in the window's formula, `alpha - beta * cos(x)`. By default 0.46. */
  beta?: number | undefined;
}

/**
 * Returns a Hann window: `n` weights that fade a frame of audio in and out before a Fourier transform. In
 * PyTorch it is `hann_window`.
 */
export function hannWindow<D extends 'float32' | 'float64' = 'float32'>(
  n: number,
  options?: WindowOptions<D>,
): Tensor<D> {
  return callAs('hannWindow', 'cosineWindow', n, options, 0);
}

/**
 * Returns a Hamming window: `n` weights that fade a frame of audio in and out before a Fourier transform. In
 * PyTorch it is `hamming_window`.
 */
export function hammingWindow<D extends 'float32' | 'float64' = 'float32'>(
  n: number,
  options?: HammingOptions<D>,
): Tensor<D> {
  return callAs('hammingWindow', 'cosineWindow', n, options, 1);
}

/**
 * Returns a Blackman window: `n` weights that fade a frame of audio in and out before a Fourier transform. In
 * PyTorch it is `blackman_window`.
 */
export function blackmanWindow<D extends 'float32' | 'float64' = 'float32'>(
  n: number,
  options?: WindowOptions<D>,
): Tensor<D> {
  return callAs('blackmanWindow', 'cosineWindow', n, options, 2);
}
