// Opens the sample and files. The library reads WAV, a part at a time, and the browser decodes the rest.
import { openWav, scope, TensorError, tensor } from 'tensorlane';
import { makeTune } from './sample.js';
import type { Sound } from './sound.js';

/** The browser's decoder does not tell a file's own rate, and converts to the one that it is given. */
export const DECODER_RATE = 48_000;

/** It also decodes all that it is given at once, and an hour of stereo would take 1.4 GB. */
const MOST_DECODED_SECONDS = 600;
const MOST_DECODED_BYTES = 2 ** 28;

/** For a recording whose header has no duration: 32 kbit/s, which few go below. */
const LEAST_BYTES_PER_SECOND = 4000;

const UNDECODABLE = 'it holds no sound that this browser can decode. Try MP3, or WAV without compression';

const inMemory = (rows: Float32Array[]): Pick<Sound, 'channels' | 'frames' | 'read'> => ({
  channels: rows.length,
  frames: rows[0].length,
  read: (start, stop) =>
    tensor(
      rows.map((row) => row.subarray(start, stop)),
      { dtype: 'float32' },
    ),
});

export const openSample = (): Sound =>
  scope(() => {
    const { samples, sampleRate } = makeTune();
    return { name: 'Sample', source: 'sample', sampleRate, ...inMemory([samples.toTypedArray('float32')]) };
  });

async function openAsWav(file: File): Promise<Sound> {
  const wav = await openWav(file);
  const read = async (start: number, stop: number) => (await wav.read({ start, stop })).samples;
  return { ...wav, name: file.name, source: 'wav', read };
}

/** In seconds, from the header alone. */
function durationOf(file: File): Promise<number> {
  const audio = Object.assign(new Audio(), { preload: 'metadata', src: URL.createObjectURL(file) });
  return new Promise<number>((resolve, reject) => {
    audio.onloadedmetadata = () =>
      resolve(Number.isFinite(audio.duration) ? audio.duration : file.size / LEAST_BYTES_PER_SECOND);
    audio.onerror = () => reject(new Error(UNDECODABLE));
  }).finally(() => {
    URL.revokeObjectURL(audio.src);
    audio.removeAttribute('src');
    audio.load();
  });
}

async function decode(file: File): Promise<Sound> {
  const share = Math.min(1, MOST_DECODED_SECONDS / (await durationOf(file)));
  const bytes = Math.min(Math.ceil(share * file.size), MOST_DECODED_BYTES);
  const isWhole = bytes === file.size;
  const decoder = new OfflineAudioContext(1, 1, DECODER_RATE);
  const buffer = await decoder
    .decodeAudioData(await file.slice(0, bytes).arrayBuffer())
    .catch((cause: unknown) => {
      const reason = isWhole
        ? UNDECODABLE
        : 'it is too long for the browser to decode at once. Convert it to WAV, which can have any length';
      throw new Error(reason, { cause });
    });
  const rows = Array.from({ length: buffer.numberOfChannels }, (_, i) => buffer.getChannelData(i));
  const decodedBytes = isWhole ? undefined : bytes;
  return { name: file.name, source: 'decoder', sampleRate: DECODER_RATE, decodedBytes, ...inMemory(rows) };
}

/** A damaged WAV file is refused. The browser would play what it can of it, and not say so. */
async function openAnyFormat(file: File): Promise<Sound> {
  if ((await file.slice(8, 12).text()) !== 'WAVE') return decode(file);
  return openAsWav(file).catch((error: unknown) => {
    const isCompressed = error instanceof TensorError && error.code === 'unsupported';
    if (isCompressed) return decode(file);
    throw error;
  });
}

/** An error's message is a reason, to follow "Cannot open x:". */
export async function openFile(file: File): Promise<Sound> {
  if (file.size === 0) throw new Error('the file is empty');
  const sound = await openAnyFormat(file);
  if (sound.frames === 0) throw new Error('it has a header, but no sound');
  return sound;
}
