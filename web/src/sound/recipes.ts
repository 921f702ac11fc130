// The form's choices as a way to make features: the calls, their source, and how to read the result.
import {
  kaldiFbank,
  melFilters,
  melSpectrogram,
  powerToDb,
  scope,
  type Tensor,
  whisperFeatures,
} from 'tensorlane';
import { objectLiteral } from '../ui/code.js';
import { formatCount } from '../ui/format.js';
import { valueOf } from '../ui/forms.js';

export interface Recipe {
  /** The rate that `compute` needs. */
  sampleRate: number;
  compute: (wave: Tensor) => Tensor;
  /** The body of `compute`, as source. */
  lines: string[];
  /** The result's axes, in order. */
  axes: 'bands × frames' | 'frames × bands';
  /** Given if the result has a fixed length, which silence fills up. */
  framesPerSecond?: number;
  /** Given if a wave must be this long, since nothing pads it. */
  frameMs?: number;
  scale: 'slaney' | 'htk';
  /** Where the first band starts. The last one ends at half the rate. */
  minHz: number;
  warning?: string;
}

const whisper = (mels: number): Recipe => ({
  sampleRate: 16_000,
  framesPerSecond: 100,
  compute: (wave) => whisperFeatures(wave, { mels }),
  lines: [`return whisperFeatures(wave, { mels: ${mels} });`],
  axes: 'bands × frames',
  scale: 'slaney',
  minHz: 0,
});

const kaldi = (mels: number): Recipe => ({
  sampleRate: 16_000,
  frameMs: 25,
  compute: (wave) => kaldiFbank(wave.mul(32_768), { mels }),
  lines: [
    `return kaldiFbank(wave.mul(32768), { mels: ${mels} }); // Kaldi expects the range of 16-bit samples`,
  ],
  axes: 'frames × bands',
  scale: 'htk',
  minHz: 20,
});

function mel(
  options: Pick<Recipe, 'sampleRate' | 'scale'> & Record<'fftSize' | 'hop' | 'mels', number>,
): Recipe {
  const { sampleRate, fftSize, mels, scale } = options;
  const peaks = scope(() => melFilters({ sampleRate, fftSize, mels, scale }).max(1).toTypedArray());
  const empty = peaks.filter((peak) => peak === 0).length;
  return {
    sampleRate,
    compute: (wave) => powerToDb(melSpectrogram(wave, options)),
    lines: [`const power = melSpectrogram(wave, ${objectLiteral(options)});`, 'return powerToDb(power);'],
    axes: 'bands × frames',
    scale,
    minHz: 0,
    warning: empty
      ? `This FFT size leaves ${formatCount(empty)} of the bands empty. Raise it, or take fewer bands.`
      : undefined,
  };
}

export function readRecipe(form: HTMLFormElement): Recipe {
  const number = (name: string) => Number(valueOf(form, name));
  const kind = valueOf(form, 'kind');
  if (kind === 'whisper') return whisper(number('whisperMels'));
  if (kind === 'kaldi') return kaldi(number('kaldiMels'));
  return mel({
    sampleRate: number('sampleRate'),
    fftSize: number('fftSize'),
    hop: number('hop'),
    mels: number('mels'),
    scale: valueOf(form, 'scale') as Recipe['scale'],
  });
}
