const { arange, tensor, zeros } = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const counting = (shape) => arange(shape.reduce((count, extent) => count * extent, 1)).reshape(shape);
const tuple = (values) => `(${values.map((value) => `${value},`).join('')})`;

function randomSpec(random, extent) {
  if (extent > 0 && random.chance(0.2)) return random.int(-extent, extent - 1);
  const bound = () => (random.chance(0.7) ? '' : random.int(-extent - 2, extent + 2));
  return `${bound()}:${bound()}:${random.pick(['', 1, 2, -1, -2, 7])}`;
}

/** A view of `t`, and the same in NumPy's words. */
function randomView(random, t) {
  const axes = t.shape.map((_, axis) => axis);
  const some = axes.filter(() => random.chance());
  const makers = [
    () => {
      const specs = t.shape.map((extent) => randomSpec(random, extent));
      specs.splice(random.int(0, t.ndim), random.int(0, 2), '...');
      if (t.ndim < 6 && random.chance()) specs.splice(random.int(0, specs.length), 0, null);
      return [t.index(...specs), `t[${specs.map((spec) => spec ?? 'None').join(',')}]`];
    },
    () => {
      const order = random.shuffle(axes);
      return [t.transpose(order), `t.transpose(${tuple(order)})`];
    },
    () => [t.flip(some), `np.flip(t, ${tuple(some)})`],
    () => [t.squeeze(), 't.squeeze()'],
    () => [t.broadcastTo([2, ...t.shape]), `np.broadcast_to(t, ${tuple([2, ...t.shape])})`],
    () => {
      const axis = random.int(-t.ndim - 1, t.ndim);
      return [t.expandDims(axis), `np.expand_dims(t, ${axis})`];
    },
    () => {
      const shape = random.chance() ? random.shuffle(t.shape) : [t.shape.at(-1) || 1, -1];
      return [t.reshape(shape), `t.reshape(${tuple(shape)})`];
    },
  ];
  return random.pick(makers)();
}

test('random chains of views give what NumPy gives', async () => {
  const random = new Random('views');
  const cases = Array.from({ length: 600 }, () => {
    const shape = Array.from({ length: random.int(0, 4) }, () => random.pick([0, 1, 2, 2, 3, 3, 4, 4, 5, 6]));
    let t = counting(shape);
    const expressions = Array.from({ length: 3 }, () => {
      let expression;
      [t, expression] = randomView(random, t);
      return expression;
    });
    return { t, chain: [shape, expressions] };
  });
  const expected = await python('views').run_chains(cases.map(({ chain }) => chain));
  cases.forEach(({ t, chain }, i) => {
    const [{ shape, data }, isContiguous] = expected[i];
    expect([chain, t.shape, t.isContiguous(), t.toTypedArray().join()]).toEqual([
      chain,
      shape,
      isContiguous,
      data.join(),
    ]);
  });
});

test('slice is that of Array.prototype, on any axis', () => {
  const values = [0, 1, 2, 3, 4];
  const bounds = [undefined, -Infinity, -9, -2, 0, 3, 9, Infinity];
  for (const start of bounds) {
    for (const stop of bounds)
      expect(arange(5).slice(start, stop).toArray()).toEqual(values.slice(start, stop));
  }
  expect(counting([2, 4]).slice(1, undefined, { axis: -1, step: 2 }).toArray()).toEqual([
    [1, 3],
    [5, 7],
  ]);
  expect(arange(5).index({ start: 3, step: -2 }).toArray()).toEqual([3, 1]);
});

test('views share storage, and outlive their parent', () => {
  const t = zeros([3, 3]);
  const [flat, column] = [t.flatten(), t.T.index(0)];
  t.index(':2', ':2').assign(1);
  expect(t.toArray()).toEqual([
    [1, 1, 0],
    [1, 1, 0],
    [0, 0, 0],
  ]);
  t.dispose();
  column.set(2, 7);
  expect(flat.get(6)).toBe(7);
});

test('reshape copies only when the strides force it', () => {
  const t = counting([4, 6]);
  t.slice(0, 4, { axis: 1 }).reshape([2, 2, 2, 2]).set([1, 1, 1, 1], -1);
  t.T.reshape([24]).set(0, -2);
  expect([t.get([3, 3]), t.get([0, 0])]).toEqual([-1, 0]);
});

test('flatten, split and unstack', () => {
  const t = counting([3, 3, 2]);
  expect(
    [t.flatten(), t.flatten(1, 2), t.flatten(0, -2), tensor(1).flatten()].map(({ shape }) => shape),
  ).toEqual([[18], [3, 6], [9, 2], [1]]);
  const arrays = (parts) => parts.map((part) => part.toArray());
  expect(arrays(arange(4).split(2))).toEqual([
    [0, 1],
    [2, 3],
  ]);
  expect(arrays(arange(4).split([1, -1, 9]))).toEqual([[0], [1, 2], [3], []]);
  expect(arrays(counting([2, 2]).unstack(-1))).toEqual([
    [0, 2],
    [1, 3],
  ]);
});

