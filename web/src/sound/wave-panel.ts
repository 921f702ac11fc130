import { scope, tensor } from 'tensorlane';
import { byId, element } from '../ui/dom.js';
import { formatCount, formatNumber } from '../ui/format.js';
import { CLIP_SECONDS, type Clip, secondsOf, type Sound } from './sound.js';

const COLUMNS = 1000;

/** The ends that the plot can have. A quiet wave is enlarged, but not so far that a room's hum fills it. */
const HEIGHTS = [0.05, 0.1, 0.2, 0.5, 1];

function formatDuration(seconds: number): string {
  const parts = { h: Math.floor(seconds / 3600), min: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  const named = Object.entries(parts).flatMap(([unit, count]) =>
    count ? `${formatNumber(count)}\xA0${unit}` : [],
  );
  return named.join(' ') || '0\xA0s';
}

function describe({ name, source, sampleRate, channels, frames }: Sound): string {
  const details = [
    ...(source === 'microphone' ? [] : [formatDuration(frames / sampleRate)]),
    ['mono', 'stereo'][channels - 1] ?? `${formatCount(channels)} channels`,
    `${source === 'decoder' ? 'decoded at ' : ''}${formatCount(sampleRate)} Hz`,
  ];
  return [name, ...details.map((detail) => detail.replace(/(\d) /g, '$1\xA0'))].join(' · ');
}

/** The lowest and highest sample of each column, so that no click falls between two. */
function envelope(wave: Float32Array) {
  const step = Math.ceil(wave.length / COLUMNS);
  const filled = new Float32Array(Math.ceil(wave.length / step) * step);
  filled.fill(wave[wave.length - 1], wave.length).set(wave);
  return scope(() => {
    const columns = tensor(filled).reshape([-1, step]);
    return {
      lows: columns.min(1).toTypedArray(),
      highs: columns.max(1).toTypedArray(),
      width: wave.length / step,
    };
  });
}

function remarkOn(clip: Clip, peak: number): string {
  const { source, channels, decodedBytes } = clip.sound;
  if (!Number.isFinite(peak)) return 'Some of these samples are NaN or infinite.';
  if (peak > 0) {
    return decodedBytes
      ? 'Only the start of this long file was decoded. A WAV file can have any length.'
      : '';
  }
  // A microphone may take a moment to wake.
  if (source === 'microphone')
    return secondsOf(clip) > 1 ? 'The microphone gives only silence. Is it muted?' : '';
  const isMixed = channels > 1 && clip.channel === undefined;
  return `This part is silent${isMixed ? ', or its channels cancel each other out' : ''}.`;
}

/** Offers the choices that a sound has: where to start if it is long, and which channel if there are several. */
export function offerParts(form: HTMLFormElement, { frames, sampleRate, channels }: Sound): void {
  const lastStart = Math.max(0, Math.ceil(frames / sampleRate) - CLIP_SECONDS);
  Object.assign(form.elements.namedItem('start') as HTMLInputElement, { max: lastStart, value: 0 });
  const names =
    channels === 2 ? ['Left', 'Right'] : Array.from({ length: channels }, (_, i) => String(i + 1));
  (form.elements.namedItem('channel') as HTMLSelectElement).replaceChildren(
    new Option('Average of all', ''),
    ...names.map((name, index) => new Option(name, String(index))),
  );
  byId('start-field').hidden = lastStart === 0;
  byId('channel-field').hidden = channels === 1;
  form.hidden = lastStart === 0 && channels === 1;
}

/** Draws a clip on a time axis of `seconds`. */
export function showWave(clip: Clip, seconds: number): void {
  const { lows, highs, width } = envelope(clip.wave);
  const peak = Math.max(...highs, ...lows.map(Math.abs));
  const height = Number.isFinite(peak) ? (HEIGHTS.find((each) => each >= peak) ?? Math.ceil(peak)) : 1;
  const y = (value: number) => (Number.isFinite(value) ? -value / height : 0).toFixed(3);
  const top = Array.from(highs, (value) => `V${y(value)}h1`);
  const bottom = Array.from(lows, (value) => `V${y(value)}h-1`).reverse();
  const figure = byId('wave');
  figure.querySelector('svg')?.setAttribute('viewBox', `0 -1.25 ${width} 2.5`);
  figure.querySelector('path')?.setAttribute('d', `M0 0${top.join('')}${bottom.join('')}`);
  byId('levels').replaceChildren(
    ...[height, 0, -height].map((level) => element('li', '', formatNumber(level))),
  );

  const from = clip.start / clip.sound.sampleRate;
  const labels = [formatDuration(from), `peak ${formatNumber(peak, 2)}`, formatDuration(from + seconds)];
  figure.querySelector('figcaption')?.replaceChildren(...labels.map((label) => element('span', '', label)));
  byId('start-field').querySelector('input')?.setAttribute('aria-valuetext', `From ${labels[0]}`);
  byId('sound-name').textContent = describe(clip.sound);
  byId('sound-remark').textContent = remarkOn(clip, peak);
}
