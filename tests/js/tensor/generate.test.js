// The forms of the arguments, and the statistics. The differential test checks the values against NumPy.

const tl = require('tensorlane');
const { python } = require('../../reference/python.js');

const { arange, eye, linspace, rand, randn } = tl;
const read = (t) => [t.dtype, t.toArray()];

test('options may follow any of the optional numbers', () => {
  expect(read(arange(2, { dtype: 'uint8' }))).toEqual(['uint8', [0, 1]]);
  expect(read(arange(1, 3, { dtype: 'float64' }))).toEqual(['float64', [1, 2]]);
  expect(read(arange(undefined, 5, 2, undefined))).toEqual(['int32', [0, 2, 4]]);
  expect(read(arange(0, 1, 0.5, { dtype: 'float16' }))).toEqual(['float16', [0, 0.5]]);
  expect(linspace(0, 1, { endpoint: false }).get(25)).toBe(0.5);
  expect(read(eye(1, { dtype: 'bool' }))).toEqual(['bool', [[true]]]);
  expect(read(eye(1, 3, { k: 2 }))).toEqual(['float32', [[0, 0, 1]]]);
});

test('each takes the layout options', () => {
  const padded = eye(2, { padding: { right: 1 } });
  expect([...padded.rawData]).toEqual([1, 0, 0, 0, 1, 0]);
  const shape = [1, 3, 2, 2];
  const planes = rand(shape, { seed: 1, memoryFormat: 'channelsLast' });
  expect(planes.memoryFormat).toBe('channelsLast');
  expect(planes.toArray()).toEqual(rand(shape, { seed: 1 }).toArray());
  const quantized = arange(3, { dtype: 'uint8', quantization: { scale: 0.5 } });
  expect(quantized.dequantize().toArray()).toEqual([0, 0.5, 1]);
  expect(linspace(1, 2, 2, { resizable: true }).setShape([3]).size).toBe(3);
});

test('a step that passes the end at once gives the start alone', () => {
  expect(arange(1, 2, Infinity, { dtype: 'float32' }).toArray()).toEqual([1]);
  expect(arange(1, 2, -Infinity, { dtype: 'float32' }).toArray()).toEqual([]);
});

describe.each([
  [rand, 'uniform'],
  [randn, 'norm'],
])('%p', (draw, distribution) => {
  test('a seed fixes each value by its position, whatever the shape', () => {
    const long = draw([101], { seed: 7 }).toTypedArray();
    expect(draw([3, 5], { seed: 7n }).toTypedArray()).toEqual(long.slice(0, 15));
    expect(draw([101], { seed: 8 }).toTypedArray()).not.toEqual(long);
  });

  test('without a seed, calls differ', () => {
    expect(draw([8]).toArray()).not.toEqual(draw([8]).toArray());
  });

  test.each(['float32', 'float64'])("%s passes SciPy's Kolmogorov-Smirnov test", async (dtype) => {
    const [, pValue] = await python('scipy.stats').kstest(draw([100_000], { seed: 1, dtype }), distribution);
    expect(pValue).toBeGreaterThan(0.01);
  });
});

test.each(['float16', 'bfloat16'])('rand in %s never rounds up to 1', (dtype) => {
  expect(rand([100_000], { seed: 1, dtype }).max().item()).toBeLessThan(1);
});
