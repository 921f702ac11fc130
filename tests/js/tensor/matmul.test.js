const { full, fromBytes, memory, scope, setThreads, stack, tensor, zeros } = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { inNewProcess } = require('../support/new-process.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

const products = python('products');

const matrices = (rows, depth, columns) => [
  [rows, depth],
  [depth, columns],
];

/** The same values in other layouts. The gaps of a padded one hold NaN, or else all ones. */
const LAYOUTS = {
  dense: (t) => t,
  transposed: (t) => t.T.clone().T,
  reversed: (t) => t.flip().clone().flip(),
  padded: (t) =>
    within(
      t,
      (n) => n + 3,
      (n) => `1:${n + 1}`,
    ),
  stepped: (t) =>
    within(
      t,
      (n) => 2 * n,
      () => '::2',
    ),
};

function within(t, grow, spec) {
  const shape = t.shape.map(grow);
  const bytes = new Uint8Array(shape.reduce((a, b) => a * b, t.itemSize)).fill(t.dtype === 'bool' ? 1 : 255);
  return fromBytes(bytes, { dtype: t.dtype, shape })
    .index(...t.shape.map(spec))
    .assign(t);
}

/** Each layout is tried for both operands at once, for one alone, and for `out`. */
function expectInEveryLayout(a, b, expected) {
  for (const [name, lay] of Object.entries(LAYOUTS)) {
    const what = `${name} ${a.dtype} [${a.shape}] times ${b.dtype} [${b.shape}]`;
    scope(() => {
      expectSameBits(lay(a).matmul(lay(b)), expected, what);
      const out = lay(full(expected.shape, 1, { dtype: expected.dtype }));
      expect(a.matmul(lay(b), { out })).toBe(out);
      expectSameBits(out, expected, `out of ${what}`);
    });
  }
}

async function expectExact(aDType, bDType, dtype, shapes) {
  for (const { a, b, expected } of await products.exact_cases(aDType, bDType, dtype, shapes)) {
    scope(() => expectInEveryLayout(a.toTensor(), b.toTensor(), expected));
  }
}

test('vectors, batches and broadcasting have the shapes and values of NumPy', () =>
  expectExact('float32', 'float32', 'float32', [
    [[5], [5]],
    [[5], [5, 3]],
    [[3, 5], [5]],
    [[40], [2, 3, 40, 6]],
    [[2, 3, 6, 40], [40]],
    [
      [7, 1, 40],
      [40, 9],
    ],
    [
      [7, 1, 40],
      [7, 40, 1],
    ],
    [
      [3, 5, 6],
      [6, 9],
    ],
    [
      [5, 6],
      [3, 6, 9],
    ],
    [
      [2, 1, 5, 6],
      [3, 6, 9],
    ],
    [
      [1, 4, 2, 33],
      [3, 1, 33, 20],
    ],
    [
      [2, 1, 2, 1, 2, 1, 3, 4],
      [1, 2, 1, 2, 1, 2, 4, 5],
    ],
    [[0], [0]],
    [
      [2, 0, 3],
      [3, 4],
    ],
    [
      [0, 2, 3],
      [1, 3, 4],
    ],
    matrices(3, 0, 4),
    matrices(3, 4, 0),
  ]));

describe('at the edges of tiles, slabs and blocks', () => {
  const shapes = [
    ...[1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 17, 20, 24, 31, 32, 33, 47, 48, 49, 52].flatMap((n) => [
      matrices(n, 13, 11),
      matrices(6, n, 9),
      matrices(9, 35, n),
      matrices(19, n, 1),
      matrices(1, 21, n),
    ]),
    ...[255, 256, 257, 513].map((depth) => matrices(5, depth, 9)),
    ...[1023, 1024, 1025].flatMap((n) => [matrices(17, n, 1), matrices(1, 9, n)]),
    matrices(515, 5, 259),
    matrices(37, 520, 261),
    matrices(531, 5, 268),
    matrices(50, 520, 280),
    matrices(130, 2050, 2),
  ];
  test.each([
    ['float32', 'float32', 'float32'],
    ['float64', 'float64', 'float64'],
    ['float16', 'float32', 'float32'],
    ['int8', 'float32', 'float32'],
    ['int8', 'uint8', 'int32'],
  ])('%s times %s', (a, b, dtype) => expectExact(a, b, dtype, shapes));
});

test.each([
  ...['bool', 'int16', 'int32', 'int64', 'uint16', 'uint32', 'uint64', 'float16', 'bfloat16'].map((d) => [
    d,
    d,
    d,
  ]),
  ['int8', 'int8', 'int32'],
  ['uint8', 'uint8', 'int32'],
  ['bool', 'int8', 'int8'],
  ['uint8', 'int16', 'int16'],
  ['uint8', 'uint16', 'uint16'],
  ['uint16', 'int8', 'int32'],
  ['uint32', 'int32', 'int64'],
  ['uint8', 'uint64', 'uint64'],
  ['bool', 'float32', 'float32'],
  ['uint8', 'float32', 'float32'],
  ['int64', 'float32', 'float32'],
  ['bfloat16', 'float32', 'float32'],
  ['float16', 'bfloat16', 'float32'],
  ['int8', 'float16', 'float16'],
  ['int32', 'bfloat16', 'bfloat16'],
  ['float32', 'float64', 'float64'],
])('%s and %s give %s, in either order', async (a, b, dtype) => {
  const shapes = [matrices(6, 5, 10), matrices(9, 531, 11), matrices(21, 45, 1), matrices(2, 70, 21)];
  await expectExact(a, b, dtype, shapes);
  await expectExact(b, a, dtype, shapes);
});

test.each([
  ['float32', 'float32'],
  ['float64', 'float64'],
  ['float16', 'float32'],
  ['bfloat16', 'float32'],
  ['int8', 'float32'],
])('%s times %s is within 4 epsilons, with the same bits from any layout or storage', async (...dtypes) => {
  const shapes = [matrices(20, 700, 21), matrices(50, 2500, 1), matrices(33, 5, 1), matrices(3, 99, 40)];
  for (const operands of await products.real_cases(...dtypes, shapes)) {
    const [a, b] = operands.map((operand) => operand.toTensor());
    const widened = a.astype(b.dtype).matmul(b);
    expect(await products.worst_error(a, b, widened)).toBeLessThan(4);
    expectInEveryLayout(a, b, NdArray.of(widened));
  }
});

describe('batches of tiny products', () => {
  const batches = (left, right, ...extents) =>
    matrices(...extents).map((shape, i) => [...[left, right][i], ...shape]);
  const shapes = [
    ...[1, 2, 3, 4, 5, 9, 33].map((depth) => batches([21], [21], 1, depth, 1)),
    batches([700], [700], 3, 3, 3),
    batches([37], [37], 4, 4, 1),
    batches([], [37], 2, 5, 6),
    batches([30, 2], [30, 1], 2, 3, 2),
    batches([5, 1], [19], 1, 7, 3),
    [[6], [23, 6, 2]],
  ];
  test.each([
    ...['float32', 'float64', 'bfloat16', 'bool', 'int16', 'uint32', 'int64'].map((d) => [d, d, d]),
    ['int8', 'uint8', 'int32'],
    ['int8', 'float32', 'float32'],
  ])('%s times %s', (a, b, dtype) => expectExact(a, b, dtype, shapes));

  test.each(['float32', 'float64'])('in %s, each has the bits that it has alone', async (dtype) => {
    const depths = [3, 4, 5, 8, 9, 21, 40];
    const real = depths.flatMap((depth) => [1, 2].map((rows) => batches([24], [24], rows, depth, 2)));
    for (const operands of await products.real_cases(dtype, dtype, real)) {
      const [a, b] = operands.map((operand) => operand.toTensor());
      const alone = stack(a.unstack().map((matrix, k) => matrix.matmul(b.index(k))));
      expectSameBits(a.matmul(b), NdArray.of(alone));
    }
  });

  test('a sum of negative zeros is zero', () => {
    const product = full([20, 1, 2], -1).matmul(zeros([20, 2, 1]));
    expect([...product.toTypedArray()]).toEqual(new Array(20).fill(0));
  });
});

test.each(['float16', 'bfloat16'])('every %s is read exactly', async (dtype) => {
  const bits = Uint16Array.from({ length: 2 ** 16 }, (_, i) => i);
  const values = fromBytes(bits, { dtype, shape: [2 ** 16] });
  const expected = (await products.product(values.reshape([-1, 1]), tensor([1]), 'float32')).data;
  for (const place of [0, 5, 8]) {
    const rows = zeros([2 ** 16, 9], { dtype });
    rows.index(':', place).assign(values);
    const actual = rows.matmul(full([9], 1)).toTypedArray();
    expect(actual.findIndex((value, i) => !Object.is(value, expected[i]))).toBe(-1);
  }
});

test.each([1, 9])('infinity and NaN reach only their own rows, with %i columns', async (columns) => {
  const a = full([19, 11], 1);
  a.set([3, 0], Infinity);
  a.set([8, 10], NaN);
  a.set([18, 4], -Infinity);
  const b = full([11, columns], 2);
  b.set([4, 0], 0);
  const expected = [...(await products.product(a, b, 'float32')).data];
  for (const lay of Object.values(LAYOUTS)) expect([...lay(a).matmul(b).toTypedArray()]).toEqual(expected);
});

test('broadcast operands', async () => {
  const row = tensor([1, -2, 3, 4, 5]).broadcastTo([20, 5]);
  const column = tensor([[1], [2], [3], [4], [-5]]).broadcastTo([3, 5, 18]);
  for (const [a, b] of [
    [row, column],
    [row, row.index(0)],
    [row.T, row.index(':', 1)],
  ]) {
    expectSameBits(a.matmul(b), await products.product(a, b, 'float32'));
  }
});

test('out may be an operand, or overlap one', async () => {
  const [{ a, b, expected }] = await products.exact_cases('int32', 'int32', 'int32', [matrices(40, 40, 40)]);
  const [left, right] = [a.toTensor(), b.toTensor()];
  expectSameBits(left.matmul(b.toTensor(), { out: left }), expected);
  expectSameBits(a.toTensor().matmul(right, { out: right.T }), expected);
  const shared = zeros([50, 40], { dtype: 'int32' });
  expectSameBits(
    shared
      .slice(0, 40)
      .assign(a.toTensor())
      .matmul(b.toTensor(), { out: shared.slice(10) }),
    expected,
  );
});

test('out may be an operand that is too small to live on the heap', () => {
  const t = tensor([1, 2, 3, 4], { shape: [2, 2] });
  expect([...t.matmul(t, { out: t }).toTypedArray()]).toEqual([7, 10, 15, 22]);
});

test('a matrix of a narrow dtype is never widened: the heap does not grow', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ cacheBytes: 2 ** 30 });
    const stored = ['float16', 'bfloat16', 'int8'].map((dtype) => tl.zeros([20_000, 384], { dtype }));
    const growthBy = (action) => {
      const before = tl.memory().heapBytes;
      tl.scope(() => void action());
      return tl.memory().heapBytes - before;
    };
    tl.zeros([1_000_000]).dispose(); // Room for results and scratch.
    const multiply = (matrix) => {
      for (const other of [tl.ones([384]), tl.ones([384, 5])]) {
        matrix.matmul(other);
        other.T.matmul(matrix.T);
      }
    };
    return {
      multiplied: stored.map((matrix) => growthBy(() => multiply(matrix))),
      widened: growthBy(() => stored[0].astype('float32')),
    };
  });
  expect(result.multiplied).toEqual([0, 0, 0]);
  expect(result.widened).toBeGreaterThan(0);
});

