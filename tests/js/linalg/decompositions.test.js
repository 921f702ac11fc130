const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

const hard = python('hard_matrices');

/** What docs/accuracy.md allows a matrix whose longer side is `n`. */
const allowed = (dtype, n) => (dtype === 'float64' ? 8 * 2 ** -52 : 2 ** -23) * n;

const SIDES = [1, 2, 3, 4, 7, 16, 21, 50];
const SQUARES = SIDES.map((n) => [n, n]);
const SHAPES = [...SQUARES, [1, 5], [5, 1], [3, 2], [2, 3], [60, 9], [9, 60], [33, 32], [32, 33]];

describe.each(['float32', 'float64'])('%s', (dtype) => {
  const cases = [
    ...SHAPES.flatMap((shape) => [
      ['svd', ...shape],
      ['qr', ...shape],
    ]),
    ...SQUARES.map((shape) => ['eigh', ...shape]),
  ];

  test.each(cases)('%s of hard matrices of %d by %d is backward stable', async (name, m, n) => {
    const { names, batch } = await hard.hard_matrices(m, n, name === 'eigh', dtype);
    const parts = Object.values(tl[name](batch.toTensor()));
    expect(parts.map((part) => part.dtype)).toEqual(parts.map(() => dtype));
    const errors = await hard[`${name}_errors`](batch, ...parts);
    const tooLarge = Object.entries(errors).flatMap(([kind, values]) =>
      values.flatMap((error, k) =>
        error <= allowed(dtype, Math.max(m, n)) ? [] : `${kind} of ${names[k]}: ${error}`,
      ),
    );
    expect(tooLarge).toEqual([]);
  });

  test.each([2, 3, 4, 5, 6, 7, 17, 100])(
    'ill-conditioned systems of %d are solved backward stably',
    async (n) => {
      const b = tl.randn([n, 3], { seed: n, dtype });
      const condition = dtype === 'float64' ? 1e14 : 1e6;
      const a = (await hard.conditioned(n, condition, false, dtype)).toTensor();
      // Without pivoting, this corner would lose everything.
      a.set([0, 0], 1e-20);
      expect(await hard.solve_error(a, b, tl.solve(a, b))).toBeLessThan(allowed(dtype, n));
      expect(await hard.solve_error(a, tl.eye(n), tl.inv(a))).toBeLessThan(allowed(dtype, n));
      const positive = await hard.conditioned(n, condition, true, dtype);
      expect(await hard.cholesky_error(positive, tl.cholesky(positive.toTensor()))).toBeLessThan(
        allowed(dtype, n),
      );
    },
  );
});

test.each([
  [30, 8, 3, null],
  [8, 30, 3, null],
  [12, 12, 0, null],
  [20, 10, 10, 0.3],
])("lstsq and pinv of %d by %d and rank %d are NumPy's with rcond %s", async (m, n, rank, rcond) => {
  const random = (shape) => tl.randn(shape, { seed: shape[0], dtype: 'float64' });
  const [a, b] = [random([m, rank]).matmul(random([rank, n])), random([m, 2])];
  const { solution, inverse } = await hard.least_squares(a, b, rcond);
  expect(tl.lstsq(a, b, { rcond }).allClose(solution.toTensor(), { atol: 1e-12, rtol: 0 })).toBe(true);
  expect(tl.pinv(a, { rcond }).allClose(inverse.toTensor(), { atol: 1e-12, rtol: 0 })).toBe(true);
});

test('slogdet holds what det cannot, and det survives pivots that cancel', () => {
  const diagonal = (values) => tl.eye(values.length, { dtype: 'float64' }).mul(values);
  const huge = diagonal([1e300, -1e300, 1e300]);
  expect([tl.det(huge).item(), tl.slogdet(huge).sign.item()]).toEqual([-Infinity, -1]);
  expect(tl.slogdet(huge).logAbsDet.item()).toBeCloseTo(900 * Math.LN10, 10);
  expect(tl.det(diagonal([2 ** 900, 2 ** 900, 2 ** -900, 2 ** -900])).item()).toBe(1);
  const singular = [
    [1, 2],
    [2, 4],
  ];
  expect([tl.det(singular), ...Object.values(tl.slogdet(singular))].map((t) => t.item())).toEqual([
    0,
    0,
    -Infinity,
  ]);
});

