// Each refusal names the op and what it got, changes nothing, and leaves nothing allocated.
// The differential test has the refusals by dtype.

const tl = require('tensorlane');

const { arange, concat, eye, linspace, ones, rand, randn, stack, tensor, where } = tl;

const grid = (dtype = 'float32') => arange(60, { dtype }).reshape([3, 20]);
const ints = (values) => tensor(values, { dtype: 'int32' });
const tooMany = 2 ** 52;

function errorOf(call) {
  try {
    tl.scope(() => void call());
  } catch (error) {
    return error;
  }
  throw new Error('the call was not refused');
}

function expectRefusal(op, code, mentions, call) {
  const before = tl.memory().usedBytes;
  const error = errorOf(call);
  expect(error).toBeInstanceOf(tl.TensorError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(`^${op}: `) });
  for (const text of [mentions].flat()) expect(error.message).toContain(text);
  expect(tl.memory().usedBytes).toBe(before);
}

// prettier-ignore
test.each([
  ['arange', 'dtype', ['0.5', 'float32'], () => arange(0, 2, 0.5)],
  ['arange', 'dtype', ['257', 'uint8'], () => arange(257, { dtype: 'uint8' })],
  ['arange', 'dtype', 'NaN', () => arange(NaN)],
  ['arange', 'invalid-argument', 'NaN', () => arange(NaN, { dtype: 'float32' })],
  ['arange', 'invalid-argument', 'step must not be 0', () => arange(0, 2, 0)],
  ['arange', 'invalid-argument', ['stop', 'undefined'], () => arange()],
  ['arange', 'invalid-argument', ['stop', "'5'"], () => arange('5')],
  ['arange', 'invalid-argument', "'float32'", () => arange(0, 5, 1, 'float32')],
  ['arange', 'invalid-argument', "'step'", () => arange(5, { step: 2 })],
  ['arange', 'limit', 'Infinity', () => arange(Infinity, { dtype: 'float32' })],
  ['arange', 'limit', 'too many', () => arange(-(2n ** 63n), 2n ** 64n - 1n)],
  ['linspace', 'invalid-argument', '-1', () => linspace(0, 1, -1)],
  ['linspace', 'invalid-argument', '2.5', () => linspace(0, 1, 2.5)],
  ['linspace', 'dtype', ['300', 'uint8'], () => linspace(0, 300, 2, { dtype: 'uint8' })],
  ['eye', 'shape', '[-1, -1]', () => eye(-1)],
  ['eye', 'limit', 'overflows', () => eye(2 ** 30)],
  ['rand', 'invalid-argument', ['seed', '-1'], () => rand([2], { seed: -1 })],
  ['rand', 'invalid-argument', ['seed', '0.5'], () => rand([2], { seed: 0.5 })],
  ['rand', 'invalid-argument', ['seed', 'true'], () => rand([2], { seed: true })],
  ['randn', 'invalid-argument', 'seed', () => randn([2], { seed: 2n ** 64n })],
  ['randn', 'invalid-argument', ['shape', '3'], () => randn(3)],

  ['concat', 'invalid-argument', 'empty', () => concat([])],
  ['concat', 'invalid-argument', ['array', 'a tensor of float32'], () => concat(grid(), grid())],
  ['concat', 'invalid-argument', ['tensors', '[1]'], () => concat([grid(), [1]])],
  ['concat', 'shape', ['[3, 20]', '[20, 3]', 'entry 1'], () => concat([grid(), grid().T])],
  ['concat', 'shape', ['[3, 20]', '[3]'], () => concat([grid(), ones([3])], 1)],
  ['concat', 'shape', 'stack()', () => concat([tensor(1), tensor(2)])],
  ['concat', 'index', 'axis 2', () => concat([grid()], 2)],
  ['concat', 'dtype', ['string', 'float32'], () => concat([tensor(['a']), tensor([1])])],
  ['concat', 'dtype', 'int4', () => concat([tl.zeros([2], { dtype: 'int4' })])],
  ['stack', 'dtype', 'int4', () => stack([tl.zeros([2], { dtype: 'int4' })])],
  ['stack', 'shape', ['[3, 20]', '[2, 20]'], () => stack([grid(), ones([2, 20])])],
  ['stack', 'invalid-argument', ['axis', 'null'], () => stack([grid()], null)],
  ['stack', 'index', 'axis -4', () => stack([grid()], -4)],

  ['take', 'index', ['index 3', 'axis 0', 'length 3'], () => grid().take([0, 3], 0)],
  ['take', 'index', 'index -21', () => grid().take([-21], 1)],
  ['take', 'index', 'index 4294967296', () => grid().take([2 ** 32], 1)],
  ['take', 'index', '18446744073709551615', () => grid().take(BigUint64Array.of(2n ** 64n - 1n))],
  ['take', 'index', 'length 0', () => ones([0]).take([0])],
  ['take', 'dtype', ['float32', "astype('int32')"], () => grid().take(tensor([1]), 0)],
  ['take', 'dtype', ['bool', 'compress()'], () => grid().take(tensor([true]), 0)],
  ['take', 'invalid-argument', '[0.5]', () => grid().take([0.5], 0)],
  ['take', 'invalid-argument', ['indices', 'undefined'], () => grid().take()],
  ['take', 'shape', ['[2]', '[1]'], () => grid().take([[0, 1], [2]], 0)],
  ['putAlongAxis', 'invalid-argument', ['axis', 'null'], () => grid().putAlongAxis([[0]], 1, null)],
  ['takeAlongAxis', 'shape', ['[2]', '[3, 20]'], () => grid().takeAlongAxis([0, 1], 1)],
  ['takeAlongAxis', 'shape', ['[2, 1]', '[3, 20]'], () => grid().takeAlongAxis(ints([[0], [1]]), 1)],
  ['takeAlongAxis', 'index', 'index 20', () => grid().takeAlongAxis(ints([[20]]), 1)],
  ['putAlongAxis', 'read-only', 'clone()', () => ones([1]).broadcastTo([3]).putAlongAxis([0], 1)],
  ['compress', 'shape', ['[3, 20]', 'rank 1'], () => grid().compress(grid().gt(0), 0)],
  ['compress', 'index', 'index 3', () => grid().compress([true, false, false, true], 0)],
  ['nonzero', 'limit', '[2147483648]', () => ones([1]).broadcastTo([2 ** 31]).nonzero()],

  ['pad', 'invalid-argument', '[1, -1]', () => grid().pad([1, -1])],
  ['pad', 'invalid-argument', '[1, 2, 3, 4]', () => grid().pad([1, 2, 3, 4])],
  ['pad', 'invalid-argument', ['widths', 'undefined'], () => grid().pad()],
  ['pad', 'invalid-argument', ["'median'", "'reflect'"], () => grid().pad(1, { mode: 'median' })],
  ['pad', 'invalid-argument', ["'edge'", 'value'], () => grid().pad(1, { mode: 'edge', value: 1 })],
  ['pad', 'shape', ['3 pairs', '[3, 20]'], () => grid().pad([[1, 1], [1, 1], [1, 1]])],
  ['pad', 'shape', ['[0, 2]', 'empty'], () => ones([0, 2]).pad(1, { mode: 'reflect' })],
  ['pad', 'limit', 'overflows', () => grid().pad(tooMany)],
  ['tile', 'invalid-argument', '[2, -1]', () => grid().tile([2, -1])],
  ['tile', 'limit', 'overflows', () => grid().tile(tooMany)],
  ['repeat', 'invalid-argument', '-1', () => grid().repeat([1, -1, 1], 0)],
  ['repeat', 'shape', ['[2]', '[3, 20]'], () => grid().repeat([1, 2], 0)],
  ['repeat', 'limit', 'overflows', () => grid().repeat(tooMany, 0)],
  ['repeat', 'limit', 'overflows', () => grid().repeat(BigUint64Array.of(2n ** 63n, 2n ** 63n, 1n), 0)],

  ['add', 'shape', ['[3, 20]', '[3]'], () => grid().add(ones([3]))],
  ['add', 'invalid-argument', ['typed array', 'tensor()'], () => grid().add(Float32Array.of(1, 2))],
  ['add', 'invalid-argument', ['one length'], () => grid().add([[1], [1, 2]])],
  ['put', 'invalid-argument', ['axis', 'undefined'], () => grid().put([0], 1)],
  ['put', 'index', ['9', 'axis 0'], () => grid().put([0, 9], 1, 0)],
  ['put', 'invalid-argument', ["'sum'", "'add'"], () => grid().put([0], 1, 0, { reduce: 'sum' })],
  ['put', 'read-only', ['clone()'], () => grid().slidingWindow(1).put([0], 1, 0)],
  ['slidingWindow', 'invalid-argument', ['99'], () => grid().slidingWindow(99)],
  ['slidingWindow', 'invalid-argument', ['step'], () => grid().slidingWindow(1, { step: 0 })],
  ['diagonal', 'invalid-argument', ['two axes'], () => grid().diagonal({ axes: [0] })],
  ['diff', 'invalid-argument', ['-1'], () => grid().diff({ n: -1 })],
  ['roll', 'invalid-argument', ['[1, 2, 3]', '[0, 1]'], () => grid().roll([1, 2, 3], [0, 1])],
  ['transpose', 'invalid-argument', ['swapAxes'], () => grid().transpose(-1, -2)],
  ['add', 'invalid-argument', "'into'", () => grid().add(1, { into: grid() })],
  ['mul', 'dtype', ['0.5', "astype('float32')"], () => grid('uint8').mul(0.5)],
  ['where', 'shape', ['[3, 20]', '[2]'], () => where(grid().gt(0), ones([2]), 0)],
  ['matmul', 'shape', ['[2, 3]', '[4, 5]'], () => ones([2, 3]).matmul(ones([4, 5]))],
  ['sum', 'invalid-argument', ['repeated', '[1, -1]'], () => grid().sum([1, -1])],
  ['mean', 'index', ['axis 2', 'rank 2'], () => grid().mean(2)],
  ['max', 'shape', '[0, 3]', () => ones([0, 3]).max(0)],
  ['argmin', 'shape', '[0]', () => ones([0]).argmin()],
  ['softmax', 'index', 'axis -3', () => grid().softmax(-3)],
  ['softmax', 'invalid-argument', 'options', () => grid().softmax(0, { out: grid() })],
  ['cumsum', 'invalid-argument', 'options', () => grid().cumsum(0, { keepDims: true })],
  ['sum', 'index', ['axis 1', 'rank 0'], () => tensor(1).sum(1)],
  ['and', 'dtype', ['bool', 'a number'], () => tensor([true]).and(1)],
  ['topk', 'invalid-argument', ['axis', 'null'], () => grid().topk(1, { axis: null })],
  ['sort', 'index', 'axis 2', () => grid().sort(2)],
  ['topk', 'invalid-argument', ['21', '[3, 20]'], () => grid().topk(21)],
])('%s refuses with %s, naming %p', expectRefusal);

