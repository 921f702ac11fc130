import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';
import type { FrameOptions, WavePadMode } from './stft.js';

/** Options of {@link melFilters}. */
export interface MelFilterOptions {
  /** In hertz. */
  sampleRate: number;
  /** The samples in a frame. */
  fftSize: number;
  /** The number of filters. */
  mels: number;
  /** Where the first filter starts. By default 0. */
  minHz?: number | undefined;
  /** Where the last filter ends. By default half of `sampleRate`. */
  maxHz?: number | undefined;
  /** By default `'slaney'`, as in librosa. torchaudio's default is `'htk'`. */
  scale?: 'slaney' | 'htk' | undefined;
  /**
   * By default `'slaney'`, which gives each triangle an area of 1. With `'none'` or `null` they have a height of 1, as in
   * torchaudio. A number `p` gives each filter a p-norm of 1.
   */
  norm?: 'slaney' | 'none' | number | null | undefined;
}

/** Triangular filters on the mel scale, as `librosa.filters.mel`: `[mels, floor(fftSize / 2) + 1]`. */
export function melFilters(options: MelFilterOptions): Tensor<'float32'> {
  return call('melFilters', undefined, options);
}

/** Options of {@link melSpectrogram}. */
export interface MelSpectrogramOptions extends FrameOptions, MelFilterOptions {
  /** By default `'constant'`, as in librosa. torchaudio's default is `'reflect'`. */
  padMode?: WavePadMode | undefined;
  /** The exponent of each bin's magnitude. By default 2. */
  power?: number | undefined;
}

/**
 * The power in each mel band of each frame, as `librosa.feature.melspectrogram`: `[..., samples]` to
 * `[..., mels, frames]`.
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
  /** The power that is 0 dB: by default 1, or with `'max'` the largest. */
  ref?: number | 'max' | undefined;
  /** Smaller powers count as this one. By default 1e-10. */
  amin?: number | undefined;
  /** No result lies further than this below the largest. By default 80; `null` is no limit. */
  topDb?: number | null | undefined;
  /** The axes over which the largest is found. By default the last two, so each spectrogram has its own; `null` is all. */
  axes?: number | readonly number[] | null | undefined;
}

/** `10 * log10(t / ref)`, as `librosa.power_to_db`. */
export function powerToDb<S extends Signal>(t: S, options?: DecibelOptions): Tensor<SignalDType<S>> {
  return call('powerToDb', t, options);
}

/** Options of {@link whisperFeatures}. */
export interface WhisperOptions {
  /** By default 80. large-v3 and turbo take 128. */
  mels?: number | undefined;
  /** The whole seconds to which the wave is cut, or filled up with silence. By default 30. */
  chunkLength?: number | undefined;
}

/**
 * Whisper's input for a wave at 16 kHz, as Hugging Face's `WhisperFeatureExtractor` makes it: `[..., samples]` to
 * `[..., mels, 3000]`. Only the first 30 seconds are used.
 */
export function whisperFeatures(wave: Signal, options?: WhisperOptions): Tensor<'float32'> {
  return call('whisperFeatures', wave, options);
}
