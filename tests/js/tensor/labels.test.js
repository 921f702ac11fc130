const { labelScores, memory, tensor, zeros } = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const ABC = ['a', 'b', 'c'];
const order = (...args) =>
  labelScores(...args)
    .map(({ label }) => label)
    .join('');

test.each([[[3]], [[1, 3]], [[1, 3, 1, 1]]])('scores of shape %j get their labels, best first', (shape) => {
  expect(labelScores(tensor([1, 2, 3], { shape }), ABC)).toEqual([
    { label: 'c', index: 2, score: 3 },
    { label: 'b', index: 1, score: 2 },
    { label: 'a', index: 0, score: 1 },
  ]);
});

test('top keeps the best of many, as a stable sort does', () => {
  const random = new Random('labels');
  const all = Array.from({ length: 1000 }, (_, index) => ({
    label: { id: index },
    index,
    score: random.int(-99, 99),
  }));
  const scores = tensor(all.map(({ score }) => [score, 0])).index(':', 0);
  const labels = all.map(({ label }) => label);
  const sorted = all.toSorted((a, b) => b.score - a.score);
  const before = memory().usedBytes;
  for (const top of [0, 1, 5, 1000, 2000, Infinity]) {
    expect(labelScores(scores, labels, { top })).toEqual(sorted.slice(0, top));
  }
  expect(memory().usedBytes).toBe(before);
});

test('NaN comes last', () => {
  expect(order(tensor([NaN, -Infinity, 0]), ABC)).toBe('cba');
  expect(order(tensor([NaN, -Infinity, 0]), ABC, { top: 1 })).toBe('c');
});

test.each(['uint8', 'int64', 'float16', 'float64'])('%s scores read as numbers', (dtype) => {
  expect(labelScores(tensor([7, 200, 9], { dtype }), ABC)[0]).toEqual({ label: 'b', index: 1, score: 200 });
});

test('one class and no class work', () => {
  expect(labelScores(tensor([[0.5]]), ['a'])).toEqual([{ label: 'a', index: 0, score: 0.5 }]);
  expect(labelScores(zeros([1, 0]), [])).toEqual([]);
});

test("take() stands for TFLite Support's mapValueToLabels, but refuses a value without a label", () => {
  const labels = tensor(['background', 'apple', 'banana', 'cherry', 'date']);
  const map = (values) => labels.take(tensor(values).astype('int32').add(1)).toArray();
  expect(map([-1.1, -0.3, 0.3, 1.2, 1.8, 1]).join(' ')).toBe('background apple apple banana banana banana');
  expect(map([0, 1, 2, 3, 2]).join(' ')).toBe('apple banana cherry date cherry');
  expectRefusal(() => map([0, 1, 2, 3, 2, 5]), 'index', '6');
});

test('bad input is refused with its cause', () => {
  const scores = zeros([1, 3]);
  expectRefusal(
    () => labelScores(scores, [...ABC, '']),
    'shape',
    /^labelScores: .*3 scores but 4 labels.*empty line/,
  );
  expectRefusal(() => labelScores(scores, ['a', 'b']), 'shape', 'background');
  expectRefusal(() => labelScores(zeros([2, 3]), [...ABC, ...ABC]), 'shape', 'pick a row');
  expectRefusal(() => labelScores(scores, 'abc'), 'invalid-argument', 'must be an array, got String');
  expectRefusal(() => labelScores(scores, ABC, { top: -1 }), 'invalid-argument', 'top');
  expectRefusal(() => labelScores(scores, ABC, { topk: 1 }), 'invalid-argument', "'topk'");
  expectRefusal(
    () => labelScores(scores.quantize({ dtype: 'uint8', scale: 1 }), ABC),
    'dtype',
    'dequantize()',
  );
});
