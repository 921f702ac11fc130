// WAV files. The format's rules are in cpp/audio/wav_reader.cpp.

import { call, callAs } from './call.js';
import { type Bytes, bytesOf, pieceBytes } from '../files/bytes.js';
import { givenOptions } from '../files/options.js';
import { type FileSource, openSource, readRange, type Source } from '../files/source.js';
import { readKeys, type ReadOptions, Watcher } from '../files/watcher.js';
import { disposable, type Freeable } from '../runtime/disposal.js';
import type { Tensor } from '../runtime/handle.js';
import { refuseCodec, refuseContainer } from './other-formats.js';
import type { Signal } from './signal.js';

/** The sound that was read from a WAV file. Its `dispose()` frees `samples`. */
export interface Wav extends Freeable {
  /** The samples, from -1 to 1, with a row for each channel: shape `[channels, frames]`. */
  readonly samples: Tensor<'float32'>;
  /** The number of samples per second, in hertz. */
  readonly sampleRate: number;
}

/**
 * The part of a WAV file to read, in frames (one sample of each channel). As in `Array.prototype.slice`, a
 * negative position counts from the end, and one past the end means the end.
 */
export interface WavRange {
  /**
   * The first frame (one sample of each channel) to read. By default 0. A negative one counts from the end.
   */
  start?: number | undefined;
  /**
   * The frame (one sample of each channel) to stop before; by default the end. A negative one counts from the
   * end.
   */
  stop?: number | undefined;
}

/** A WAV file that `openWav` has opened. Its header has been read, and `read` gets the samples. */
export interface WavFile {
  /** The number of samples per second, in hertz. */
  readonly sampleRate: number;
  /** The number of channels: 1 for mono, 2 for stereo. */
  readonly channels: number;
  /** The number of samples in each channel. */
  readonly frames: number;
  /**
   * Reads the samples: all of them, or those from `start` to `stop`, without reading the rest of the file.
   * `signal` and `onProgress` default to those given to `openWav`.
   */
  read(options?: WavRange & ReadOptions): Promise<Wav>;
}

/** A finished walk through the chunks. Only C++ reads the header. */
type Layout = Omit<WavFile, 'read'> & { header: Uint8Array };

/** A walk that needs the bytes from `next` on. */
interface Walk {
  header?: Uint8Array;
  next: number;
}

const walkBytes = 4096;
const rangeKeys = ['start', 'stop'] as const;

const wavOptions = <T extends object>(
  op: string,
  options: T | undefined,
  keys: readonly (keyof T)[],
): Partial<T> =>
  givenOptions(op, options, (crossing) => callAs(op, 'checkWavOptions', keys.join(' '), crossing));

function walkOn(op: string, { header }: Walk, bytes: Uint8Array, size: number): Walk | Layout {
  const found = callAs<Walk | Layout | { codec: number } | undefined>(op, 'scanWav', header, bytes, size);
  if (!found) refuseContainer(op, bytes);
  if ('codec' in found) refuseCodec(op, found.codec);
  return found;
}

/** Room for a range's samples, and the pieces of the file that fill it, each of whole frames. */
function startReading(op: string, { header, sampleRate }: Layout, { start, stop }: WavRange) {
  const room = callAs<{ samples: Tensor<'float32'>; start: number; step: number }>(op, 'startWav', header, {
    start,
    stop,
  });
  const { samples, step } = room;
  const total = samples.shape[1] * step;
  function* pieces(most: number) {
    const length = most - (most % step);
    for (let at = 0; at < total; at += length) {
      const decode = (bytes: Uint8Array) => callAs<void>(op, 'decodeWav', header, bytes, samples, at / step);
      yield { from: room.start + at, to: room.start + Math.min(at + length, total), decode };
    }
  }
  return { wav: disposable({ samples, sampleRate }), total, pieces };
}

/**
 * Decodes the bytes of a WAV file into float32 samples from -1 to 1, and their sample rate. It reads integer
 * PCM of 8 to 32 bits, floats, µ-law and A-law. The values match Python's `soundfile.read`.
 *
 * @example
 * const { samples, sampleRate } = readWav(await response.arrayBuffer());
 */
export function readWav(bytes: Bytes, options?: WavRange): Wav {
  const op = 'readWav';
  const range = wavOptions(op, options, rangeKeys);
  const file = bytesOf(op, 'the file', bytes);
  let walk: Walk | Layout = { next: 0 };
  while ('next' in walk)
    walk = walkOn(op, walk, file.subarray(walk.next, walk.next + walkBytes), file.length);
  const { wav, pieces } = startReading(op, walk, range);
  try {
    for (const { from, to, decode } of pieces(pieceBytes)) decode(file.subarray(from, to));
    return wav;
  } catch (error) {
    wav.dispose();
    throw error;
  }
}

async function readFrames(
  op: string,
  source: Source,
  layout: Layout,
  options: WavRange & ReadOptions,
): Promise<Wav> {
  options.signal?.throwIfAborted();
  const { wav, total, pieces } = startReading(op, layout, options);
  // A scope that is running now ends before the read does.
  wav.samples.keep();
  const watcher = new Watcher(options, total);
  try {
    for (const { from, to, decode } of pieces(4 * pieceBytes)) {
      decode(await readRange(op, source, from, to));
      await watcher.advance(to - from);
    }
    return wav;
  } catch (error) {
    wav.dispose();
    throw error;
  }
}

/**
 * Opens a WAV file and reads only its header. Call `read` on the result to get all or some of the samples.
 *
 * @example
 * const file = await openWav(input.files[0]);
 * const { samples } = await file.read({ start: 0, stop: 30 * file.sampleRate });
 */
export async function openWav(file: FileSource, options?: ReadOptions): Promise<WavFile> {
  const op = 'openWav';
  const defaults = wavOptions(op, options, readKeys);
  const source = await openSource(op, file);
  let walk: Walk | Layout = { next: 0 };
  while ('next' in walk) {
    const bytes = await readRange(op, source, walk.next, walk.next + walkBytes);
    defaults.signal?.throwIfAborted();
    walk = walkOn(op, walk, bytes, source.size);
  }
  const layout = walk;
  const { sampleRate, channels, frames } = layout;
  const read = async (given?: WavRange & ReadOptions) =>
    readFrames(op, source, layout, { ...defaults, ...wavOptions(op, given, [...rangeKeys, ...readKeys]) });
  return Object.freeze({ sampleRate, channels, frames, read });
}

/** Options of {@link writeWav}. */
export interface WriteWavOptions {
  /** The number of samples per second, in hertz. It must be a whole number. */
  sampleRate: number;
  /**
   * How the file stores each sample. By default `'int16'`. For an integer type, samples are rounded to the
   * nearest value and clamped to its range.
   */
  dtype?: 'uint8' | 'int16' | 'int24' | 'int32' | 'float32' | 'float64' | undefined;
}

/**
 * Encodes samples as a WAV file, and returns its bytes. The samples are floats from -1 to 1, of shape
 * `[frames]` for mono or `[channels, frames]`.
 */
export function writeWav(samples: Signal, options: WriteWavOptions): Uint8Array<ArrayBuffer> {
  return call('writeWav', samples, options);
}
