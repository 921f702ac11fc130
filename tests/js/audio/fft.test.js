const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectSameBits } = require('../support/same-bits.js');
const { FLOATS, ROUNDING, expectClose, inAnyView, noise, someOf } = require('./signals.js');

const numpy = python('fourier');
const NAMES = ['fft', 'ifft', 'rfft', 'irfft'];

/** The shape of an op's input for a transform of `n` points. */
const inputShape = (name, n) => ({ rfft: [n], irfft: [(n >> 1) + 1, 2] })[name] ?? [n, 2];

/** As docs/accuracy.md states it, in roundings. */
const BOUND = 8;

describe.each(FLOATS)('the error in %s', (dtype) => {
  async function worstError(name, lengths, lines) {
    const random = new Random(name);
    const cases = lengths.map((n) => {
      const values = noise(random, [lines, ...inputShape(name, n)], dtype);
      return [values, { n }, tl.scope(() => NdArray.of(tl[name](values.toTensor(), { n })))];
    });
    expect(cases.map(([, , result]) => result.dtype)).toEqual(lengths.map(() => dtype));
    const errors = await numpy.relative_errors(name, cases);
    return Math.max(...errors) / ROUNDING[dtype];
  }

  test.each(NAMES)('%s of every length up to 200', async (name) => {
    const lengths = Array.from({ length: 200 }, (_, i) => i + 1);
    expect(await worstError(name, lengths, 3)).toBeLessThan(BOUND);
  });

  // Powers of each radix, primes, and both sides of the length at which a line is folded.
  test.each(NAMES)('%s of long lines', async (name) => {
    const lengths = [
      400, 1024, 2187, 3125, 3721, 4099, 8191, 8192, 8193, 8198, 16_384, 16_386, 16_418, 17_161, 20_012,
      44_100,
    ];
    expect(await worstError(name, lengths, 1)).toBeLessThan(BOUND);
  });

  // A method that takes n² steps would not end.
  test('rfft of a prime number of points, and of a power of two, near a quarter of a million', async () => {
    expect(await worstError('rfft', [250_007, 2 ** 18], 1)).toBeLessThan(BOUND);
  });
});

test.each(NAMES)("%s gives NumPy's answer along any axis of any view, with any n and norm", async (name) => {
  const random = new Random(name);
  for (let round = 0; round < 120; round++) {
    const places = Array.from({ length: random.int(1, 4) }, () => random.pick([2, 3, 4, 5, 8, 17]));
    const dtype = random.pick(FLOATS);
    const values = noise(random, name === 'rfft' ? places : [...places, 2], dtype);
    const options = someOf(random, {
      n: random.pick([random.int(1, 24), 67]),
      axis: random.int(-places.length, places.length - 1),
      norm: random.pick(['backward', 'ortho', 'forward']),
    });
    const result = tl[name](inAnyView(random, values), options);
    expectClose(result, await numpy.transform(name, values, options), 16 * ROUNDING[dtype], [
      places,
      options,
    ]);
    expectSameBits(result, tl[name](values.toTensor(), options));
  }
});

test.each(NAMES)('%s folds long lines that lie across the memory, and are cut or filled up', async (name) => {
  const values = noise(new Random(name), name === 'rfft' ? [17_000, 2] : [17_000, 2, 2]);
  for (const n of [16_500, 40_000]) {
    const options = { n, axis: 0, norm: 'ortho' };
    const expected = await numpy.transform(name, values, options);
    expectClose(tl[name](values.toTensor(), options), expected, 16 * ROUNDING.float32, n);
  }
});

test.each(['bool', 'uint8', 'int16', 'int64', 'float16', 'bfloat16'])(
  '%s is transformed as float32',
  (dtype) => {
    for (const shape of [
      [7, 30, 2],
      [9001, 2],
    ]) {
      const t = tl.rand(shape, { seed: 1 }).mul(100).astype(dtype);
      for (const name of NAMES)
        expectSameBits(tl[name](t, { axis: 0 }), tl[name](t.astype('float32'), { axis: 0 }), name);
    }
  },
);

test('a line has the same bits alone as among others, whatever they hold', () => {
  for (const n of [12, 67, 400]) {
    const lines = tl.randn([7, n], { seed: n });
    lines.set([2, 3], NaN);
    lines.set([4, 0], Infinity);
    const together = tl.rfft(lines);
    for (const row of [0, 1, 3, 5, 6]) expectSameBits(together.index(row), tl.rfft(lines.index(row)));
    expect(together.index(2).isNaN().any(-1).all().item()).toBe(true);
  }
});

test('a broadcast view and a typed array are signals too', () => {
  const constant = tl.tensor(2).broadcastTo([2, 4]);
  expect(tl.rfft(constant).toArray()).toEqual(
    Array(2).fill([
      [8, 0],
      [0, 0],
      [0, 0],
    ]),
  );
  const impulse = tl.rfft(Float64Array.of(0, 1, 0, 0));
  expect([impulse.dtype, impulse.toArray()]).toEqual([
    'float64',
    [
      [1, 0],
      [0, -1],
      [-1, 0],
    ],
  ]);
});

test('empty input gives an empty result, or the zeros that fill it up', () => {
  expect(tl.rfft(tl.zeros([0, 10])).shape).toEqual([0, 6, 2]);
  expect(tl.fft(tl.zeros([3, 0, 2])).shape).toEqual([3, 0, 2]);
  expect(tl.irfft(tl.zeros([0, 2])).shape).toEqual([0]);
  expect(tl.rfft(new Float32Array(0), { n: 2 }).toArray()).toEqual([
    [0, 0],
    [0, 0],
  ]);
});
