import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** Options of {@link resample}. */
export interface ResampleOptions {
  /** The wave's sample rate, a whole number. */
  from: number;
  /** The result's sample rate, a whole number. */
  to: number;
  /** The filter's zero crossings on each side. More make it sharper and slower. By default 6. */
  lowpassFilterWidth?: number | undefined;
  /** The filter's cutoff, as a share of half the lower rate. By default 0.99. */
  rolloff?: number | undefined;
  /** The filter's window. By default `'sincInterpHann'`. */
  resamplingMethod?: 'sincInterpHann' | 'sincInterpKaiser' | undefined;
  /** The shape of Kaiser's window, from 0 to 100. By default about 14.77. */
  beta?: number | undefined;
}

/**
 * Changes a wave's sample rate, as `torchaudio.functional.resample`: `[..., samples]` to
 * `[..., ceil(samples * to / from)]`.
 *
 * @example
 * const speech = resample(samples, { from: 44100, to: 16000 });
 */
export function resample<S extends Signal>(wave: S, options: ResampleOptions): Tensor<SignalDType<S>> {
  return call('resample', wave, options);
}
