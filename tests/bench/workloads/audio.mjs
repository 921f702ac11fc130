// Transforms start in each library's own memory. The jobs go from an ordinary array to another.

import { natively, randomInput, tensorlane } from '../contenders.mjs';
import { onTwoThreads } from './own.mjs';
import * as loops from './sound-loops.mjs';

/**
 * `contenders(peers, input)` race on noise of this shape. `native` is the name of a library, a Python that has it, its
 * import, and an expression of `x` that gives the right answer. In a browser the last contender gives that.
 */
function race({ shape, tolerance, contenders, native: [library, prefix, setUp, work], ...workload }) {
  async function prepare(peers) {
    const input = randomInput(shape);
    const python = await natively(prefix, input, { setUp, work });
    const others = await contenders(peers, input);
    const all = { ...others, [`native ${library}`]: python };
    const cleanUp = () => Object.values(all).forEach((contender) => contender?.close?.());
    const { run, read = (values) => values } = python ?? Object.values(others).at(-1);
    return { expected: read(await run()), tolerance, contenders: all, cleanUp };
  }
  return { ...workload, prepare };
}

const transforming = (rows, n, required) =>
  race({
    name: `rfft, ${rows}×${n}`,
    required,
    needs: 'node',
    shape: [rows, n],
    tolerance: 3e-6 * Math.sqrt(n),
    async contenders({ tl, numpyTs, kissfft, pffft }, input) {
      const np = await numpyTs();
      const [t, array] = [tl.tensor(input.values, { shape: input.shape }), np.zeros(input.shape, 'float32')];
      array.data.set(input.values);
      return {
        tensorlane: tensorlane(() => tl.rfft(t), { close: () => t.dispose() }),
        'numpy-ts': tensorlane(() => np.fft.rfft(array), {
          read: ({ data }) => data,
          close: () => array.dispose(),
        }),
        kissfft: n % 2 === 0 && loops.kissfftRows(await kissfft(), input),
        pffft: n % 32 === 0 && loops.pffftRows(await pffft(), input),
      };
    },
    native: ['NumPy', 'oracles', '', 'np.fft.rfft(x).view(np.float32)'],
  });

const TORCH = 'import torch, torchaudio; torch.set_num_threads(1)';

const extracting = (extractor, values) => ({
  run: () => extractor(values),
  read: (result) => result.input_features.data,
});

const whisper = (name, required, isFreed) =>
  race({
    name,
    required,
    shape: [480_000],
    tolerance: 1e-4,
    async contenders({ tl, pffft, transformers }, { values }) {
      const sizes = {
        feature_size: 80,
        n_fft: 400,
        hop_length: 160,
        n_samples: 480_000,
        nb_max_frames: 3000,
      };
      const extractor = new (await transformers()).WhisperFeatureExtractor({
        ...sizes,
        sampling_rate: 16_000,
      });
      const loop = loops.whisperAroundPffft(await pffft(), extractor.window, extractor.config.mel_filters);
      const run = () => tl.whisperFeatures(values).toTypedArray();
      return {
        tensorlane: { run: isFreed ? () => tl.scope(run) : run },
        'a loop around pffft': { run: () => loop(values) },
        'transformers.js': extracting(extractor, values),
      };
    },
    native: [
      'transformers',
      'processors',
      `${TORCH}; from transformers import WhisperFeatureExtractor; extract = WhisperFeatureExtractor()`,
      'extract(x, sampling_rate=16000).input_features',
    ],
  });

const fbank = race({
  name: "10 s to Kaldi's fbank",
  required: 8,
  shape: [160_000],
  tolerance: 1e-3,
  async contenders({ tl, pffft, transformers }, { values }) {
    const extractor = new (await transformers()).WeSpeakerFeatureExtractor({
      num_mel_bins: 80,
      sampling_rate: 16_000,
    });
    const loop = loops.fbankAroundPffft(await pffft(), extractor.window, extractor.mel_filters);
    const options = { mels: 80, windowType: 'hamming' };
    return {
      tensorlane: {
        run: () => tl.scope(() => tl.kaldiFbank(tl.tensor(values).mul(32_768), options).toTypedArray()),
      },
      'a loop around pffft': { run: () => loop(values) },
      'transformers.js': extracting(extractor, values),
    };
  },
  native: [
    'torchaudio',
    'processors',
    TORCH,
    "torchaudio.compliance.kaldi.fbank(torch.from_numpy(x)[None] * 32768, num_mel_bins=80, window_type='hamming').numpy()",
  ],
});

