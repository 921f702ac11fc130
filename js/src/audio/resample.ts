import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** Options of {@link resample}. */
export interface ResampleOptions {
  /** The sample rate of the input, in hertz. It must be a whole number. */
  from: number;
  /** The sample rate of the result, in hertz. It must be a whole number. */
  to: number;
  /**
   * The width of the filter that removes frequencies too high for the lower rate, counted in zero crossings
   * on each side. A wider one is sharper and slower. By default 6.
   */
  lowpassFilterWidth?: number | undefined;
  /**
   * The frequency above which sound is filtered out, as a fraction of half the lower sample rate. By default
   * 0.99.
   */
  rolloff?: number | undefined;
  /** The window that tapers the resampling filter: Hann or Kaiser. By default `'sincInterpHann'`. */
  resamplingMethod?: 'sincInterpHann' | 'sincInterpKaiser' | undefined;
  /** The shape of the Kaiser window for `'sincInterpKaiser'`, from 0 to 100. By default about 14.77. */
  beta?: number | undefined;
}

/**
 * Returns a wave converted to another sample rate. Shape `[..., samples]` gives
 * `[..., ceil(samples * to / from)]`. In torchaudio it is `functional.resample`.
 *
 * @example
 * const speech = resample(samples, { from: 44100, to: 16000 });
 */
export function resample<S extends Signal>(wave: S, options: ResampleOptions): Tensor<SignalDType<S>> {
  return call('resample', wave, options);
}
