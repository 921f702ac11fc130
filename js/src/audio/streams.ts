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

/** An audio function that takes its input in blocks. Joined along time, its results have the bits of one whole call. */
export interface AudioStream extends Freeable {
  /**
   * Takes the next block, of any length, and gives the results that are now complete, which may be none. Blocks must
   * agree in their other axes. The block stays yours, and may be reused at once.
   */
  push<S extends Signal>(block: S): Tensor<SignalDType<S>>;
  /** Ends the signal and gives the remaining results. The next `push` starts a new signal, even if this threw. */
  flush(): Tensor<'float32' | 'float64'>;
}

/** The functions of {@link streams}. Each takes the options of the function of its name, and checks them at once. */
export interface AudioStreams {
  /** Samples to samples. */
  resample(options: ResampleOptions): AudioStream;
  /** Samples to `[..., bins, frames, 2]`. It cannot pad with `'wrap'`. */
  stft(options: StftOptions): AudioStream;
  /** `[..., bins, frames, 2]` to samples. */
  istft(options: IstftOptions): AudioStream;
  /** Samples to `[..., mels, frames]`. It cannot pad with `'wrap'`. */
  melSpectrogram(options: MelSpectrogramOptions): AudioStream;
  /** Samples to `[frames, mels]`. It lacks the two options that need the whole wave. */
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
 * The audio functions for input that comes in blocks, as it does from a microphone. A stream holds only the input that
 * it still needs, so its memory stays flat.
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
