import { arange, resize, scope, type Tensor, toImageData, writeNpy } from 'tensorlane';
import { timePerCall } from '../timing.js';
import { byId, element, facts } from '../ui/dom.js';
import { formatBytes, formatCount, formatEnds, formatList, formatTime } from '../ui/format.js';
import { showPixels } from '../ui/plots.js';
import type { Recipe } from './recipes.js';
import { type Clip, secondsOf, waveAt } from './sound.js';

const MOST_COLUMNS = 1000;
const COLORMAP = 'inferno';
const MARKED_HZ = [250, 1000, 2000, 4000, 8000, 16_000];

/** Slaney's scale is linear up to 1 kHz. Only the proportions matter here. */
const TO_MEL = {
  slaney: (hz: number) => (hz < 1000 ? (15 * hz) / 1000 : 15 + (27 * Math.log(hz / 1000)) / Math.log(6.4)),
  htk: (hz: number) => Math.log(1 + hz / 700),
};

const featuresOf = (clip: Clip, recipe: Recipe) =>
  scope(() => recipe.compute(waveAt(clip, recipe.sampleRate)));

/** Labels at the height of the band that is centred on each pitch. */
function pitchMarks({ scale, minHz, sampleRate }: Recipe, bands: number): HTMLElement[] {
  const [low, high] = [minHz, sampleRate / 2].map(TO_MEL[scale]);
  return MARKED_HZ.flatMap((hz) => {
    const height = (((TO_MEL[scale](hz) - low) / (high - low)) * (bands + 1) - 0.5) / bands;
    const mark = element('li', '', hz < 1000 ? `${hz} Hz` : `${hz / 1000} kHz`);
    mark.style.bottom = `${100 * height}%`;
    return height > 0.04 && height < 0.96 ? [mark] : [];
  });
}

/** Draws `[bands, frames]` with the lowest band at the bottom. Frames that share a column are averaged. */
function drawSpectrogram(matrix: Tensor, recipe: Recipe): void {
  const [height, frames] = matrix.shape;
  const [low, high] = [Number(matrix.min().item()), Number(matrix.max().item())];
  const size = { width: Math.min(frames, MOST_COLUMNS), height };
  const columns = resize(matrix.flip(0).expandDims(0), { ...size, filter: 'area', layout: 'CHW' }).squeeze(0);
  const pixels = toImageData(columns, { colormap: COLORMAP, range: [low, high > low ? high : low + 1] });
  showPixels(byId('bands', HTMLCanvasElement), pixels);
  const shades = toImageData(arange(256).expandDims(0), { colormap: COLORMAP });
  showPixels(byId('shades', HTMLCanvasElement), shades);
  [byId('lowest').textContent, byId('highest').textContent] = formatEnds(low, high);
  byId('pitches').replaceChildren(...pitchMarks(recipe, height));
}

/** Draws the frames that hold sound, and returns what a visitor should know about the picture. */
function drawHeardPart(features: Tensor, { wave, sound }: Clip, recipe: Recipe): string {
  byId('spectrogram').hidden = true;
  if (!features.isFinite().all().item())
    return 'These features hold NaN or infinity, so they cannot be drawn.';
  byId('spectrogram').hidden = false;
  const matrix = recipe.axes === 'bands × frames' ? features : features.T;
  const frames = matrix.shape[1];
  const heard = recipe.framesPerSecond
    ? Math.ceil((wave.length * recipe.framesPerSecond) / sound.sampleRate)
    : frames;
  drawSpectrogram(matrix.slice(0, heard, { axis: 1 }), recipe);
  if (heard === frames) return recipe.warning ?? '';
  const share = `${formatCount(heard)} of the ${formatCount(frames)} frames`;
  return `The sound fills ${share}. The rest is added silence, and is not drawn.`;
}

/** Makes a clip's features and shows them, spending about `timingMs` on timing that. */
export function showFeatures(clip: Clip, recipe: Recipe, timingMs: number): void {
  if (1000 * secondsOf(clip) < (recipe.frameMs ?? 0)) {
    throw new Error(
      `This sound is shorter than one frame of ${recipe.frameMs} ms, so it has no such features.`,
    );
  }
  scope(() => {
    // The last run's result is the one shown, since a slow setting should not run twice.
    const runs: Tensor[] = [];
    const ms = timePerCall(() => {
      runs.pop()?.dispose();
      runs.push(featuresOf(clip, recipe));
    }, timingMs);
    const [features] = runs;
    byId('features-note').textContent = `${features.dtype} · ${recipe.axes}`;
    byId('features-facts').replaceChildren(
      ...facts({
        Shape: formatList(features.shape),
        Size: formatBytes(features.byteSize),
        'Time, with resampling': formatTime(ms),
      }),
    );

    byId('features-remark').textContent = drawHeardPart(features, clip, recipe);
  });
}

export function saveFeatures(clip: Clip, recipe: Recipe): void {
  const href = URL.createObjectURL(new Blob([scope(() => writeNpy(featuresOf(clip, recipe)))]));
  Object.assign(element('a', ''), { href, download: 'features.npy' }).click();
  // The download starts some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
