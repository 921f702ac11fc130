// Plain arrays, edges and errors. The differential test has the values for tensors.
const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const described = (t) => [t.dtype, t.toArray()];

test('plain numbers compare as they do with eq and lt', () => {
  const tenths = tl.tensor([0.1, 0.2, 0.3]);
  expect(tl.isIn(tenths, [0.1, 0.3]).toArray()).toEqual([true, false, true]);
  expect(['left', 'right'].map((side) => tl.searchSorted(tenths, 0.2, { side }).item())).toEqual([1, 2]);
  expect(tl.searchSorted(Uint8Array.of(1, 2, 255), [-1, 1.5, 300]).toArray()).toEqual([0, 1, 3]);
  expect(tl.isIn(tl.tensor([2n ** 60n, 2n ** 60n + 1n]), [2n ** 60n + 1n]).toArray()).toEqual([false, true]);
  expect(tl.isIn(tenths, []).toArray()).toEqual([false, false, false]);
});

test('plain arrays serve everywhere', () => {
  expect(described(tl.interp(2.5, [1, 2, 3], [3, 2, 0]))).toEqual(['float64', 1]);
  expect(described(tl.bincount([0, 2, 2], { weights: [0.5, 1, 2] }))).toEqual(['float64', [0.5, 0, 3]]);
  expect(described(tl.bincount([], { length: 2 }))).toEqual(['int32', [0, 0]]);
  expect(described(tl.oneHot(1, 3))).toEqual(['float32', [0, 1, 0]]);
  expect(described(tl.hamming([[0b1011, 255]], [0, 254]))).toEqual(['int32', [4]]);
  expect(tl.meshgrid([[1, 2], [3]]).map(described)).toEqual([
    ['float32', [[1, 2]]],
    ['float32', [[3, 3]]],
  ]);
  expect(described(tl.histogram(tl.arange(4), { bins: tl.tensor([0, 1, 3]) }).counts)).toEqual([
    'int32',
    [1, 3],
  ]);
});

test('padSequences takes token ids, empty rows and no rows', () => {
  const { values, mask } = tl.padSequences([[101, 2 ** 40], [], Int32Array.of(7)], {
    dtype: 'int64',
    side: 'left',
  });
  expect(described(values)).toEqual([
    'int64',
    [
      [101n, 2n ** 40n],
      [0n, 0n],
      [0n, 7n],
    ],
  ]);
  expect(described(mask)).toEqual([
    'bool',
    [
      [true, true],
      [false, false],
      [false, true],
    ],
  ]);
  expect(tl.padSequences([[], [[1, 2]]]).values.toArray()).toEqual([[[0, 0]], [[1, 2]]]);
  expect(tl.padSequences([]).values.shape).toEqual([0, 0]);
});

test("an infinity is a value like any other to the median, as in NumPy's", () => {
  const rows = tl.tensor([
    [1, 2, Infinity, Infinity],
    [-Infinity, 2, 4, Infinity],
    [Infinity, Infinity, Infinity, 0],
  ]);
  expect(tl.median(rows, 1).toArray()).toEqual([Infinity, 3, Infinity]);
});

test.each([
  ['bincount', 'index', 'got -1', () => tl.bincount([1, -1])],
  ['bincount', 'index', 'from 0 to 2, got 255', () => tl.bincount([255], { length: 3 })],
  ['bincount', 'dtype', "astype('int32')", () => tl.bincount(tl.tensor([1]))],
  ['bincount', 'shape', 'weights', () => tl.bincount([1, 2], { weights: [1] })],
  ['bincount', 'invalid-argument', 'length', () => tl.bincount([1], { length: -1 })],
  ['histogram', 'invalid-argument', 'bins', () => tl.histogram(tl.ones([2]), { bins: 0 })],
  ['histogram', 'invalid-argument', '[2, 1]', () => tl.histogram(tl.ones([2]), { range: [2, 1] })],
  ['histogram', 'invalid-argument', 'ascend', () => tl.histogram(tl.ones([2]), { bins: [0, 2, 1] })],
  [
    'histogram',
    'invalid-argument',
    'left out',
    () => tl.histogram(tl.ones([2]), { bins: [0, 1], range: [0, 1] }),
  ],
  ['histogram', 'shape', 'two edges', () => tl.histogram(tl.ones([2]), { bins: [0] })],
  ['searchSorted', 'shape', 'rank 1', () => tl.searchSorted(tl.ones([2, 2]), 1)],
  ['interp', 'invalid-argument', 'xs must ascend', () => tl.interp(0, [2, 1], [0, 0])],
  ['interp', 'shape', 'got 2 and 1', () => tl.interp(0, [1, 2], [0])],
  ['quantile', 'invalid-argument', 'got 50', () => tl.quantile(tl.ones([2]), 50)],
  ['oneHot', 'index', 'from 0 to 2, got -100', () => tl.oneHot([0, -100], 3)],
  ['oneHot', 'dtype', 'int4', () => tl.oneHot([0], 3, { dtype: 'int4' })],
  ['meshgrid', 'shape', 'rank 1', () => tl.meshgrid([tl.ones([2, 2])])],
  [
    'padSequences',
    'shape',
    'sequence 1 has shape [1, 3]',
    () => tl.padSequences([tl.ones([2, 2]), tl.ones([1, 3])]),
  ],
  ['padSequences', 'dtype', '0.5', () => tl.padSequences([tl.tensor([0.5])], { dtype: 'int32' })],
  [
    'hamming',
    'dtype',
    'uint8 and int8',
    () => tl.hamming(tl.zeros([1, 2], { dtype: 'uint8' }), new Int8Array(2)),
  ],
  ['hamming', 'shape', '[1, 2] and [3]', () => tl.hamming([[1, 2]], [1, 2, 3])],
])('%s is a %s error with "%s"', (op, code, message, action) => {
  expectRefusal(action, code, message);
  expect(action).toThrow(new RegExp(`^${op}: `));
});
