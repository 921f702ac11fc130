import { callAs } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** Options of {@link fft}, {@link ifft}, {@link rfft} and {@link irfft}. */
export interface FftOptions {
  /**
   * The length of the transform, in samples. The input is cut, or padded with zeros, to fit. By default the
   * input's length, or `2 * (bins - 1)` for `irfft`.
   */
  n?: number | undefined;
  /**
   * The axis to transform along; the last by default. The final axis of length 2 that holds real and
   * imaginary parts is not counted.
   */
  axis?: number | undefined;
  /**
   * How the result is scaled. `'backward'` (the default) divides the inverse transform by `n`, `'forward'`
   * divides the forward transform by `n`, and `'ortho'` divides both by `sqrt(n)`.
   */
  norm?: 'backward' | 'ortho' | 'forward' | undefined;
}

/** As C++ numbers them. */
const kinds = ['fft', 'ifft', 'rfft', 'irfft'] as const;

const transform = <Result>(op: (typeof kinds)[number], t: Signal, options?: FftOptions): Result =>
  callAs(op, 'fft', t, options, kinds.indexOf(op));

/**
 * Returns the Fourier transform (the frequency spectrum) of complex numbers: shape `[..., n, 2]` gives
 * `[..., n, 2]`. The last axis holds the real and imaginary parts. It is fast for any length. For real input,
 * use `rfft`. In NumPy it is `fft.fft`.
 */
export function fft<S extends Tensor>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('fft', t, options);
}

/**
 * Turns a spectrum back into complex numbers, undoing {@link fft}: shape `[..., n, 2]` gives `[..., n, 2]`.
 * The last axis holds the real and imaginary parts. In NumPy it is `fft.ifft`.
 */
export function ifft<S extends Tensor>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('ifft', t, options);
}

/**
 * Returns the Fourier transform (the frequency spectrum) of real numbers: shape `[..., n]` gives
 * `[..., floor(n / 2) + 1, 2]`. The last axis holds each frequency's real and imaginary parts. In NumPy it is
 * `fft.rfft`.
 *
 * @example
 * const magnitudes = rfft(samples).norm(-1);
 */
export function rfft<S extends Signal>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('rfft', t, options);
}

/**
 * Turns a spectrum back into real numbers, undoing {@link rfft}: shape `[..., bins, 2]` gives `[..., n]`. By
 * default `n` is `2 * (bins - 1)`. In NumPy it is `fft.irfft`.
 */
export function irfft<S extends Tensor>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('irfft', t, options);
}