// prettier-ignore
test.each([
  ['add', 'shape', ['[3, 20]', '[20]'], (out) => out.index(0).add(1, { out })],
  ['add', 'shape', ['[3, 20]', '[3]'], (out) => out.add(ints([1, 2, 3]), { out })],
  ['add', 'dtype', '0.5', (out) => out.add(0.5, { out })],
  ['add', 'read-only', 'clone()', (out) => out.add(1, { out: out.broadcastTo([3, 20]) })],
  ['div', 'dtype', ['int32', 'float32'], (out) => out.div(2, { out })],
  ['lt', 'dtype', ['int32', 'bool'], (out) => out.lt(0.5, { out })],
  ['floorDiv', 'invalid-argument', 'zero', (out) => out.floorDiv(out.flip(), { out })],
  ['mod', 'invalid-argument', 'zero', (out) => out.mod(0, { out })],
  ['clip', 'dtype', '9.5', (out) => out.clip(5, 9.5, { out })],
  ['where', 'dtype', ['int32', 'float32'], (out) => where(out, 1, 2, { out })],
  ['matmul', 'shape', ['[3, 20]', '[3, 3]'], (out) => out.matmul(out.T, { out })],
  ['putAlongAxis', 'index', 'index 20', (out) => out.putAlongAxis(ints([[0], [1], [20]]), 7)],
  ['putAlongAxis', 'dtype', '0.5', (out) => out.putAlongAxis(ints([[0]]), 0.5)],
  ['putAlongAxis', 'dtype', ['float32', 'int32'], (out) => out.putAlongAxis(ints([[0]]), ones([1]))],
  ['putAlongAxis', 'shape', ['[2]', '[3, 1]'], (out) => out.putAlongAxis(ints([[0]]), ints([1, 2]))],
])('%s refuses with %s, naming %p, and leaves its target unchanged', (op, code, mentions, call) => {
  const out = grid('int32');
  expectRefusal(op, code, mentions, () => call(out));
  expect(out.toArray()).toEqual(grid('int32').toArray());
});
