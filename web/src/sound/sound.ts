// A sound from any source, and the part of it that is shown.
import { resample, scope, type Tensor } from 'tensorlane';

/** Whisper takes this much at a time. It also bounds the work, however long a file is. */
export const CLIP_SECONDS = 30;

export interface Sound {
  name: string;
  source: 'sample' | 'wav' | 'decoder' | 'microphone';
  sampleRate: number;
  channels: number;
  frames: number;
  /** Set if only so many bytes from the start of the file were decoded. */
  decodedBytes?: number;
  /** A new tensor of `[channels, frames]`. */
  read(start: number, stop: number): Tensor<'float32'> | Promise<Tensor<'float32'>>;
}

export interface Clip {
  sound: Sound;
  /** In frames. */
  start: number;
  stop: number;
  /** Without one, the channels are averaged. */
  channel?: number;
  wave: Float32Array;
}

export async function readClip(sound: Sound, second = 0, channel?: number): Promise<Clip> {
  const start = second * sound.sampleRate;
  const stop = Math.min(start + CLIP_SECONDS * sound.sampleRate, sound.frames);
  const samples = await sound.read(start, stop);
  try {
    const wave = scope(() =>
      (channel === undefined ? samples.mean(0) : samples.index(channel)).toTypedArray(),
    );
    return { sound, start, stop, channel, wave };
  } finally {
    samples.dispose();
  }
}

export const secondsOf = ({ wave, sound }: Clip) => wave.length / sound.sampleRate;

export const waveAt = ({ wave, sound }: Clip, sampleRate: number) =>
  resample(wave, { from: sound.sampleRate, to: sampleRate });
