const tl = require('tensorlane');
const { bytesOf, differingLayouts, expectAsNumPy, randomTensor } = require('./reduce-helpers.js');

// Around a vector group, a short line, a block and a tile.
const SHAPES = [
  [1],
  [33],
  [513],
  [17, 31],
  [32, 49],
  [700, 3],
  [2, 1100],
  [530, 21],
  // Rows of several blocks that are taken whole, and the first that are not.
  [3, 2, 545],
  [3, 544],
  [5, 1023],
  [2, 4096],
  [19, 4129],
  [5, 1, 67],
  [18, 40, 3],
  // Short lines that lie side by side a few at a time.
  [97, 16, 3],
  [3, 33, 5, 2],
  [11, 32, 21],
];
const EXACT = ['min', 'max', 'argmin', 'argmax', 'any', 'all'];

describe('against NumPy', () => {
  test.each(SHAPES.map((shape) => [shape]))('shape %j', async (shape) => {
    await expectAsNumPy(randomTensor(shape), EXACT, 0);
    await expectAsNumPy(randomTensor(shape, 'float32', 1, 2), ['sum', 'mean', 'cumsum'], 4e-7);
    await expectAsNumPy(randomTensor(shape), ['variance', 'std', 'norm'], 2 ** -24);
    await expectAsNumPy(
      randomTensor(shape, 'float64', 0.99, 1.01),
      ['sum', 'prod', 'variance', 'cumsum'],
      1e-13,
    );
    await expectAsNumPy(randomTensor(shape, 'int16'), [...EXACT, 'sum', 'prod', 'cumsum'], 0);
  });

  test.each(['bool', 'int8', 'uint8', 'uint16', 'int32', 'uint32', 'int64', 'uint64'])(
    '%s',
    async (dtype) => {
      const t = randomTensor([37, 530], dtype === 'bool' ? 'int8' : dtype, -300, 300).astype(dtype);
      await expectAsNumPy(t, [...EXACT, 'sum', 'prod', 'cumsum'], 0);
      await expectAsNumPy(t, ['mean', 'std', 'norm'], 2 ** -24);
    },
  );

  test.each([
    ['float16', 2 ** -10],
    ['bfloat16', 2 ** -7],
    ['float64', 1e-14],
  ])('%s', async (dtype, tolerance) => {
    const t = randomTensor([37, 530], dtype, 0, 1);
    await expectAsNumPy(t, EXACT, 0);
    await expectAsNumPy(t, ['sum', 'mean', 'variance', 'norm', 'cumsum'], tolerance);
  });

  test.each(['uint8', 'int16', 'int64'])('a short middle axis of %s', async (dtype) => {
    const t = randomTensor([2, 700, 5, 3], dtype);
    for (const view of [t, t.flip(1), t.index(':', '::2'), t.index(':', '1:', '1:')]) {
      await expectAsNumPy(view, ['sum', 'argmax', 'cumsum'], 0);
    }
  });

  test('a broadcast view', async () => {
    await expectAsNumPy(
      randomTensor([40, 1], 'int32').broadcastTo([20, 40, 35]),
      [...EXACT, 'sum', 'cumsum'],
      0,
    );
  });
});

describe('the order depends on the shape alone', () => {
  test.each([...SHAPES.slice(2), [40, 1030]].map((shape) => [shape]))('every layout of %j', (shape) => {
    for (const dtype of ['float32', 'float64']) {
      const t = randomTensor(shape, dtype).div(3);
      expect(differingLayouts(t, ['sum', 'variance', 'argmax', 'cumsum'])).toEqual([]);
    }
  });

  test('any number of threads', async () => {
    const t = randomTensor([1100, 1030]);
    const run = () =>
      [0, 1, null].flatMap((axis) =>
        ['sum', 'std', 'argmin', 'cumsum', 'softmax'].map((name) => bytesOf(t[name](axis))),
      );
    const alone = run();
    expect((await tl.setThreads(3)).threads).toBe(3);
    const together = run();
    await tl.setThreads(1);
    expect(together.map((bytes, i) => bytes.equals(alone[i]))).not.toContain(false);
  });
});

describe('accuracy', () => {
  test.each([
    [[2 ** 22], 0],
    [[2 ** 20, 3], 0],
    [[2 ** 16, 40], 0],
    [[3, 2 ** 20], 1],
  ])('a long float32 sum of shape %j on axis %i does not drift', (shape, axis) => {
    const exact = Math.fround(0.1) * shape[axis];
    for (const sum of tl.full(shape, 0.1).sum(axis).toTypedArray()) {
      expect(Math.abs(sum / exact - 1)).toBeLessThan(1e-6);
    }
  });

  test('sums go on past the point where adding 1 is lost', () => {
    const ones = tl.ones([1]).broadcastTo([2 ** 24 + 1024]);
    expect(ones.sum().item()).toBe(2 ** 24 + 1024);
    expect(
      tl
        .tensor([2 ** 24, 1, 1])
        .cumsum()
        .get([2]),
    ).toBe(2 ** 24 + 2);
    expect(tl.ones([5000], { dtype: 'float16' }).sum().item()).toBe(5000);
    expect(tl.full([40_000], 65535, { dtype: 'uint16' }).sum().item()).toBe(40_000n * 65535n);
  });

  test('variance does not cancel, and neither it nor norm overflows', () => {
    expect(tl.tensor([1, 2, 3, 4]).add(1e7).variance().item()).toBe(1.25);
    expect(
      tl
        .tensor([-(2 ** 100), 2 ** 100])
        .std()
        .item(),
    ).toBe(2 ** 100);
    for (const scale of [2 ** 100, 2 ** -100])
      expect(tl.tensor([3, 4]).mul(scale).norm().item()).toBe(5 * scale);
    expect(tl.full([4], 60_000, { dtype: 'float16' }).mean().item()).toBe(60_000);
    expect(
      tl
        .full([4], 2n ** 62n, { dtype: 'int64' })
        .mean()
        .item(),
    ).toBe(2 ** 62);
  });

  test('ddof', () => {
    expect(tl.tensor([2, 4, 6]).variance(0, { ddof: 1 }).item()).toBe(4);
    expect(tl.tensor([2, 4, 6]).std(0, { ddof: 5 }).item()).toBe(Infinity);
  });
});

