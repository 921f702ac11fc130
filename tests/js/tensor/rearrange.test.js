// What the differential test cannot ask NumPy: arguments in JavaScript's forms, quantization and overlap.

const tl = require('tensorlane');

const { arange, concat, stack, tensor } = tl;
const grid = () => arange(6).reshape([2, 3]);

describe('indices, counts and masks', () => {
  test.each([
    ['an array', [2, -3]],
    ['bigints', [2n, -3n]],
    ['a typed array', Int8Array.of(2, -3)],
    ['a BigUint64Array', BigUint64Array.of(2n, 0n)],
  ])('take reads %s', (_, indices) => {
    expect(grid().take(indices, 1).toArray()).toEqual([
      [2, 0],
      [5, 3],
    ]);
  });

  test('one index drops the axis, and no axis reads the tensor flat', () => {
    expect(grid().take(-1, 0).toArray()).toEqual([3, 4, 5]);
    expect(grid().T.take([1, 2]).toArray()).toEqual([3, 1]);
  });

  test('an index reaches past 2^32 on a broadcast axis', () => {
    const long = tensor([[7, 8]]).broadcastTo([2 ** 40, 2]);
    expect(long.take([2 ** 40 - 1], 0).toArray()).toEqual([[7, 8]]);
  });

  test('a mask of the same shape picks elements', () => {
    const t = grid();
    expect(t.compress(t.mod(2).eq(1)).toArray()).toEqual([1, 3, 5]);
    expect(t.compress(Uint8Array.of(0, 255), 0).toArray()).toEqual([[3, 4, 5]]);
  });
});

test.each([
  { shape: [3, 64], reps: [2, 3] },
  { shape: [2, 3, 70], reps: [4, 2, 1, 2] },
  { shape: [2, 40, 2], reps: [3, 2, 2] },
  { shape: [2, 1, 2, 2, 1, 2, 2, 64], reps: [2, 2, 1, 2, 2, 2, 1, 2] },
])('tile of $shape by $reps, which copies several axes at once, wraps each index', ({ shape, reps }) => {
  const source = arange(shape.reduce((a, b) => a * b)).reshape(shape);
  const extents = [...Array(reps.length - shape.length).fill(1), ...shape];
  // The flat positions in the source, built up an axis at a time.
  const positions = extents.reduce(
    (outer, extent, axis) =>
      outer.flatMap((at) =>
        Array.from({ length: extent * reps[axis] }, (_, i) => at * extent + (i % extent)),
      ),
    [0],
  );
  for (const t of [source, source.T.clone().T]) {
    const tiled = t.tile(reps);
    expect(tiled.shape).toEqual(extents.map((extent, axis) => extent * reps[axis]));
    expect([...tiled.toTypedArray()]).toEqual(positions);
  }
});

describe('putAlongAxis', () => {
  test('writes through a view, returns its handle, and lets the last write win', () => {
    const t = grid();
    const row = t.index(1, '::-1');
    expect(row.putAlongAxis([0, 2, 0], tensor(Int32Array.of(7, 8, 9)))).toBe(row);
    expect(t.toArray()).toEqual([
      [0, 1, 2],
      [8, 4, 9],
    ]);
  });

  test('reads indices and values that it overwrites as they were before', () => {
    const t = arange(99, -1, -1);
    t.putAlongAxis(t, t);
    expect(t.toArray()).toEqual(arange(100).toArray());
  });
});

test('no result shares the storage of its source', () => {
  const t = grid();
  const results = [
    concat([t]),
    stack([t]),
    t.tile(1),
    t.tile([]),
    t.repeat(1, 0),
    t.pad(0),
    t.take([0, 1], 0),
  ];
  t.assign(0);
  for (const result of results) expect([...result.toTypedArray()]).toEqual([0, 1, 2, 3, 4, 5]);
});

test('concat takes thousands of tensors, and one of them many times', () => {
  const parts = arange(5000).split(5000);
  expect(concat([...parts, ...parts]).toArray()).toEqual(arange(10000).mod(5000).toArray());
});

describe('quantization', () => {
  const stored = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  const quantized = (quantization) => tensor(stored, { dtype: 'int8', quantization });
  const whole = () => quantized({ scale: 0.5, zeroPoint: 1 });
  const byRow = () => quantized({ scale: [0.5, 2], zeroPoint: [1, -1], axis: 0 });
  const byColumn = () => quantized({ scale: [0.5, 2, 4], zeroPoint: [1, -1, 0], axis: 1 });
  const square = () => tensor(Int32Array.of(1, 0, 0, -1), { shape: [2, 2] });

  describe.each([whole, byRow, byColumn])('%p', (make) => {
    test.each([
      ['take of rows', (t) => t.take([1, 1, 0], 0)],
      ['take of columns', (t) => t.take([-1, 0], 1)],
      ['take of one row', (t) => t.take(1, 0)],
      ['take of one column', (t) => t.take(2, 1)],
      ['concat of rows', (t) => concat([t, t.flip(0)], 0)],
      ['concat of columns', (t) => concat([t, t, t], -1)],
      ['stack in front', (t) => stack([t, t])],
      ['stack behind', (t) => stack([t, t], -1)],
    ])('%s keeps the real values', (_, op) => {
      const result = op(make());
      expect(result.dtype).toBe('int8');
      expect(result.dequantize().toArray()).toEqual(op(make().dequantize()).toArray());
    });
  });

  test('indices of rank 2 move the quantized axis, and cannot split it', () => {
    expect(byColumn().take(square(), 0).quantization.axis).toBe(2);
    expect(() => byRow().take(square(), 0)).toThrow(/^take: indices of shape \[2, 2\].*dequantize\(\)/);
  });

  test.each([
    ['other parameters', () => quantized({ scale: 0.25 })],
    ['parameters along an axis', byColumn],
    ['none', () => tensor(stored, { dtype: 'int8' })],
    ['floats', () => tensor(stored)],
  ])('concat refuses a partner with %s', (_, make) => {
    for (const list of [
      [whole(), make()],
      [make(), whole()],
    ]) {
      expect(() => concat(list)).toThrow(/^concat: .*dequantize\(\).*bitcast\(\)/);
    }
  });
});
