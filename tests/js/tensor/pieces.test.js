// Ops copy or widen large operands a piece at a time. These are large enough for several pieces, of unequal sizes.
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');

const numpy = python('pieces');
// In Jest's sandbox, each look at a global is slow.
const { abs, max } = Math;

/** The first element that is further from NumPy's than `tolerance`, which is relative above 1. */
function firstMismatch(t, { shape, data }, tolerance = 0) {
  if (String(t.shape) !== String(shape)) return `shape [${t.shape}], not [${shape}]`;
  const ours = t.astype('float64').toTypedArray();
  const at = ours.findIndex((value, i) => !(abs(value - data[i]) <= tolerance * max(1, abs(data[i]))));
  return at < 0 ? undefined : `${ours[at]} at ${at}, not ${data[at]}`;
}

const pairIndices = (t) => t.gt(3).astype('uint8');

const EXACT = [
  [(t) => t.sort(0), 'np.sort(wide, 0)'],
  [(t) => t.argsort(1, { descending: true }), "np.argsort(-wide, 1, 'stable')"],
  [(t) => t.topk(2, { axis: 0 }).indices, "np.argsort(-wide, 0, 'stable')[:2]"],
  [(t) => t.topk(2, { largest: false }).indices, "np.argsort(wide, 1, 'stable')[:, :2]"],
  [(t) => t.topk(2).values, '-np.sort(-wide, 1)[:, :2]'],
  [(t) => t.take([0, 77_777, -1]), 'x.take([0, 77777, -1])'],
  [(t) => tl.arange(8).mul(3).take(t.astype('uint8')), '3 * wide'],
  [(t) => t.take(tl.arange(t.shape[0]).flip(), 0), 'x[::-1]'],
  [(t) => t.takeAlongAxis(pairIndices(t), 1), 'np.take_along_axis(x, (x > 3) * 1, 1)'],
  [(t) => t.clone().putAlongAxis(pairIndices(t), t, 0), 'put(x.copy(), (x > 3) * 1, x, 0)'],
  [(t) => t.compress(t.gt(2)), 'x[x > 2]'],
  [(t) => t.compress(t.index(0).gt(2), 1), 'x[:, x[0] > 2]'],
  [(t) => t.nonzero(), 'np.argwhere(x)'],
  [(t) => t.argmax(), 'x.argmax()'],
  [(t) => t.repeat(2, 0), 'x.repeat(2, 0)'],
  [(t) => t.repeat(2), 'x.repeat(2)'],
  [(t) => t.repeat(t.reshape([-1]).astype('uint8')), 'x.repeat(x.ravel().astype(int))'],
  [(t) => t.repeat(t.index(0).astype('int8'), 1), 'x.repeat(x[0].astype(int), 1)'],
  [(t) => t.astype('int4'), 'x'],
  [(t) => t.gt(3).astype('uint1').astype('int4').astype('float32'), 'x > 3'],
  [(t) => t.astype('float32').quantize({ dtype: 'uint4', scale: 2 }).dequantize(), '2 * np.round(wide / 2)'],
  [(t) => t.tile([2, 2]), 'np.tile(x, [2, 2])'],
];

const ROUNDED = [
  [(t) => t.variance(0), 'wide.var(0)'],
  [(t) => t.variance(1), 'wide.var(1)'],
  [(t) => t.logSumExp(1), 'special.logsumexp(wide, 1)'],
  [(t) => t.logSoftmax(0), 'special.log_softmax(wide, 0)'],
  [(t) => t.logSoftmax([0, 1]), 'special.log_softmax(wide)'],
  [(t) => t.softmax(1), 'special.softmax(wide, 1)'],
  [(t) => t.add(1).l2Normalize(1), '(wide + 1) / np.linalg.norm(wide + 1, axis=1, keepdims=True)'],
];

describe.each([
  [[801, 703], 'float32'],
  [[2, 300_007], 'float16'],
  [[300_007, 2], 'uint8'],
  [[3, 200_003], 'float64'],
])('%j of %s', (shape, dtype) => {
  const tolerance = dtype === 'float16' ? 2 ** -10 : 1e-5;
  const cases = [...EXACT, ...ROUNDED.map((row) => [...row, tolerance])];
  if (dtype !== 'float16') cases.push([(t) => t.cumsum(), 'wide.cumsum()']);

  test.each(cases.map(([run, expression, allowed = 0]) => [expression, run, allowed]))(
    '%s, dense and transposed',
    async (expression, run, allowed) => {
      const [x, expected] = await Promise.all([
        numpy.operand(shape, dtype),
        numpy.evaluate(expression, shape, dtype),
      ]);
      tl.scope(() => {
        const dense = x.toTensor();
        for (const t of [dense, dense.T.clone().T])
          expect(firstMismatch(run(t), expected, allowed)).toBeUndefined();
      });
    },
  );
});

test.each([
  ['np.linspace(-3, 5, 300001).astype("float32")', () => tl.linspace(-3, 5, 300_001), 0],
  ['np.linspace(0, 255, 300001, dtype="uint8")', () => tl.linspace(0, 255, 300_001, { dtype: 'uint8' }), 0],
  ['np.arange(0, 1, 2**-18, dtype="float16")', () => tl.arange(0, 1, 2 ** -18, { dtype: 'float16' }), 0],
  ['normal(300001, 7)', () => tl.randn([300_001], { seed: 7, dtype: 'float64' }), 1e-14],
  [
    'np.floor(np.random.Generator(np.random.Philox(key=7)).random(300001, "float32") * 2048) / 2048',
    () => tl.rand([300_001], { seed: 7, dtype: 'float16' }),
    0,
  ],
])('%s', async (expression, make, tolerance) => {
  expect(firstMismatch(make(), await numpy.evaluate(expression), tolerance)).toBeUndefined();
});

test.each([0, 1])('int4 with a scale for each position of axis %d', async (axis) => {
  const shape = [3, 400_001];
  const scale = Array.from({ length: shape[axis] }, (_, at) => 2 ** (at % 3));
  const scales = `np.expand_dims(2 ** (np.arange(${shape[axis]}) % 3), ${1 - axis})`;
  const x = (await numpy.operand(shape, 'float32')).toTensor();
  const expected = await numpy.evaluate(`np.round(x / ${scales}) * ${scales}`, shape);
  expect(firstMismatch(x.quantize({ dtype: 'int4', scale, axis }).dequantize(), expected)).toBeUndefined();
});

test.each([
  ['np.hstack([x[:, :2], wide[:, 2:] - x[:, :2]])', 4, (t) => tl.convertBoxes(t, 'xyxy', 'xywh')],
  [
    'wide @ [[2, 0], [1, 3]] + [5, 7]',
    2,
    (t) =>
      tl.transformPoints(t, [
        [2, 1, 5],
        [0, 3, 7],
      ]),
  ],
])('%s', async (expression, columns, run) => {
  const shape = [300_007, columns];
  const x = (await numpy.operand(shape, 'uint8')).toTensor();
  expect(firstMismatch(run(x), await numpy.evaluate(expression, shape, 'uint8'))).toBeUndefined();
});

test.each([0, 700_000, -1])('equals and allClose see one difference, at element %d', (at) => {
  const [a, b] = [tl.zeros([1201, 1001]), tl.zeros([1001, 1201]).T];
  const compare = () => [a.equals(b), b.allClose(a), a.allClose(b.index(0)), a.allClose(0)];
  expect(compare()).toEqual([true, true, true, true]);
  a.reshape([-1]).set(at, 1);
  expect(compare()).toEqual([false, false, false, false]);
});