test('all pairs of 5,399 vectors in one call', () => {
  const [count, depth] = [5399, 24];
  const values = new Random('pairs').floats(count * depth);
  const vectors = tensor(values, { shape: [count, depth] });
  const pairs = vectors.matmul(vectors.T);
  expect(pairs.shape).toEqual([count, count]);
  for (const row of [0, 2700, count - 1]) {
    const errors = pairs
      .index(row)
      .toTypedArray('float64')
      .map((product, column) => {
        for (let k = 0; k < depth; k++) product -= values[row * depth + k] * values[column * depth + k];
        return Math.abs(product);
      });
    expect(Math.max(...errors)).toBeLessThan(1e-5);
  }
  pairs.dispose();
});

test('the bits are the same on 1, 2, 3 and 8 threads', async () => {
  const random = new Random('threads');
  const pairs = [
    matrices(300, 600, 270),
    matrices(5000, 300, 1),
    matrices(1, 1100, 3000),
    [
      [64, 30, 40],
      [64, 40, 30],
    ],
    [
      [30_000, 3, 3],
      [30_000, 3, 3],
    ],
  ].map((shapes) => shapes.map((shape) => tensor(random.floats(shape.reduce((a, b) => a * b)), { shape })));
  const alone = pairs.map(([a, b]) => a.matmul(b));
  try {
    for (const threads of [2, 3, 8]) {
      expect(await setThreads(threads)).toEqual({ threads });
      pairs.forEach(([a, b], i) => expectSameBits(a.matmul(b), alone[i], `${threads} threads, [${a.shape}]`));
    }
  } finally {
    await setThreads(1);
  }
});

