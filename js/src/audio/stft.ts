import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/** What lies before and after a wave, by the names of `np.pad`. PyTorch calls `'edge'` replicate, and `'wrap'` circular. */
export type WavePadMode = 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';

/** How a wave is cut into frames. */
export interface FrameOptions {
  /** The samples in a frame, up to 1,048,576. */
  fftSize: number;
  /** The samples from one frame's start to the next. */
  hop: number;
  /** `winLength` weights. By default a periodic Hann window. */
  window?: Signal | readonly number[] | undefined;
  /** By default `fftSize`. A shorter window stands in the middle of the frame, between zeros. */
  winLength?: number | undefined;
  /** By default true: the wave is padded by half a frame, so that frame `i` is centred on sample `i * hop`. */
  center?: boolean | undefined;
}

/** Options of {@link stft}. */
export interface StftOptions extends FrameOptions {
  /** By default `'reflect'`. */
  padMode?: WavePadMode | undefined;
  /** Whether the spectrum is divided by the square root of `fftSize`. */
  normalized?: boolean | undefined;
  /** By default true, for `floor(fftSize / 2) + 1` bins. Otherwise there are `fftSize`. */
  onesided?: boolean | undefined;
}

/** Options of {@link istft}. Give it those that made the spectrum. */
export interface IstftOptions extends Omit<StftOptions, 'padMode'> {
  /** The samples of the result. Give the original wave's, since frames tell it only to within a hop. */
  length?: number | undefined;
}

/**
 * The spectrum of each frame of a wave, as `torch.stft`: `[..., samples]` to `[..., bins, frames, 2]`.
 *
 * @example
 * const spectrum = stft(wave, { fftSize: 512, hop: 128 });
 */
export function stft<S extends Signal>(wave: S, options: StftOptions): Tensor<SignalDType<S>> {
  return call('stft', wave, options);
}

/** The inverse of {@link stft}, as `torch.istft`. It refuses a window and hop that leave some sample without weight. */
export function istft<S extends Tensor>(spectrum: S, options: IstftOptions): Tensor<SignalDType<S>> {
  return call('istft', spectrum, options);
}
