// A stream holds what C++ gave it after the last block, and hands that back with the next: see cpp/audio/stream.h.

import { callAs } from './call.js';
import type { PartBindings } from '../generated/tables.js';
import { refuseArgument } from '../files/refusals.js';
import { entriesOf } from '../runtime/arguments.js';
import { defineDisposal, type Freeable } from '../runtime/disposal.js';
import { TensorError } from '../runtime/errors.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { refuseSurplus } from '../runtime/surplus.js';
import type { KaldiFbankOptions } from './kaldi.js';
import type { MelSpectrogramOptions } from './mel.js';
import type { ResampleOptions } from './resample.js';
import type { Signal, SignalDType } from './signal.js';
import type { IstftOptions, StftOptions } from './stft.js';

/**
 * An audio function that takes its input block by block. Joined along time, its results equal those of one
 * call on the whole signal, bit for bit.
 */
export interface AudioStream extends Freeable {
  /**
   * Takes the next block of input, of any length, and returns the results that are now complete, which may be
   * an empty tensor. Blocks may differ only in their length along time. The block stays yours, and you can
   * reuse it at once.
   */
  push<S extends Signal>(block: S): Tensor<SignalDType<S>>;
  /**
   * Ends the signal and returns the remaining results. The next `push` starts a new signal, even if `flush`
   * threw.
   */
  flush(): Tensor<'float32' | 'float64'>;
}

/**
 * The functions of {@link streams}. Each takes the options of the ordinary function with the same name, and
 * checks them at once.
 */
export interface AudioStreams {
  /** Opens a stream that changes the sample rate. It takes blocks of samples, and returns samples. */
  resample(options: ResampleOptions): AudioStream;
  /**
   * Opens a stream of short-time Fourier transforms. It takes blocks of samples, and returns spectra of shape
   * `[..., bins, frames, 2]`. `padMode` cannot be `'wrap'`.
   */
  stft(options: StftOptions): AudioStream;
  /**
   * Opens a stream that rebuilds a wave. It takes spectra of shape `[..., bins, frames, 2]`, and returns
   * samples.
   */
  istft(options: IstftOptions): AudioStream;
  /**
   * Opens a stream that makes a mel spectrogram. It takes blocks of samples, and returns
   * `[..., mels, frames]`. `padMode` cannot be `'wrap'`.
   */
  melSpectrogram(options: MelSpectrogramOptions): AudioStream;
  /**
   * Opens a stream that makes Kaldi's filter bank features. It takes blocks of samples, and returns
   * `[frames, mels]`. It has no `subtractMean` or `minDuration`, which need the whole wave.
   */
  kaldiFbank(options?: Omit<KaldiFbankOptions, 'subtractMean' | 'minDuration'>): AudioStream;
}

interface State {
  kept: Tensor;
}

/** A copy of a window's weights, so that the caller may change or dispose it. */
const weightsOf = (window: Signal | readonly number[]): Float64Array =>
  internals.isTensor(window) ? window.toTypedArray('float64') : Float64Array.from(window, Number);

function open(binding: PartBindings['audio'], given: object | undefined): AudioStream {
  const op = `streams.${binding}`;
  const options: { window?: Signal | readonly number[] } | undefined =
    given && tagOf(given) === 'Object' ? Object.fromEntries(entriesOf(given)) : given;
  let state: State | undefined;
  let isDisposed = false;

  function run(block: Signal | false, isLast: boolean): { result: Tensor<never>; state: State } {
    if (isDisposed) throw new TensorError('disposed', `${op}: the stream was disposed`);
    return callAs(op, binding, block, options, state, isLast);
  }

  function moveTo(next: State | undefined): void {
    state?.kept.dispose();
    state = next;
    state?.kept.keep();
  }

  // A call on no input checks the options.
  const trial = run(false, false);
  trial.result.dispose();
  trial.state.kept.dispose();
  if (options?.window) options.window = weightsOf(options.window);

  const stream = {
    push(block: Signal, surplus?: unknown) {
      refuseSurplus(op, surplus);
      // C++ would take a boolean for no block at all.
      if (typeof block === 'boolean') refuseArgument(op, 'the block', 'a tensor or a Float32Array', block);
      const step = run(block, false);
      moveTo(step.state);
      return step.result;
    },
    flush(block?: unknown) {
      // Other streams take a last block here, which must not be lost in silence.
      if (block !== undefined)
        throw new TensorError('invalid-argument', `${op}: flush() takes no block; push() it first`);
      try {
        const step = run(false, true);
        step.state.kept.dispose();
        return step.result;
      } finally {
        // A signal that was refused must not become the start of the next.
        moveTo(undefined);
      }
    },
  };
  return defineDisposal(stream, () => {
    isDisposed = true;
    moveTo(undefined);
  });
}

/**
 * Versions of the audio functions for input that arrives in blocks, as from a microphone. A stream holds only
 * the input that it still needs, so its memory use does not grow.
 *
 * @example
 * const to16k = streams.resample({ from: 48000, to: 16000 });
 * const speech = to16k.push(block);
 */
export const streams: AudioStreams = {
  resample: (options) => open('resample', options),
  stft: (options) => open('stft', options),
  istft: (options) => open('istft', options),
  melSpectrogram: (options) => open('melSpectrogram', options),
  kaldiFbank: (options) => open('kaldiFbank', options),
};