test('bitcast reads the same bytes at any width', () => {
  const t = tensor([[1, -2]]);
  expect(t.bitcast('uint32').toArray()).toEqual([[0x3f800000, 0xc0000000]]);
  expect(t.bitcast('bfloat16').toArray()).toEqual([[0, 1, 0, -2]]);
  expect(t.bitcast('uint64').toArray()).toEqual([[0xc00000003f800000n]]);
  expect(tensor(Uint8Array.of(0, 0xa3)).slice(1).bitcast('int4').toArray()).toEqual([3, -6]);
});

test.each(
  [
    [(t) => t.reshape([4]), 'shape', /^reshape: the 6 elements of shape \[2, 3\] do not fill shape \[4\]/],
    [(t) => t.reshape([-1, -1]), 'shape', /one -1/],
    [(t) => t.reshape(6), 'invalid-argument', /array of lengths/],
    [(t) => t.index(2), 'index', /index 2 is out of range for axis 0/],
    [(t) => t.index(0, 0, 0), 'index', /too many/],
    [(t) => t.index('...', '...'), 'index', /only one/],
    [(t) => t.index('::0'), 'invalid-argument', /must not be zero/],
    [(t) => t.index('1;2'), 'index', /1;2/],
    [(t) => t.index([0, 1]), 'invalid-argument', /take\(\)/],
    [(t) => t.region([0, 0], [2, 4]), 'index', /does not lie inside/],
    [(t) => t.region([0], [1]), 'shape', /one entry for each axis/],
    [(t) => t.transpose([0, 0]), 'invalid-argument', /repeated/],
    [(t) => t.transpose([0]), 'invalid-argument', /each axis/],
    [(t) => t.squeeze(0), 'shape', /length 1/],
    [(t) => t.expandDims(3), 'index', /out of range/],
    [(t) => t.expandDims([0, 1, 2, 3, 4, 5, 6]), 'shape', /highest rank/],
    [(t) => t.flatten(1, 0), 'invalid-argument', /comes after/],
    [(t) => t.broadcastTo([3, 3]), 'shape', /does not broadcast/],
    [(t) => t.split(2, 1), 'shape', /equal parts/],
    [(t) => t.bitcast('int64'), 'shape', /no whole number/],
    [(t) => t.T.bitcast('uint8'), 'invalid-argument', /contiguous\(\)/],
    [(t) => t.index(1, ':2').bitcast('int64'), 'invalid-argument', /not aligned/],
  ].map(([view, ...rest]) => [String(view), view, ...rest]),
)('%s is refused', (_, view, code, message) => {
  expectRefusal(() => view(counting([2, 3])), code, message);
});

describe('copies and writes', () => {
  test('clone and astype always copy, and contiguous only if it must', () => {
    const t = counting([2, 2]);
    const results = [t.clone(), t.astype('int32'), t.T.contiguous(), t.contiguous()];
    t.set([0, 0], 9);
    expect(results.map((result) => result.get([0, 0]))).toEqual([0, 0, 0, 9]);
    expect(results.every((result) => result !== t && result.isContiguous())).toBe(true);
  });

  test.each([5, 300])('copyTo is right when %i elements overlap', (n) => {
    const values = Array.from({ length: n }, (_, i) => i);
    const after = (copy) => {
      const t = arange(n);
      copy(t);
      return t.toArray();
    };
    expect(after((t) => t.slice(0, -1).copyTo(t.slice(1)))).toEqual([0, ...values.slice(0, -1)]);
    expect(after((t) => t.slice(1).copyTo(t.slice(0, -1)))).toEqual([...values.slice(1), n - 1]);
    expect(after((t) => t.flip().copyTo(t))).toEqual(values.toReversed());
    expect(after((t) => t.assign(t.index(-2)))).toEqual(values.map(() => n - 2));
    const square = counting([n, n]);
    square.T.copyTo(square);
    expect(square.index(1).toArray()).toEqual(values.map((i) => i * n + 1));
  });

  test('assign broadcasts, and returns its handle', () => {
    const t = zeros([2, 2]);
    expect(t.assign(tensor([[[1], [2]]]))).toBe(t);
    expect(t.toArray()).toEqual([
      [1, 1],
      [2, 2],
    ]);
  });

  test('a refused write changes nothing', () => {
    const t = arange(3);
    expectRefusal(() => t.assign(1.5), 'dtype', /does not fit/);
    expectRefusal(() => t.assign(zeros([3])), 'dtype', /astype\('int32'\)/);
    expectRefusal(() => t.assign(arange(2)), 'shape', /does not broadcast/);
    expectRefusal(() => t.assign([7, 8, 9.5]), 'dtype', /does not fit/);
    expectRefusal(() => t.assign(Int32Array.of(1, 2, 3)), 'invalid-argument', /tensor\(\)/);
    expectRefusal(() => arange(1).copyTo(t), 'shape', /^copyTo: the source has shape \[1\]/);
    const repeated = t.broadcastTo([2, 3]).index(0);
    for (const write of [
      () => repeated.assign(1),
      () => repeated.set(0, 1),
      () => repeated.load([1, 1, 1]),
      () => t.copyTo(repeated),
    ]) {
      expectRefusal(write, 'read-only', /clone\(\)/);
    }
    expect(t.toArray()).toEqual([0, 1, 2]);
  });
});
