import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** Options of {@link kaldiFbank}. Their meanings and defaults are torchaudio's. */
export interface KaldiFbankOptions {
  /** The number of samples per second, in hertz. By default 16000. */
  sampleRate?: number | undefined;
  /** The number of frequency (mel) bands. By default 23. */
  mels?: number | undefined;
  /** Which channel to use, if the wave has shape `[channels, samples]`. By default the first. */
  channel?: number | undefined;
  /** The length of each frame, in milliseconds. By default 25. */
  frameLength?: number | undefined;
  /** The time from the start of one frame to the start of the next, in milliseconds. By default 10. */
  frameShift?: number | undefined;
  /**
   * Whether to use only frames that lie wholly inside the wave. By default true. With false, the wave is
   * mirrored at its ends, and there is one frame for each `frameShift`.
   */
  snipEdges?: boolean | undefined;
  /** The shortest wave to process, in seconds. A shorter one gives no frames. By default 0. */
  minDuration?: number | undefined;
  /** The standard deviation of random noise to add to each frame. By default 0, which adds none. */
  dither?: number | undefined;
  /**
   * The seed of the noise that `dither` adds. By default 0. The noise differs from PyTorch's for the same
   * seed.
   */
  seed?: number | undefined;
  /** Whether to subtract each frame's mean from its samples. By default true. */
  removeDcOffset?: boolean | undefined;
  /**
   * Boosts high frequencies: from each sample, this fraction of the one before is subtracted. By default
   * 0.97.
   */
  preemphasisCoefficient?: number | undefined;
  /** The window that fades each frame in and out. By default `'povey'`. */
  windowType?: 'povey' | 'hanning' | 'hamming' | 'blackman' | 'rectangular' | undefined;
  /** The constant term of the window when `windowType` is `'blackman'`. By default 0.42. */
  blackmanCoeff?: number | undefined;
  /** Whether to pad each frame with zeros until its length is a power of two. By default true. */
  roundToPowerOfTwo?: boolean | undefined;
  /** The frequency where the lowest band starts, in hertz. By default 20. */
  lowFreq?: number | undefined;
  /**
   * The frequency where the highest band ends, in hertz. 0 (the default) means half of `sampleRate`, and a
   * negative value that much below it.
   */
  highFreq?: number | undefined;
  /**
   * The factor of vocal tract length normalisation (VTLN), which stretches the frequency scale to suit a
   * speaker. By default 1, which changes nothing.
   */
  vtlnWarp?: number | undefined;
  /**
   * `vtlnWarp` stretches frequencies along a line with two bends. This is the lower bend, in hertz. By
   * default 100.
   */
  vtlnLow?: number | undefined;
  /**
   * `vtlnWarp` stretches frequencies along a line with two bends. This is the upper bend, in hertz. A
   * negative value means that much below half of `sampleRate`. By default -500.
   */
  vtlnHigh?: number | undefined;
  /**
   * Whether each band adds up powers (squared magnitudes). By default true; with false it adds up magnitudes.
   */
  usePower?: boolean | undefined;
  /** Whether to return the natural logarithm of each band. By default true. */
  useLogFbank?: boolean | undefined;
  /** Adds a first column with the logarithm of each frame's energy. By default false. */
  useEnergy?: boolean | undefined;
  /** Whether `useEnergy` measures a frame before pre-emphasis and the window are applied. By default true. */
  rawEnergy?: boolean | undefined;
  /** The smallest energy for `useEnergy`: lower ones are raised to it before the logarithm. By default 1. */
  energyFloor?: number | undefined;
  /** Puts the column of `useEnergy` last instead of first, as the HTK toolkit does. By default false. */
  htkCompat?: boolean | undefined;
  /** Subtracts from each column its mean over all frames. By default false. */
  subtractMean?: boolean | undefined;
}

/**
 * Returns the filter bank features that many speech models take: by default the logarithm of the power in
 * each frequency (mel) band of each short frame, as the Kaldi toolkit computes it. Shape `[samples]`, or one
 * channel of `[channels, samples]`, gives `[frames, mels]`.
 *
 * Most such models expect the samples multiplied by 32768. In torchaudio it is `compliance.kaldi.fbank`.
 *
 * @example
 * const features = kaldiFbank(samples.mul(32768), { mels: 80 });
 */
export function kaldiFbank<S extends Signal>(wave: S, options?: KaldiFbankOptions): Tensor<SignalDType<S>> {
  return call('kaldiFbank', wave, options);
}
