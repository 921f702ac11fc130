import { hannWindow, kaldiFbank, melFilters, resample, tensor, whisperFeatures } from 'tensorlane';
import { fbankLoop, plainResampler, whisperLoop } from '../../../tests/bench/workloads/sound-loops.mjs';
import { complexPlan, realPlan } from './fft.js';
import { type Job, noise } from './job.js';

const resampling: Job = {
  name: 'Resampling',
  detail: '30 s of sound from 44.1 kHz to 16 kHz',
  prepare() {
    const [wave, loop] = [noise(30 * 44_100), plainResampler(441, 160)];
    return {
      ours: () => resample(wave, { from: 44_100, to: 16_000 }).toTypedArray(),
      plain: () => loop(wave),
      tolerance: 1e-5,
    };
  },
};

const whisper: Job = {
  name: 'Whisper’s features',
  detail: '30 s of sound to 80 × 3000',
  prepare() {
    const wave = noise(30 * 16_000);
    const filters = melFilters({ sampleRate: 16_000, fftSize: 400, mels: 80 }).toArray();
    const loop = whisperLoop(complexPlan(400), hannWindow(400).toTypedArray(), filters);
    return { ours: () => whisperFeatures(wave).toTypedArray(), plain: () => loop(wave), tolerance: 1e-4 };
  },
};

/** Unlike librosa's, Kaldi's triangles have sides that are straight on the mel scale. */
function kaldiFilters(): number[][] {
  const mel = (hz: number) => Math.log(1 + hz / 700);
  const places = Array.from(
    { length: 257 },
    (_, bin) => (81 * (mel(31.25 * bin) - mel(20))) / (mel(8000) - mel(20)),
  );
  return Array.from({ length: 80 }, (_, band) =>
    places.map((place) => Math.max(0, 1 - Math.abs(place - band - 1))),
  );
}

const kaldi: Job = {
  name: 'Kaldi’s features',
  detail: '10 s of sound to 998 × 80',
  prepare() {
    const wave = noise(10 * 16_000);
    const povey = hannWindow(400, { periodic: false }).pow(0.85).toTypedArray();
    const loop = fbankLoop(realPlan(512), povey, kaldiFilters());
    return {
      ours: () => kaldiFbank(tensor(wave).mul(32_768), { mels: 80 }).toTypedArray(),
      plain: () => loop(wave),
      tolerance: 1e-3,
    };
  },
};

export const SOUND_JOBS = [resampling, whisper, kaldi];
