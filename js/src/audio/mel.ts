import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';
import type { FrameOptions, WavePadMode } from './stft.js';

/** Options of {@link melFilters}. */
export interface MelFilterOptions {
  /** The number of samples per second, in hertz. */
  sampleRate: number;
  /** The number of samples in each frame (the piece of the wave that one spectrum covers). */
  fftSize: number;
  /** The number of mel bands: frequency ranges that are spaced as people hear pitch. Each has one filter. */
  mels: number;
  /** The frequency where the lowest band starts, in hertz. By default 0. */
  minHz?: number | undefined;
  /** The frequency where the highest band ends, in hertz. By default half of `sampleRate`. */
  maxHz?: number | undefined;
  /**
   * The formula that converts hertz to the mel scale. By default `'slaney'`, as in librosa; torchaudio's
   * default is `'htk'`.
   */
  scale?: 'slaney' | 'htk' | undefined;
  /**
   * How each triangular filter is scaled. `'slaney'` (the default) gives it an area of 1. `'none'` or `null`
   * gives it a height of 1, as in torchaudio. A number `p` makes the `p`th powers of its weights add up to 1.
   */
  norm?: 'slaney' | 'none' | number | null | undefined;
}

/**
 * Returns the matrix that sums a spectrum's frequency bins into mel bands, which are spaced as people hear
 * pitch. Each row is one triangular filter, and the shape is `[mels, floor(fftSize / 2) + 1]`. In librosa it
 * is `filters.mel`.
 */
export function melFilters(options: MelFilterOptions): Tensor<'float32'> {
  return call('melFilters', undefined, options);
}

/** Options of {@link melSpectrogram}. */
export interface MelSpectrogramOptions extends FrameOptions, MelFilterOptions {
  /**
   * How `center` extends the wave at both ends. By default `'constant'`, with zeros, as in librosa;
   * torchaudio's default is `'reflect'`.
   */
  padMode?: WavePadMode | undefined;
  /**
   * The exponent that each frequency's magnitude is raised to: 2 (the default) gives power, and 1 magnitude.
   */
  power?: number | undefined;
}

/**
 * Returns a wave's mel spectrogram: for each short frame, the power in frequency bands that are spaced as
 * people hear pitch. Shape `[..., samples]` gives `[..., mels, frames]`. In librosa it is
 * `feature.melspectrogram`.
 *
 * @example
 * powerToDb(melSpectrogram(wave, { sampleRate: 16000, fftSize: 400, hop: 160, mels: 64 }));
 */
export function melSpectrogram<S extends Signal>(
  wave: S,
  options: MelSpectrogramOptions,
): Tensor<SignalDType<S>> {
  return call('melSpectrogram', wave, options);
}

/** Options of {@link powerToDb}. */
export interface DecibelOptions {
  /** The power that counts as 0 dB. By default 1; `'max'` uses the largest power in the input. */
  ref?: number | 'max' | undefined;
  /**
   * The smallest power: lower ones are raised to it, so that silence does not give `-Infinity`. By default
   * 1e-10.
   */
  amin?: number | undefined;
  /**
   * The range to keep, in decibels: results further than this below the largest are raised to that level. By
   * default 80; `null` sets no limit.
   */
  topDb?: number | null | undefined;
  /**
   * The axes over which `topDb` and `ref: 'max'` look for the largest value. By default the last two, so each
   * spectrogram of a batch has its own; `null` means all axes.
   */
  axes?: number | readonly number[] | null | undefined;
}

/**
 * Converts powers, such as a mel spectrogram, to decibels: `10 * log10(t / ref)`. By default no result is
 * more than 80 dB below the largest. In librosa it is `power_to_db`.
 *
 * @example
 * powerToDb(tensor([1, 100])).round().toArray(); // => [0, 20]
 */
export function powerToDb<S extends Signal>(t: S, options?: DecibelOptions): Tensor<SignalDType<S>> {
  return call('powerToDb', t, options);
}

/** Options of {@link whisperFeatures}. */
export interface WhisperOptions {
  /** The number of frequency (mel) bands that the model takes. By default 80; large-v3 and turbo take 128. */
  mels?: number | undefined;
  /** The length that the wave is cut to, or padded to with silence, in whole seconds. By default 30. */
  chunkLength?: number | undefined;
}

/**
 * Turns a wave sampled at 16 kHz into the input of the Whisper speech model. By default it uses only the
 * first 30 seconds, and shape `[..., samples]` gives `[..., mels, 3000]`. It matches Hugging Face's
 * `WhisperFeatureExtractor`.
 */
export function whisperFeatures(wave: Signal, options?: WhisperOptions): Tensor<'float32'> {
  return call('whisperFeatures', wave, options);
}
