import { scope, tensor } from 'tensorlane';
import type { Sound } from './sound.js';

export const LIVE_SECONDS = 10;

/** A block is then four of Whisper's and Kaldi's steps, so their frames stay the same as the sound moves on. */
export const BLOCKS_PER_SECOND = 25;

/** A worklet that posts what it hears in such blocks. It is text, so that the code to copy needs no second file. */
export const TAP = `registerProcessor('tap', class extends AudioWorkletProcessor {
  size = Math.round(sampleRate / ${BLOCKS_PER_SECOND});
  heard = [];
  process([[block = []]]) {
    if (this.heard.push(...block) >= this.size) {
      this.port.postMessage(Float32Array.from(this.heard.splice(0, this.size)));
    }
    return true;
  }
});`;

/** By default a browser cleans the sound up for calls, which takes steady tones out of it. */
export const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const REFUSALS: Partial<Record<string, string>> = {
  NotAllowedError: 'This page may not use the microphone. Allow it in the browser’s settings for this site.',
  NotFoundError: 'No microphone was found. Connect one and try again.',
};

async function openMicrophone(): Promise<MediaStream> {
  if (!isSecureContext) throw new Error('Browsers offer the microphone only to pages on HTTPS or localhost.');
  return navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED }).catch((cause: Error) => {
    const message = REFUSALS[cause.name] ?? 'The microphone did not start. Another program may be using it.';
    throw new Error(message, { cause });
  });
}

async function tapInto(context: AudioContext, stream: MediaStream): Promise<MessagePort> {
  const url = URL.createObjectURL(new Blob([TAP], { type: 'text/javascript' }));
  await context.audioWorklet.addModule(url).finally(() => URL.revokeObjectURL(url));
  const node = new AudioWorkletNode(context, 'tap', { channelCount: 1, channelCountMode: 'explicit' });
  context.createMediaStreamSource(stream).connect(node).connect(context.destination);
  return node.port;
}

const soundOf = (blocks: Float32Array[], sampleRate: number): Sound => ({
  name: 'Microphone',
  source: 'microphone',
  sampleRate,
  channels: 1,
  frames: blocks.length * blocks[0].length,
  read: (start, stop) =>
    scope(() => tensor(blocks, { dtype: 'float32' }).flatten().slice(start, stop).expandDims(0)),
});

/** The last seconds, whenever there is more to draw. When the signal aborts, the microphone is switched off. */
export async function* listen(signal: AbortSignal): AsyncGenerator<Sound> {
  const stream = await openMicrophone();
  const switchOff = () => stream.getTracks().forEach((track) => track.stop());
  signal.addEventListener('abort', switchOff);
  let context: AudioContext | undefined;
  try {
    signal.throwIfAborted();
    context = new AudioContext();
    let blocks: Float32Array[] = [];
    let drawn = blocks;
    (await tapInto(context, stream)).onmessage = ({ data }: MessageEvent<Float32Array>) => {
      blocks = [...blocks, data].slice(-LIVE_SECONDS * BLOCKS_PER_SECOND);
    };
    while (stream.active) {
      const start = performance.now();
      if (drawn !== blocks) yield soundOf((drawn = blocks), context.sampleRate);
      // Resting for as long as the drawing took leaves a slow device time for its visitor.
      await new Promise((resolve) => setTimeout(resolve, performance.now() - start));
      await new Promise(requestAnimationFrame);
    }
    signal.throwIfAborted();
    throw new Error('The microphone was disconnected.');
  } finally {
    switchOff();
    void context?.close();
  }
}
