import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Signal, SignalDType } from './signal.js';

/**
 * How a wave is extended before its start and after its end: with zeros (`'constant'`), with its outermost
 * sample (`'edge'`), mirrored without that sample (`'reflect'`) or with it (`'symmetric'`), or from its other
 * end (`'wrap'`). The names are those of NumPy's `pad`. PyTorch calls `'edge'` replicate, and `'wrap'`
 * circular.
 */
export type WavePadMode = 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';

/** How a wave is cut into frames: the short, usually overlapping pieces whose frequencies are measured. */
export interface FrameOptions {
  /**
   * The number of samples in each frame (the piece of the wave that one spectrum covers), up to 1,048,576.
   */
  fftSize: number;
  /** The number of samples from the start of one frame to the start of the next. */
  hop: number;
  /**
   * The weights that each frame is multiplied by, to fade its ends: `winLength` numbers. By default a
   * periodic Hann window.
   */
  window?: Signal | readonly number[] | undefined;
  /**
   * The length of `window`, in samples; by default `fftSize`. A shorter window is centred in the frame, with
   * zeros on both sides.
   */
  winLength?: number | undefined;
  /**
   * Whether to pad the wave by half a frame at both ends, so that frame `i` is centred on sample `i * hop`.
   * By default true.
   */
  center?: boolean | undefined;
}

/** Options of {@link stft}. */
export interface StftOptions extends FrameOptions {
  /** How `center` extends the wave at both ends. By default `'reflect'`, which mirrors it. */
  padMode?: WavePadMode | undefined;
  /** Whether to divide the spectrum by the square root of `fftSize`. By default false. */
  normalized?: boolean | undefined;
  /**
   * Whether to keep only the first `floor(fftSize / 2) + 1` frequency bins, since the others mirror them. By
   * default true; with false there are `fftSize` bins.
   */
  onesided?: boolean | undefined;
}

/** Options of {@link istft}. Pass the values that `stft` was given. */
export interface IstftOptions extends Omit<StftOptions, 'padMode'> {
  /**
   * The number of samples in the result. Pass the original wave's length: without it, the result can differ
   * from that by up to one `hop`.
   */
  length?: number | undefined;
}

/**
 * Returns the short-time Fourier transform: it cuts a wave into frames, and measures the frequencies in each.
 * Shape `[..., samples]` gives `[..., bins, frames, 2]`, with a bin for each frequency. The last axis holds
 * the real and imaginary parts. In PyTorch it is `torch.stft`.
 *
 * @example
 * const spectrum = stft(wave, { fftSize: 512, hop: 128 });
 */
export function stft<S extends Signal>(wave: S, options: StftOptions): Tensor<SignalDType<S>> {
  return call('stft', wave, options);
}

/**
 * Rebuilds a wave from the spectrum that {@link stft} made: shape `[..., bins, frames, 2]` gives
 * `[..., samples]`. It throws if the window and `hop` give some sample no weight, since that sample cannot be
 * recovered. In PyTorch it is `torch.istft`.
 */
export function istft<S extends Tensor>(spectrum: S, options: IstftOptions): Tensor<SignalDType<S>> {
  return call('istft', spectrum, options);
}
