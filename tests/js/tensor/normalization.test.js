const tl = require('tensorlane');
const { expectAsNumPy, differingLayouts, randomTensor } = require('./reduce-helpers.js');

const NAMES = ['softmax', 'logSoftmax', 'l2Normalize', 'logSumExp'];

// Short lines, rows of one block and of several, and lines that are neither.
const SHAPES = [[1], [700, 3], [70, 2], [21, 530], [32, 33], [3, 1030], [5, 18, 47]].map((shape) => [shape]);

test.each(SHAPES)('shape %j agrees with SciPy', async (shape) => {
  // The rounding of x - max is a relative error of its exponential.
  await expectAsNumPy(randomTensor(shape, 'float32', -8, 8), ['softmax', 'l2Normalize'], 1e-6, 0);
  await expectAsNumPy(randomTensor(shape), ['logSoftmax', 'logSumExp'], 4e-7);
  await expectAsNumPy(randomTensor(shape, 'float64', -8, 8), NAMES, 1e-14);
});

test.each([
  ['float16', 'float16', 2 ** -10],
  ['bfloat16', 'bfloat16', 2 ** -7],
  ['int8', 'float32', 4e-7],
  ['int64', 'float32', 4e-7],
])('%s gives %s', async (dtype, resultDType, tolerance) => {
  const t = randomTensor([20, 50], dtype).mul(2).add(1);
  await expectAsNumPy(t, NAMES, tolerance);
  expect(NAMES.map((name) => t[name]().dtype)).toEqual(Array(4).fill(resultDType));
});

test.each(SHAPES.slice(1))('every layout of %j gives the same bits', (shape) => {
  expect(differingLayouts(randomTensor(shape, 'float32', -8, 8), NAMES)).toEqual([]);
});

test.each([2, 3, 4, 7, 16, 63])(
  'a short middle axis before one of %i has the bits of a last axis',
  (inner) => {
    for (const dtype of ['float32', 'float16']) {
      const t = randomTensor([131, 16, inner], dtype, -5, 5);
      const swapped = t.transpose([0, 2, 1]).clone();
      for (const name of ['softmax', 'logSoftmax']) {
        expect(t[name](1).equals(swapped[name]().transpose([0, 2, 1]))).toBe(true);
      }
    }
  },
);

test.each([2, 32, 33, 512, 530, 1100])('a line of %i has the same bits on either axis', (length) => {
  const t = randomTensor([20, length], 'float32', -8, 8);
  for (const name of NAMES) {
    const inPasses = t.expandDims(2)[name]([1, 2]);
    expect(t[name](1).flatten().equals(inPasses.flatten())).toBe(true);
    expect(t.T.clone()[name](0).T.flatten().equals(inPasses.flatten())).toBe(true);
  }
});

describe.each([4, 40, 516])('in a line of %i', (length) => {
  const line = (fill, ...last) => tl.tensor([...Array(length - last.length).fill(fill), ...last]);
  const ends = (t) => [t.get([0]), t.get([-1])];

  test('large logits and masks neither overflow nor underflow', () => {
    expect(ends(line(-Infinity, 3e38, 3e38).softmax())).toEqual([0, 0.5]);
    expect(ends(line(-1e4, 0).logSoftmax())).toEqual([-1e4, 0]);
    expect(line(-Infinity, 1000, 1000).logSumExp().item()).toBeCloseTo(1000 + Math.LN2, 3);
    expect(line(-Infinity, -1000).logSumExp().item()).toBe(-1000);
  });

  test('what has no distribution gives NaN', () => {
    for (const t of [line(0, NaN), line(0, Infinity), line(-Infinity)]) {
      expect([t.softmax(), t.logSoftmax()].map((result) => result.isNaN().all().item())).toEqual([
        true,
        true,
      ]);
    }
  });

  test('logSumExp keeps an infinite maximum', () => {
    const totals = [line(0, NaN), line(0, Infinity), line(-Infinity)].map((t) => t.logSumExp().item());
    expect(totals).toEqual([NaN, Infinity, -Infinity]);
  });
});

test('l2Normalize takes vectors of any length, each on its own', () => {
  const t = tl.tensor([0, 0, 0, 2 ** -149, -3e38, 3e38, 0.3, 0.7], { shape: [4, 2] });
  const half = Math.fround(Math.SQRT1_2);
  const alone = t.index(3).l2Normalize().toArray();
  expect(t.l2Normalize().toArray()).toEqual([[0, 0], [0, 1], [-half, half], alone]);
});

test('rank 0 and empty tensors', () => {
  expect(NAMES.map((name) => tl.tensor(-2)[name]().item())).toEqual([1, 0, -1, -2]);
  expect(NAMES.map((name) => tl.tensor(-2)[name](-1).item())).toEqual([1, 0, -1, -2]);
  for (const shape of [
    [0, 40],
    [40, 0],
  ]) {
    for (const name of NAMES.slice(0, 3)) expect(tl.zeros(shape)[name]().shape).toEqual(shape);
  }
  expect(tl.zeros([0]).logSumExp().item()).toBe(-Infinity);
});

test.each(NAMES)('%s leaves its input alone, and names itself in errors', (name) => {
  const t = randomTensor([3, 40]);
  const before = t.clone();
  t[name]();
  expect(t.equals(before)).toBe(true);
  expect(() => t[name](2)).toThrow(`${name}: axis 2 is out of range for rank 2`);
  expect(() => tl.tensor(['a'])[name]()).toThrow(`${name}: not defined for dtype string`);
});
