const tl = require('tensorlane');
const { processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectSameBits } = require('../support/same-bits.js');
const { FLOATS, expectWithin, inAnyView, noise, randomBatch, someOf } = require('./signals.js');

const oracle = processorsPython('speech');
const RATES = [8000, 11_025, 16_000, 22_050, 24_000, 44_100, 48_000, 96_000];
const TOLERANCE = { float32: 1e-6, float64: 1e-12 };

test("it is torchaudio's, across its options and on any view", async () => {
  const random = new Random('resample');
  for (let round = 0; round < 150; round++) {
    const rate = random.pick([() => random.pick(RATES), () => random.int(1, 60)]);
    const options = {
      from: rate(),
      to: rate(),
      ...someOf(random, {
        lowpassFilterWidth: random.pick([1, 2, 16, 64]),
        rolloff: random.pick([0.5, 0.85, 1]),
        resamplingMethod: random.pick(['sincInterpHann', 'sincInterpKaiser']),
        beta: random.pick([0, 8.5, 100]),
      }),
    };
    const length = random.pick([1, 2, random.int(1, 60), random.int(1, 1500)]);
    const wave = noise(random, [...randomBatch(random), length], random.pick(FLOATS));
    const result = tl.resample(inAnyView(random, wave), options);
    expect(result.dtype).toBe(wave.dtype);
    expectWithin(result, await oracle.resample(wave, options), TOLERANCE[wave.dtype], [wave.shape, options]);
  }
});

test.each([
  [44_100, 16_000],
  [48_000, 16_000],
  [16_000, 44_100],
  [1009, 997],
])('a long stereo wave from %d to %d', async (from, to) => {
  const wave = noise(new Random(from), [2, 60_001]);
  expectWithin(
    tl.resample(wave.toTensor(), { from, to }),
    await oracle.resample(wave, { from, to }),
    TOLERANCE.float32,
  );
});

// torchaudio's table for these would take gigabytes. The first case shows that the formula is torchaudio's.
test.each([
  [441, 160],
  [44_100, 16_001],
  [16_001, 44_100],
  [2 ** 31 - 1, 2 ** 31 - 2],
  [96_001, 50],
])('from %d to %d it follows the formula', async (from, to) => {
  const wave = noise(new Random(to), [50_000]);
  const expected = await oracle.resample_by_formula(wave, from, to);
  if (from === 441) expectWithin((await oracle.resample(wave, { from, to })).toTensor(), expected, 1e-12);
  expectWithin(tl.resample(wave.data, { from, to }), expected, TOLERANCE.float32);
});

test('equal rates give a copy', () => {
  const wave = tl.randn([50], { seed: 1 });
  const copy = tl.resample(wave, { from: 8000, to: 8000 });
  expectSameBits(copy, wave);
  copy.set(0, 9);
  expect(wave.get(0)).not.toBe(9);
});

test('integers count as float32, and empty input gives an empty result', () => {
  const options = { from: 3, to: 2 };
  const wave = tl.randn([3000], { seed: 1 }).mul(1000).astype('int16');
  expectSameBits(tl.resample(wave, options), tl.resample(wave.astype('float32'), options));
  expect(
    [
      [2, 0],
      [0, 9],
    ].map((shape) => tl.resample(tl.zeros(shape), options).shape),
  ).toEqual([
    [2, 0],
    [0, 6],
  ]);
});
