const tl = require('tensorlane');
const { python } = require('../../reference/python.js');

const { tensor } = tl;

describe('equals', () => {
  test('needs the same shape and values, but not the same dtype or layout', () => {
    const t = tensor([1, 2, 3, 4], { shape: [2, 2] });
    expect(t.equals(t.T.astype('int64').T)).toBe(true);
    expect([t.T, t.flatten(), t.expandDims(0)].map((other) => t.equals(other))).toEqual([
      false,
      false,
      false,
    ]);
    expect(tl.zeros([0, 2]).equals(tl.zeros([0, 2]))).toBe(true);
  });

  test('compares values, not bits', () => {
    expect(tensor([0]).equals(tensor([-0]))).toBe(true);
    expect(tensor([NaN]).equals(tensor([NaN]))).toBe(false);
    expect(tensor([2 ** 24 + 1], { dtype: 'int32' }).equals(tensor([2 ** 24]))).toBe(false);
  });

  test('sees a difference at any place', () => {
    const zeros = tl.zeros([530]);
    for (const at of [0, 15, 511, 512, 529]) {
      const other = zeros.clone();
      other.set([at], 1);
      expect([zeros.equals(other), zeros.allClose(other)]).toEqual([false, false]);
    }
  });

  test('compares strings by their text', () => {
    const words = tensor(['', 'é', 'ab']);
    expect(words.equals(tensor(['ab', 'é', '']).flip(0))).toBe(true);
    expect(words.equals(tensor(['', 'é', 'abc']))).toBe(false);
    expect(tensor(['1']).equals(tensor([1]))).toBe(false);
  });
});

describe('allClose', () => {
  test('agrees with NumPy on every pair of special values', async () => {
    const values = [0, 1e-9, 2e-8, 1, 1 + 9e-6, 1 + 2e-5, 2, -1, Infinity, -Infinity, NaN];
    const [column, row] = [[-1, 1], [-1]].map((shape) => tensor(values, { dtype: 'float64' }).reshape(shape));
    for (const options of [{}, { rtol: 0.5, atol: 0 }, { atol: 1, equalNaN: true }]) {
      const { rtol = 1e-5, atol = 1e-8, equalNaN = false } = options;
      const expected = await python('numpy').isclose(column, row, rtol, atol, equalNaN);
      const actual = values.flatMap((_, i) =>
        values.map((__, j) => row.index(i).allClose(row.index(j), options)),
      );
      expect(actual).toEqual([...expected.data].map(Boolean));
    }
  });

  test('broadcasts, and takes a number', () => {
    expect(tl.full([2, 3], 0.1).allClose(tensor([0.1, 0.1, 0.1]))).toBe(true);
    expect(tl.full([2], 0.1, { dtype: 'float16' }).allClose(0.1)).toBe(true);
    expect(tensor([0, 255], { dtype: 'uint8' }).allClose(127.5, { atol: 127.5 })).toBe(true);
    expect(tensor([0], { dtype: 'uint8' }).allClose(tensor([255], { dtype: 'uint8' }), { atol: 2 })).toBe(
      false,
    );
  });
});

test.each([
  [(t) => t.equals(1), /^equals: the operand must be a tensor/],
  [(t) => t.allClose(tl.zeros([3])), /^allClose: shapes \[2\] and \[3\] do not broadcast/],
  [(t) => t.allClose(t, { rtol: -1 }), 'allClose: rtol must be zero or more, got -1'],
  [(t) => t.allClose(t, { tolerance: 1 }), /^allClose: .*tolerance/],
  [(t) => t.allClose(tensor(['a', 'b'])), 'allClose: not defined for dtype string'],
])('%s is refused', (misuse, message) => {
  expect(() => misuse(tensor([1, 2]))).toThrow(message);
});
