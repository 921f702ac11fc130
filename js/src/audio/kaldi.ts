import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** Options of {@link kaldiFbank}. They and their defaults are torchaudio's. */
export interface KaldiFbankOptions {
  /** In hertz. By default 16000. */
  sampleRate?: number | undefined;
  /** The number of bands. By default 23. */
  mels?: number | undefined;
  /** Which row of `[channels, samples]` is used. By default the first. */
  channel?: number | undefined;
  /** In milliseconds. By default 25. */
  frameLength?: number | undefined;
  /** In milliseconds. By default 10. */
  frameShift?: number | undefined;
  /** By default true: only frames that fit in the wave. Otherwise it is mirrored, and there is a frame for each shift. */
  snipEdges?: boolean | undefined;
  /** A wave of fewer seconds gives no frames. By default 0. */
  minDuration?: number | undefined;
  /** The standard deviation of noise that is added to each frame. By default 0. */
  dither?: number | undefined;
  /** Decides that noise, which is not PyTorch's. By default 0. */
  seed?: number | undefined;
  /** Whether each frame loses its mean. By default true. */
  removeDcOffset?: boolean | undefined;
  /** The share of each sample's predecessor that is subtracted from it. By default 0.97. */
  preemphasisCoefficient?: number | undefined;
  /** By default `'povey'`. */
  windowType?: 'povey' | 'hanning' | 'hamming' | 'blackman' | 'rectangular' | undefined;
  /** The constant term of the Blackman window. By default 0.42. */
  blackmanCoeff?: number | undefined;
  /** Whether zeros fill a frame up to a power of two. By default true. */
  roundToPowerOfTwo?: boolean | undefined;
  /** Where the first band starts, in hertz. By default 20. */
  lowFreq?: number | undefined;
  /** Where the last band ends. 0, the default, and negative values count from half of `sampleRate`. */
  highFreq?: number | undefined;
  /** The factor of vocal tract length normalisation. By default 1, which is none. */
  vtlnWarp?: number | undefined;
  /** Its lower bend, in hertz. By default 100. */
  vtlnLow?: number | undefined;
  /** Its upper bend. A negative value counts from half of `sampleRate`. By default -500. */
  vtlnHigh?: number | undefined;
  /** By default true. Otherwise the bands add up magnitudes. */
  usePower?: boolean | undefined;
  /** Whether the result is the natural logarithm of each band. By default true. */
  useLogFbank?: boolean | undefined;
  /** Adds a first column with the logarithm of each frame's energy. */
  useEnergy?: boolean | undefined;
  /** Whether that energy is taken before the emphasis and the window. By default true. */
  rawEnergy?: boolean | undefined;
  /** The least energy. By default 1. */
  energyFloor?: number | undefined;
  /** Makes the energy the last column. */
  htkCompat?: boolean | undefined;
  /** Subtracts each column's mean over all frames. */
  subtractMean?: boolean | undefined;
}

/**
 * Kaldi's filter bank features, as `torchaudio.compliance.kaldi.fbank`: `[samples]`, or one channel of
 * `[channels, samples]`, to `[frames, mels]`. Most models that use them want the wave times 32768.
 *
 * @example
 * const features = kaldiFbank(samples.mul(32768), { mels: 80 });
 */
export function kaldiFbank<S extends Signal>(wave: S, options?: KaldiFbankOptions): Tensor<SignalDType<S>> {
  return call('kaldiFbank', wave, options);
}
