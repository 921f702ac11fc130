const tl = require('tensorlane');
const { NdArray, processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectSameBits } = require('../support/same-bits.js');
const signals = require('./signals.js');

const {
  FLOATS,
  PAD_MODES,
  ROUNDING,
  expectClose,
  expectWithin,
  inAnyView,
  largestOf,
  noise,
  randomBatch,
  randomFrames,
  someOf,
  voice,
} = signals;
const oracle = processorsPython('speech');

function randomBands(random) {
  const sampleRate = random.pick([8000, 16_000, 22_050, 44_100]);
  const maxHz = random.float(0.25, 0.6) * sampleRate;
  const options = {
    sampleRate,
    mels: random.pick([1, 5, 23, 80, 128]),
    ...someOf(random, {
      minHz: random.float(0, 1500),
      maxHz,
      scale: random.pick(['slaney', 'htk']),
      norm: random.pick(['slaney', 'none', null, 1, 2, Infinity]),
    }),
  };
  // librosa's rounding can give a weight of 1e-16 to a bin at the very end, and a norm makes that 1.
  return typeof options.norm === 'number' ? { ...options, maxHz } : options;
}

describe("librosa's", () => {
  test('melFilters', async () => {
    const random = new Random('filters');
    for (let round = 0; round < 100; round++) {
      const options = { ...randomBands(random), fftSize: random.pick([16, 255, 400, 2048]) };
      expectClose(tl.melFilters(options), await oracle.mel_filters(options), 2 * ROUNDING.float32, options);
    }
  });

  test.each(['slaney', 'htk'])('triangles end at exactly minHz and maxHz on the %s scale', (scale) => {
    for (let sampleRate = 8000; sampleRate <= 48_000; sampleRate += 1600) {
      const filters = tl.melFilters({
        sampleRate,
        fftSize: 16,
        mels: 80,
        minHz: sampleRate / 16,
        scale,
        norm: 1,
      });
      expect(filters.take([0, 1, 8], 1).any().item()).toBe(false);
    }
  });

  test('melSpectrogram, across its options and on any view', async () => {
    const random = new Random('mel');
    for (let round = 0; round < 120; round++) {
      const options = {
        ...randomFrames(random),
        ...randomBands(random),
        // librosa refuses 'wrap'.
        ...someOf(random, {
          padMode: random.pick(PAD_MODES.slice(0, -1)),
          power: random.pick([1, 2, 1.5, 3]),
        }),
      };
      const length = options.fftSize + random.int(0, 12 * options.hop);
      const wave = noise(random, [...randomBatch(random), length], random.pick(FLOATS));
      const bands = tl.melSpectrogram(inAnyView(random, wave), options);
      expect(bands.dtype).toBe(wave.dtype);
      const share = wave.dtype === 'float32' ? 2e-6 : 1e-12;
      expectClose(bands, await oracle.mel_spectrogram(wave, options), share, [wave.shape, options]);
    }
  });

  test('powerToDb', async () => {
    const random = new Random('decibels');
    for (let round = 0; round < 100; round++) {
      const shape = random.pick([[], [9], [5, 7], [3, 4, 19]]);
      const power = noise(random, shape, random.pick(FLOATS));
      power.data.forEach((value, i) => (power.data[i] = value < -0.9 ? 0 : 10 ** (8 * value - 4)));
      const options = someOf(random, {
        ref: random.pick(['max', 0.01, -3, 0]),
        amin: 1e-5,
        topDb: random.pick([null, 0, 25]),
        axes: random.pick(shape.length > 1 ? [null, 0, [0, -1]] : [null]),
      });
      const t = inAnyView(random, power);
      const tolerance = 512 * ROUNDING[power.dtype];
      expectWithin(tl.powerToDb(t, options), await oracle.power_to_db(power, options), tolerance, options);
      expectSameBits(t, power);
    }
  });
});

describe("whisperFeatures is Hugging Face's", () => {
  const speech = voice(new Random('whisper'), 500_000);
  const TOLERANCE = 1e-4;

  test.each([0, 1, 201, 16_001, 479_700, 479_999, 480_000, 500_000])('of %d samples', async (length) => {
    const wave = speech.subarray(speech.length - length);
    expectWithin(tl.whisperFeatures(wave), await oracle.whisper_features(wave, {}), TOLERANCE, length);
  });

  test.each([{ mels: 128 }, { chunkLength: 2 }])(
    'with %j, for each wave of a batch by itself',
    async (options) => {
      const waves = tl
        .tensor(speech.subarray(0, 120_000), { shape: [3, 40_000] })
        .mul(tl.tensor([[1], [1e-3], [0]]));
      const expected = await oracle.whisper_features(waves, options);
      expectWithin(tl.whisperFeatures(waves.T.clone().T, options), expected, TOLERANCE, options);
    },
  );

  test('with exactly -1.5 for silence, and nothing but NaN after a NaN', () => {
    const waves = tl.zeros([2, 1000]);
    waves.set([1, 500], NaN);
    const [silent, spoilt] = tl.whisperFeatures(waves).unstack();
    expect([silent.eq(-1.5).all().item(), spoilt.isNaN().all().item()]).toEqual([true, true]);
  });

  test('in float32, whatever the wave', () => {
    const wave = speech.subarray(0, 5000);
    expectSameBits(tl.whisperFeatures(Float64Array.from(wave)), tl.whisperFeatures(wave));
  });
});

