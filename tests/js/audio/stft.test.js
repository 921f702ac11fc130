const tl = require('tensorlane');
const { processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const signals = require('./signals.js');

const {
  FLOATS,
  PAD_MODES,
  ROUNDING,
  expectClose,
  expectWithin,
  inAnyView,
  noise,
  randomBatch,
  randomFrames,
  someOf,
} = signals;
const torch = processorsPython('speech');

test.each(['hannWindow', 'hammingWindow', 'blackmanWindow'])("%s is PyTorch's", async (name) => {
  const shapes = name === 'hammingWindow' ? [{}, { alpha: 0.6, beta: 0.3 }] : [{}];
  for (const n of [0, 1, 2, 3, 8, 400, 401]) {
    for (const options of shapes.flatMap((shape) => [shape, { ...shape, periodic: false }])) {
      const expected = await torch.window(name, n, { periodic: true, ...options });
      expectWithin(tl[name](n, options), expected, ROUNDING.float32, [n, options]);
      expectWithin(tl[name](n, { ...options, dtype: 'float64' }), expected, 1e-15, [n, options]);
    }
  }
  expect(tl[name](4).dtype).toBe('float32');
});

const randomScaling = (random) => someOf(random, { normalized: random.chance(), onesided: random.chance() });

test("stft is PyTorch's, across its options and on any view", async () => {
  const random = new Random('stft');
  for (let round = 0; round < 250; round++) {
    const options = {
      ...randomFrames(random),
      ...randomScaling(random),
      ...someOf(random, { padMode: random.pick(PAD_MODES) }),
    };
    const shortest = options.center === false ? options.fftSize : (options.fftSize >> 1) + 1;
    const length = shortest + random.pick([0, 1, random.int(0, 12 * options.hop)]);
    const wave = noise(random, [...randomBatch(random), length], random.pick(FLOATS));
    const spectrum = tl.stft(inAnyView(random, wave), options);
    expect(spectrum.dtype).toBe(wave.dtype);
    expectClose(spectrum, await torch.stft(wave, options), 16 * ROUNDING[wave.dtype], [wave.shape, options]);
  }
});

test("istft is PyTorch's, also of what is no wave's spectrum, and refuses what PyTorch cannot invert", async () => {
  const random = new Random('istft');
  let refused = 0;
  for (let round = 0; round < 250; round++) {
    const options = { ...randomFrames(random), ...randomScaling(random) };
    const { fftSize, winLength = fftSize } = options;
    options.hop = Math.min(options.hop, winLength);
    const frames = random.pick([2, 3, random.int(2, 40)]);
    if (random.chance()) options.length = random.int(1, frames * options.hop + fftSize);
    const bins = options.onesided === false ? fftSize : (fftSize >> 1) + 1;
    const spectrum = noise(random, [...randomBatch(random), bins, frames, 2], random.pick(FLOATS));
    const invert = () => tl.istft(inAnyView(random, spectrum), options);
    const expected = await torch.istft(spectrum, options);
    if (expected === null) {
      expectRefusal(invert, 'invalid-argument', 'cannot be inverted');
      refused++;
    } else {
      // Where only the foot of a Hann window covers a sample, the division magnifies that window's own rounding.
      const isSteep = !options.window && (2 * options.hop > winLength || options.length);
      const roundings = isSteep && spectrum.dtype === 'float64' ? winLength ** 2 + 32 : 32;
      expectClose(invert(), expected, roundings * ROUNDING[spectrum.dtype], [spectrum.shape, options]);
    }
  }
  expect(refused).toBeGreaterThan(20);
  expect(refused).toBeLessThan(125);
});

test.each([
  { fftSize: 512, hop: 256, window: tl.hannWindow(512).sqrt() },
  { fftSize: 400, hop: 160 },
  { fftSize: 2048, hop: 441, winLength: 1103, normalized: true },
  { fftSize: 20_011, hop: 5000 },
])('istft gives a long stereo wave back from frames of $fftSize', (options) => {
  const wave = noise(new Random('back'), [2, 100_003]);
  const back = tl.istft(tl.stft(wave.toTensor(), options), { ...options, length: 100_003 });
  expectWithin(back, wave, 2e-6, options.fftSize);
});

test('a window may be a tensor of any view and dtype, a typed array or a plain one', () => {
  const wave = tl.randn([100], { seed: 1 });
  const weights = [1, 2, 3, 5, 4, 0];
  const using = (window) => tl.stft(wave, { fftSize: 6, hop: 2, window });
  for (const window of [
    Float32Array.from(weights),
    tl.tensor(weights.toReversed(), { dtype: 'int8' }).flip(),
  ])
    expectSameBits(using(window), using(weights));
});

test('other dtypes count as float32, unscaled', () => {
  const options = { fftSize: 30, hop: 7 };
  const wave = tl.randn([700, 2], { seed: 1 }).mul(1000).astype('int16').T;
  expectSameBits(tl.stft(wave, options), tl.stft(wave.astype('float32'), options));
  const spectrum = tl.randn([16, 21, 2], { seed: 2 }).astype('float16');
  expectSameBits(tl.istft(spectrum, options), tl.istft(spectrum.astype('float32'), options));
});

test('a NaN spoils only the frames that hold it', () => {
  const wave = tl.ones([64]);
  wave.set(21, NaN);
  const spoilt = tl.stft(wave, { fftSize: 8, hop: 4, center: false }).isNaN().any([0, 2]);
  expect(spoilt.nonzero().toArray()).toEqual([[4], [5]]);
});

test('empty input gives an empty result', () => {
  const options = { fftSize: 8, hop: 2 };
  expect(tl.stft(tl.zeros([2, 0]), options).shape).toEqual([2, 5, 0, 2]);
  expect(tl.stft(tl.zeros([0, 20]), options).shape).toEqual([0, 5, 11, 2]);
  expect(tl.istft(tl.zeros([2, 5, 0, 2]), options).shape).toEqual([2, 0]);
  expect(tl.istft(tl.zeros([0, 5, 11, 2]), options).shape).toEqual([0, 20]);
});