/** `period` is the two rates in lowest terms. */
const resampling = (from, period) =>
  race({
    name: `30 s from ${from / 1000} kHz to 16`,
    job: 'resample',
    required: 4,
    shape: [30 * from],
    contenders({ tl }, { values }) {
      const loop = loops.plainResampler(...period);
      return {
        tensorlane: { run: () => tl.scope(() => tl.resample(values, { from, to: 16_000 }).toTypedArray()) },
        'plain loop': { run: () => loop(values) },
      };
    },
    native: [
      'torchaudio',
      'processors',
      `${TORCH}; resample = torchaudio.transforms.Resample(${from}, 16000)`,
      'resample(torch.from_numpy(x)).numpy()',
    ],
  });

const readingWav = {
  name: 'read 30 s of 16-bit stereo WAV',
  required: 1,
  async prepare({ tl }) {
    const { values, shape } = randomInput([2, 30 * 44_100]);
    const file = tl.scope(() => tl.writeWav(tl.tensor(values, { shape }), { sampleRate: 44_100 }));
    const contenders = {
      tensorlane: tensorlane(() => tl.readWav(file).samples),
      'plain loop': { run: () => loops.plainWavReader(file) },
    };
    return { expected: values, tolerance: 2 ** -15, contenders };
  },
};

const writingWav = {
  name: 'write 30 s of 16-bit mono WAV',
  required: 1,
  async prepare({ tl }) {
    const { values } = randomInput([30 * 44_100]);
    const read = ({ buffer }) => Float32Array.from(new Int16Array(buffer, 44), (level) => level / 32_768);
    const contenders = {
      tensorlane: { run: () => tl.writeWav(values, { sampleRate: 44_100 }), read },
      'plain loop': { run: () => loops.plainWavWriter(values), read },
    };
    return { expected: values, tolerance: 2 ** -15, contenders };
  },
};

/** A second of sound in an AudioWorklet's blocks, through a resampler and then `stages`, against the time that it lasts. */
const streaming = (what, from, stages) => ({
  name: `1 s at ${from / 1000} kHz in blocks of 128, to ${what}`,
  required: 10,
  async prepare({ tl }) {
    const { values } = randomInput([from]);
    const steps = [['resample', { from, to: 16_000 }], ...stages];
    const expected = tl.scope(() =>
      steps.reduce((signal, [name, options]) => tl[name](signal, options), values).toTypedArray(),
    );
    function run() {
      const chain = steps.map(([name, options]) => tl.streams[name](options));
      const through = (first, block) =>
        chain
          .slice(first)
          .reduce((signal, stream) => stream.push(signal), block)
          .toTypedArray();
      const results = [];
      for (let at = 0; at < from; at += 128)
        results.push(tl.scope(() => through(0, values.subarray(at, at + 128))));
      return [...results, ...chain.map((stream, i) => tl.scope(() => through(i + 1, stream.flush())))];
    }
    const contenders = {
      tensorlane: { run, read: (results) => results.flatMap((result) => [...result]) },
      'real time': { run: () => expected, time: (calls) => 1000 * calls },
    };
    return { expected, tolerance: 0, contenders };
  },
});

const FRAMES = { fftSize: 512, hop: 256 };

export const soundJobs = [
  whisper("30 s to Whisper's features", 3.5, true),
  fbank,
  resampling(44_100, [441, 160]),
  resampling(48_000, [3, 1]),
];

export const audio = [
  transforming(3000, 400, 2),
  transforming(3000, 401),
  transforming(1000, 1024, 1),
  transforming(1, 2 ** 20, 0.7),
  whisper("30 s to Whisper's features, freeing nothing", undefined, false),
  readingWav,
  writingWav,
  streaming("Kaldi's fbank", 44_100, [['kaldiFbank', { mels: 80 }]]),
  streaming('a spectrum and back', 48_000, [
    ['stft', FRAMES],
    ['istft', FRAMES],
  ]),
  onTwoThreads(
    "Whisper's features, on two threads",
    1.7,
    (random, tl) => [random([480_000]), tl],
    (wave, tl) => tl.whisperFeatures(wave),
  ),
];