test.each([
  [
    'shapes that do not align',
    [
      [2, 3],
      [4, 5],
    ],
    'shapes [2, 3] and [4, 5] do not align (3 != 4)',
  ],
  ['vectors of two lengths', [[3], [4]], 'shapes [3] and [4] do not align (3 != 4)'],
  [
    'batches that do not broadcast',
    [
      [2, 1, 3],
      [4, 3, 1],
    ],
    'the batch axes of shapes [2, 1, 3] and [4, 3, 1] do not broadcast (2 != 4)',
  ],
  ['rank 0', [[], [2]], 'shapes [] and [2] need an axis each; to scale by a number, use mul()'],
])('refuses %s', (_, [a, b], message) => {
  expectRefusal(() => zeros(a).matmul(zeros(b)), 'shape', `matmul: ${message}`);
});

test('a refused call names its cause, changes nothing and leaks nothing', () => {
  const a = full([20, 20], 1);
  const out = full([20, 20], 7);
  const huge = tensor(1).broadcastTo([2 ** 31]);
  const refusals = [
    [a, 2, undefined, 'invalid-argument', /must be a tensor/],
    [a, a, { into: out }, 'invalid-argument', /into/],
    [a, a.index(0), { out }, 'shape', /out has shape \[20, 20\], but the result has shape \[20\]/],
    [a, a.astype('float64'), { out }, 'dtype', /out is float32, but the result is float64/],
    [a, a, { out: out.index(0).broadcastTo([20, 20]) }, 'read-only', /read-only/],
    [a.astype('uint64'), a.astype('int8'), { out }, 'dtype', /uint64 and int8/],
    [a, a.astype('float8e5m2'), { out }, 'dtype', /float8e5m2/],
    [huge, huge, undefined, 'limit', /too deep/],
  ];
  const { usedBytes } = memory();
  for (const [left, right, options, code, cause] of refusals) {
    expectRefusal(() => left.matmul(right, options), code, new RegExp(`^matmul: .*${cause.source}`));
  }
  expect(new Set(out.toTypedArray())).toEqual(new Set([7]));
  expect(memory().usedBytes).toBe(usedBytes);
});