describe("kaldiFbank is torchaudio's", () => {
  function randomOptions(random) {
    const flags =
      'snipEdges removeDcOffset roundToPowerOfTwo usePower useLogFbank useEnergy rawEnergy htkCompat subtractMean';
    return someOf(random, {
      ...Object.fromEntries(flags.split(' ').map((flag) => [flag, random.chance()])),
      sampleRate: random.pick([8000, 16_000, 48_000]),
      mels: random.pick([4, 40, 80, 128]),
      channel: random.int(-1, 1),
      frameLength: random.pick([5, 20, 32]),
      frameShift: random.pick([1.1, 12.5, 40]),
      preemphasisCoefficient: random.pick([0, 0.5, 1]),
      windowType: random.pick(['povey', 'hanning', 'hamming', 'blackman', 'rectangular']),
      blackmanCoeff: 0.4,
      energyFloor: random.pick([0, 100]),
      lowFreq: random.pick([0, 64]),
      highFreq: random.pick([-200, 3900]),
      ...(random.chance(0.4) && { vtlnWarp: random.pick([0.85, 1.2]), vtlnLow: 150 }),
    });
  }

  test('across its options and on any view', async () => {
    const random = new Random('kaldi');
    for (let round = 0; round < 200; round++) {
      const options = randomOptions(random);
      if (options.vtlnWarp && options.highFreq > 0) options.vtlnHigh = 3000;
      const wave = noise(random, [2, random.int(1536, 4000)], random.pick(FLOATS));
      const features = tl.kaldiFbank(inAnyView(random, wave), options);
      expect(features.dtype).toBe(wave.dtype);
      // A band of one bin can be near the rounding of its frame, and the logarithm shows that.
      const share = wave.dtype === 'float64' ? 1e-12 : options.useLogFbank === false ? 2e-6 : 1e-4;
      const largest = largestOf(await oracle.kaldi_fbank(wave, { ...options, subtractMean: false }));
      expectWithin(features, await oracle.kaldi_fbank(wave, options), share * largest, [wave.shape, options]);
    }
  });

  test('of a voice, and is no further from the exact features than torchaudio in float32', async () => {
    const wave = voice(new Random('voice'), 80_000).map((sample) => sample * 32_768);
    const [exact, single] = [
      await oracle.kaldi_fbank(wave, { mels: 80 }),
      await oracle.kaldi_fbank(wave, { mels: 80 }, 'float32'),
    ];
    const errorOf = (t) => t.sub(exact.toTensor()).abs().mean().item();
    expect(errorOf(tl.kaldiFbank(wave, { mels: 80 }))).toBeLessThan(errorOf(single.toTensor()));
  });

  test('of silence', async () => {
    const [wave, options] = [new Float32Array(1000), { useEnergy: true, energyFloor: 0 }];
    expectWithin(tl.kaldiFbank(wave, options), await oracle.kaldi_fbank(wave, options), 1e-6);
  });

  test("with dither, in the mean: the noise is the seed's own", async () => {
    const [silence, options] = [new Float32Array(320_000), { dither: 2, useEnergy: true }];
    const theirs = (await oracle.kaldi_fbank(silence, options)).toTensor();
    const ours = tl.kaldiFbank(silence, options);
    expectWithin(ours.mean(0), NdArray.of(theirs.mean(0)), 0.15);
    expectWithin(ours.std(0), NdArray.of(theirs.std(0)), 0.15);
    expectSameBits(tl.kaldiFbank(silence, { ...options, seed: 0 }), ours);
    expect(tl.kaldiFbank(silence, { ...options, seed: 1 }).equals(ours)).toBe(false);
  });

  test('and gives no frames for a wave under minDuration', () => {
    const shapeFor = (minDuration) =>
      tl.kaldiFbank(new Float32Array(1600), { minDuration, subtractMean: true }).shape;
    expect([shapeFor(0.1), shapeFor(0.11)]).toEqual([
      [8, 23],
      [0, 23],
    ]);
  });
});

test('empty input gives an empty result', () => {
  const options = { sampleRate: 16_000, fftSize: 400, hop: 160, mels: 8 };
  expect(tl.powerToDb(tl.melSpectrogram(tl.zeros([2, 0]), options), { ref: 'max' }).shape).toEqual([2, 8, 0]);
  expect(tl.whisperFeatures(tl.zeros([0, 100])).shape).toEqual([0, 80, 3000]);
  expect(tl.kaldiFbank(new Float32Array(0)).shape).toEqual([0, 23]);
});