test.each(['eigh', 'svd'])(
  '%s gives the same bits for any view, and for the float32 of an integer',
  (name) => {
    const a = tl.randn([3, 6, 6], { seed: 1 }).mul(9).astype('int16');
    const parts = (t) => Object.values(tl[name](t));
    const expected = parts(a.astype('float32'));
    for (const same of [a, a.T.clone().T, a.flip().clone().flip().astype('float16')])
      parts(same).forEach((part, k) => expectSameBits(part, expected[k]));
  },
);

test.each(['eigh', 'cholesky'])('%s reads only the lower triangle', (name) => {
  const [full, lower] = [1, NaN].map((corner) =>
    tl[name]([
      [2, corner],
      [1, 2],
    ]),
  );
  expectSameBits(lower.vectors ?? lower, full.vectors ?? full);
});

test('empty matrices and batches give empty results', () => {
  const shapes = (record) => Object.values(record).map(({ shape }) => shape);
  expect(shapes(tl.svd(tl.zeros([2, 0, 3])))).toEqual([
    [2, 0, 0],
    [2, 0],
    [2, 0, 3],
  ]);
  expect(shapes(tl.svd(tl.zeros([0, 4, 3])))).toEqual([
    [0, 4, 3],
    [0, 3],
    [0, 3, 3],
  ]);
  expect(shapes(tl.eigh(tl.zeros([1e9, 0, 0])))).toEqual([
    [1e9, 0],
    [1e9, 0, 0],
  ]);
  expect(tl.det(tl.zeros([0, 0])).item()).toBe(1);
  expect(tl.lstsq(tl.zeros([0, 2]), tl.zeros([0])).toArray()).toEqual([0, 0]);
});

describe('a matrix without an answer', () => {
  /** Identities, but for one. There are enough for several pieces. */
  const batchWith = (value, n) => {
    const batch = tl.eye(n).tile([3, 4000, 1, 1]);
    batch.index(2, 3071, -1, -1).assign(value);
    return batch;
  };

  test.each([
    ['inv', 0, 'is singular'],
    ['solve', 0, 'is singular'],
    ['cholesky', 0, 'is not positive definite'],
    ['cholesky', -1, 'is not positive definite'],
    ['cholesky', NaN, 'is not positive definite'],
    ...['eigh', 'svd', 'pinv', 'lstsq'].flatMap((name) =>
      [NaN, Infinity].map((value) => [name, value, 'holds NaN or an infinity']),
    ),
  ])('is named by %s, for %d', (name, value, fault) => {
    for (const n of [3, 7]) {
      const args = [batchWith(value, n), ...(['solve', 'lstsq'].includes(name) ? [tl.ones([n])] : [])];
      expectRefusal(() => tl[name](...args), 'invalid-argument', `${name}: the matrix at [2, 3071] ${fault}`);
    }
  });

  test('has no place if it is the only one', () => {
    expectRefusal(() => tl.inv([[0]]), 'invalid-argument', 'inv: the matrix is singular; lstsq()');
  });

  test.each(['inv', 'det', 'qr'])('gives NaN in %s, and spoils no other', (name) => {
    const result = tl[name](batchWith(NaN, 7));
    const holdsNaN = (result.r ?? result).isNaN().reshape([3, 4000, -1]).any(-1);
    expect(holdsNaN.nonzero().toArray()).toEqual([[2, 3071]]);
  });
});

test.each([
  ['shape', 'must be square, got shape [2, 3]', () => tl.inv(tl.zeros([2, 3]))],
  ['shape', '[..., rows, columns], got [3]', () => tl.svd(tl.zeros([3]))],
  ['shape', '[2] or [..., 2, k], got [3]', () => tl.solve(tl.eye(2), tl.zeros([3]))],
  ['shape', 'solve: ', () => tl.solve(tl.zeros([2, 1, 1]), tl.zeros([3, 1, 1]))],
  ['invalid-argument', 'rcond', () => tl.pinv(tl.eye(2), { rcond: -1 })],
  ['invalid-argument', 'one length', () => tl.det([[1, 2], [3]])],
  ['dtype', 'string', () => tl.eigh(tl.tensor([['a']]))],
])('a wrong call is a %s error with "%s"', (code, message, action) => {
  expectRefusal(action, code, message);
});
