import { callAs } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** Options of {@link fft}, {@link ifft}, {@link rfft} and {@link irfft}. */
export interface FftOptions {
  /** The length of the transform. The input is cut, or filled up with zeros, to suit it. */
  n?: number | undefined;
  /** By default the last. The axis of 2 that holds complex numbers does not count. */
  axis?: number | undefined;
  /** Which direction is divided by `n`: by default `'backward'`, the inverse. `'ortho'` divides both by its root. */
  norm?: 'backward' | 'ortho' | 'forward' | undefined;
}

/** As C++ numbers them. */
const kinds = ['fft', 'ifft', 'rfft', 'irfft'] as const;

const transform = <Result>(op: (typeof kinds)[number], t: Signal, options?: FftOptions): Result =>
  callAs(op, 'fft', t, options, kinds.indexOf(op));

/** The Fourier transform of complex numbers, as `np.fft.fft`: `[..., n, 2]` to `[..., n, 2]`. Any length is fast. */
export function fft<S extends Tensor>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('fft', t, options);
}

/** The inverse of {@link fft}, as `np.fft.ifft`. */
export function ifft<S extends Tensor>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('ifft', t, options);
}

/**
 * The Fourier transform of real numbers, as `np.fft.rfft`: `[..., n]` to `[..., floor(n / 2) + 1, 2]`.
 *
 * @example
 * const magnitudes = rfft(samples).norm(-1);
 */
export function rfft<S extends Signal>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('rfft', t, options);
}

/** The inverse of {@link rfft}, as `np.fft.irfft`: `[..., bins, 2]` to `[..., n]`. By default `n` is `2 * (bins - 1)`. */
export function irfft<S extends Tensor>(t: S, options?: FftOptions): Tensor<SignalDType<S>> {
  return transform('irfft', t, options);
}