describe('special values', () => {
  test.each([3, 17, 49, 600])('a NaN at each place in %i values wins, on either axis', (n) => {
    for (const dtype of ['float32', 'float64']) {
      // Row i has its first NaN in column i, and infinities that must not win.
      const values = Array.from({ length: n * n }, (_, at) => {
        const [row, column] = [Math.floor(at / n), at % n];
        return column === row || column === row + 2 ? NaN : [Infinity, -Infinity, 2][at % 3];
      });
      const t = tl.tensor(values, { shape: [n, n], dtype });
      for (const [view, axis] of [
        [t, 1],
        [t.T.clone(), 0],
      ]) {
        for (const name of ['min', 'max']) {
          expect(view[name](axis).toArray()).toEqual(Array(n).fill(NaN));
          expect(view[`arg${name}`](axis).toArray()).toEqual([...Array(n).keys()]);
        }
      }
    }
  });

  test('ties go to the first, also between zeros and between blocks', () => {
    expect(tl.tensor([-0, 0]).argmax().item()).toBe(0);
    for (const value of [-Infinity, 7]) {
      expect(tl.full([1500, 20], value).argmax(0).toArray()).toEqual(Array(20).fill(0));
      expect(tl.full([1500], value).argmax().item()).toBe(0);
    }
  });

  test('positions count through several levels of blocks', () => {
    const t = tl.zeros([300_000], { dtype: 'int8' });
    t.set([299_123], 1);
    expect(t.argmax().item()).toBe(299_123);
  });

  test('any byte but zero is true, and so is NaN', () => {
    const mask = tl.fromBytes(Uint8Array.of(2, 255, 1), { dtype: 'bool', shape: [3] });
    expect([mask.sum().item(), mask.argmax().item(), ...mask.max().toTypedArray()]).toEqual([3n, 0, 1]);
    expect([tl.tensor([NaN, 0.5]).all().item(), tl.tensor([0, -0]).any().item()]).toEqual([true, false]);
  });

  test('no elements give the identity', () => {
    const empty = tl.zeros([0, 2]);
    const names = ['sum', 'prod', 'mean', 'any', 'all', 'variance', 'norm'];
    expect(names.map((name) => empty[name](0).get([1]))).toEqual([0, 1, NaN, false, true, NaN, 0]);
    for (const name of [...names, 'max', 'argmax']) expect(empty[name](1).shape).toEqual([0]);
    expect(empty.cumsum(0).shape).toEqual([0, 2]);
  });

  test('rank 0', () => {
    const t = tl.tensor(-3);
    expect(['sum', 'max', 'argmin', 'std', 'norm'].map((name) => t[name]().toArray())).toEqual([
      -3, -3, 0, 0, 3,
    ]);
    expect(t.cumsum().toArray()).toEqual([-3]);
  });
});

test('keepDims, and negative axes', () => {
  const t = tl.zeros([2, 3, 4]);
  expect(t.sum([0, -1], { keepDims: true }).shape).toEqual([1, 3, 1]);
  expect(t.argmax(undefined, { keepDims: true }).shape).toEqual([1, 1, 1]);
});

test('a reduction neither changes nor shares its input', () => {
  const t = tl.tensor([1, 5, 3, 4, 2, 6], { shape: [2, 3] });
  expect(t.max(0).toArray()).toEqual([4, 5, 6]);
  for (const name of ['sum', 'mean', 'max', 'norm']) t[name]([]).assign(0);
  expect([...t.toTypedArray()]).toEqual([1, 5, 3, 4, 2, 6]);
});

test.each([
  [(t) => t.sum(2), 'index', 'sum: axis 2 is out of range for rank 2'],
  [(t) => t.mean([1, -1]), 'invalid-argument', 'mean: axis -1 is repeated in [1, -1]'],
  [(t) => t.prod(0.5), 'invalid-argument', /^prod: axis .*0\.5/],
  [(t) => t.any(0, { keepdims: true }), 'invalid-argument', /^any: .*keepdims.*keepDims/],
  [(t) => t.sum(0, { ddof: 1 }), 'invalid-argument', /^sum: .*ddof/],
  [(t) => t.std(0, { ddof: NaN }), 'invalid-argument', /^std: ddof must be a finite number/],
  [(t) => t.slice(0, 0).max(), 'shape', /^max: .*\[0, 3\] is empty/],
  [(t) => t.slice(0, 0).argmin(0), 'shape', /^argmin: .*\[0, 3\] is empty/],
  [(t) => t.cumsum(-3), 'index', 'cumsum: axis -3 is out of range for rank 2'],
  [(t) => t.astype('float8e5m2').sum(), 'dtype', /^sum: dtype float8e5m2 .*astype/],
  [(t) => t.broadcastTo([2 ** 30, 2, 3]).argmax(), 'limit', /^argmax: .*int32/],
])('%s is refused', (misuse, code, message) => {
  const run = () => misuse(tl.zeros([2, 3]));
  expect(run).toThrow(message);
  expect(run).toThrow(expect.objectContaining({ name: 'TensorError', code }));
});
