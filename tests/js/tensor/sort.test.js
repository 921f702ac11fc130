const { memory, scope, tensor, zeros } = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

const sorting = python('sorting');

const INTEGERS = ['int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'];
const DTYPES = ['bool', ...INTEGERS, 'float16', 'bfloat16', 'float32', 'float64'];

function expectOrder(t, axis, descending, { values, indices }) {
  const length = t.shape.at(axis);
  const what = `[${t.shape}], axis ${axis}, descending ${descending}`;
  expectSameBits(t.sort(axis, { descending }), values, `sort of ${what}`);
  expectSameBits(t.argsort(axis, { descending }), indices, `argsort of ${what}`);
  const [allValues, allIndices] = [values.toTensor(), indices.toTensor()];
  for (const k of new Set([0, 1, 2, 9, length >> 2, length].filter((count) => count <= length))) {
    const top = t.topk(k, { axis, largest: descending });
    expectSameBits(top.values, allValues.slice(0, k, { axis }), `top ${k} values of ${what}`);
    expectSameBits(top.indices, allIndices.slice(0, k, { axis }), `top ${k} indices of ${what}`);
  }
}

async function expectOrders(dtype, lengths) {
  for (const { rows, orders } of await sorting.cases(dtype, lengths)) {
    scope(() => orders.forEach((order, i) => expectOrder(rows.toTensor(), -1, i === 1, order)));
  }
}

describe('against NumPy, on random, sorted, reversed, equal, organ-pipe and extreme rows', () => {
  test.each(DTYPES)('%s', (dtype) => expectOrders(dtype, [0, 1, 2, 3, 8, 17, 32, 33, 60, 64, 65, 300, 2051]));

  test.each(['float32', 'int64'])('%s, past the cache', (dtype) => expectOrders(dtype, [50_021]));
});

test.each([
  ['dense', (t) => t],
  ['transposed', (t) => t.transpose([2, 0, 1])],
  ['stepped and reversed', (t) => t.index('::-1', '1::2', '::-3')],
  ['broadcast', (t) => t.index(':1', ':', '2:3').broadcastTo([4, 70, 35])],
  ['empty', (t) => t.index(':', ':0')],
])('every axis of a %s view', async (name, makeView) => {
  const values = new Random(name).floats(5 * 70 * 37, -40, 40);
  for (const dtype of ['float32', 'int8']) {
    const view = makeView(tensor(values, { shape: [5, 70, 37] }).astype(dtype));
    const before = NdArray.of(view);
    const orders = await sorting.on_every_axis(view);
    scope(() => orders.forEach((order, axis) => expectOrder(view, axis, true, order)));
    expectSameBits(view, before, 'the input');
  }
});

test('by default: the last axis, ascending, and the largest', () => {
  const t = tensor([[2, NaN, 0, -0, 2]]);
  expect(t.sort().toArray()).toEqual([[0, -0, 2, 2, NaN]]);
  expect(t.argsort().toArray()).toEqual([[2, 3, 0, 4, 1]]);
  expect(t.topk(3).indices.toArray()).toEqual([[0, 4, 2]]);
});

test('rank 0 is one element', () => {
  const t = tensor(3);
  expect([t.sort().toArray(), t.argsort().toArray(), t.topk(1).values.toArray()]).toEqual([3, 0, 3]);
  expect(t.topk(0).indices.shape).toEqual([0]);
});

test('the result of topk is disposable, and a scope spares it', () => {
  const t = zeros([100, 100]);
  const before = memory().usedBytes;
  const top = scope(() => t.topk(50, { axis: 0 }));
  expect(Object.keys(top)).toEqual(['values', 'indices']);
  expect(top.values.shape).toEqual([50, 100]);
  top.dispose();
  expect([top.values.isDisposed, top.indices.isDisposed]).toEqual([true, true]);
  expect(memory().usedBytes).toBe(before);
});

test.each([
  [(t) => t.sort(2), 'index', /^sort: axis 2 is out of range for rank 2/],
  [(t) => t.argsort(0.5), 'invalid-argument', /^argsort: axis must be an integer, got 0.5/],
  [(t) => t.sort(0, { reverse: true }), 'invalid-argument', /^sort: .*reverse/],
  [(t) => t.topk(4), 'invalid-argument', /^topk: k must be from 0 to 3, .* shape \[2, 3\], got 4/],
  [(t) => t.topk(-1), 'invalid-argument', /^topk: k must be from 0 to 3, .* got -1/],
  [(t) => t.topk(), 'invalid-argument', /^topk: k must be an integer/],
  [(t) => t.astype('float8e5m2').sort(), 'dtype', /^sort: .*float8e5m2/],
  [
    (t) =>
      t
        .index(0, ':1')
        .broadcastTo([2 ** 31])
        .topk(1),
    'limit',
    /^topk: axis -1 .* too long/,
  ],
])('refuses %s', (call, code, message) => {
  expectRefusal(() => call(zeros([2, 3])), code, message);
});
