import { scope } from 'tensorlane';
import { byId } from '../ui/dom.js';
import { type Clip, waveAt } from './sound.js';

/** Plays a clip at a model's rate while a line moves across its plot, until it ends or the signal aborts. */
export async function play(clip: Clip, sampleRate: number, signal: AbortSignal): Promise<void> {
  const wave = scope(() => waveAt(clip, sampleRate).toTypedArray());
  const buffer = new AudioBuffer({ length: wave.length, sampleRate });
  buffer.copyToChannel(wave, 0);
  const context = new AudioContext();
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  const movement = byId('playhead').animate(
    { left: ['0%', '100%'], opacity: [1, 1] },
    1000 * buffer.duration,
  );
  await new Promise((resolve) => {
    source.onended = resolve;
    signal.addEventListener('abort', resolve);
  });
  movement.cancel();
  void context.close();
}
