const { readFileSync } = require('node:fs');
const path = require('node:path');
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');

const ulp = python('ulp');

/** The bounds under test are the ones in the manual's table. */
const [SECTION] = /^## Math functions.*?^## /ms.exec(
  readFileSync(path.join(__dirname, '../../../docs/accuracy.md'), 'utf8'),
);
const BOUNDS = Array.from(SECTION.matchAll(/^\| `(\w+)` +\| ([\d.]+) /gm), ([, name, bound]) => [
  name,
  Number(bound),
]);

// mpmath is slow, so float64 gets fewer samples.
const FORMATS = {
  float32: { Floats: Float32Array, samples: 20_000, epsilon: 2 ** -23 },
  float64: { Floats: Float64Array, samples: 400, epsilon: 2 ** -52 },
};

const withNegatives = (values) => values.flatMap((x) => [x, -x]);

// Where a dtype, a result or a method ends.
const EDGES = withNegatives([
  ...[0, Infinity, NaN, 0.5, 1, 2, 3, Math.SQRT2, Math.SQRT1_2, Math.LN2 / 2],
  ...[2 ** -149, 2 ** -126, 2 ** -60, 2 ** -24, 2 ** 20, 2 ** 24, 2 ** 53, 3.4028234663852886e38],
  ...[Number.MIN_VALUE, 2 ** -1022, Number.MAX_VALUE],
  ...[6, 9.01, 14.3, 15, 19.06, 20, 38.5, 39, 40, 87, 87.3365, 88.722839, 89, 103.28, 103.972, 120],
  ...[708, 708.3964, 709.782712893384, 710, 744.44, 745.1332, 800],
  ...[1, 2, 3, 4, 29, 58, 161, 204_551, 409_102].map((n) => (n * Math.PI) / 2),
]);

function samplesFor(name, dtype) {
  const { Floats, samples, epsilon } = FORMATS[dtype];
  const random = new Random(name);
  const draw = (next) => Array.from({ length: samples }, next);
  return tl.tensor(
    Floats.from([
      ...EDGES.flatMap((x) => [x, x * (1 + epsilon), x * (1 - epsilon)]),
      ...new Floats(random.bytes(samples * Floats.BYTES_PER_ELEMENT).buffer),
      ...[0.5, 2, 16, dtype === 'float32' ? 110 : 760].flatMap((reach) =>
        draw(() => random.normal() * (reach / 2)),
      ),
      ...draw(() => 1 + random.normal() * 2 ** -random.int(2, 24)),
    ]),
  );
}

async function expectWithin(bound, name, ...operands) {
  const [first, ...rest] = operands;
  const worst = await ulp.worst(name, first[name](...rest), ...operands);
  expect(worst.error <= bound ? null : worst).toBeNull();
}

const BINARY = BOUNDS.filter(([name]) => ['atan2', 'hypot', 'logAddExp'].includes(name));
const UNARY = BOUNDS.filter((row) => row[0] !== 'pow' && !BINARY.includes(row));

test('the manual states a bound for every function', () => {
  expect(BOUNDS.map(([name]) => name).join(' ')).toBe(
    'sqrt rsqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh ' +
      'hypot logAddExp erf sigmoid gelu pow',
  );
});

describe.each(Object.keys(FORMATS))('%s', (dtype) => {
  const { Floats, samples } = FORMATS[dtype];

  test.each(UNARY)('%s is within %f ULP', (name, bound) =>
    expectWithin(bound, name, samplesFor(name, dtype)),
  );

  test.each(UNARY)('%s of a value does not depend on its neighbours', (name) => {
    const values = samplesFor(name, dtype);
    const beside = tl.full([values.size, 2], Infinity, { dtype });
    beside.index(':', 0).assign(values);
    expect(beside[name]().index(':', 0).allClose(values[name](), { rtol: 0, atol: 0, equalNaN: true })).toBe(
      true,
    );
  });

  test.each(BINARY)('%s of two operands is within %f ULP', async (name, bound) => {
    const values = samplesFor(name, dtype);
    for (const other of [values.roll(1), values.flip()]) await expectWithin(bound, name, values, other);
    const edges = tl.tensor(Floats.from(EDGES.slice(0, 42)));
    await expectWithin(bound, name, edges.repeat(42), edges.tile(42));
  });

  describe('pow', () => {
    const [, bound] = BOUNDS.at(-1);
    const check = (pairs) =>
      expectWithin(bound, 'pow', ...[0, 1].map((k) => tl.tensor(Floats.from(pairs, (pair) => pair[k]))));

    test('has the special cases of C', () => {
      const values = EDGES.slice(0, 42);
      return check(values.flatMap((x) => values.map((y) => [x, y])));
    });

    test(`is within ${bound} ULP up to overflow and underflow`, () => {
      const random = new Random('pow');
      const reach = dtype === 'float32' ? 110 : 760;
      const pair = () => {
        const logarithm = random.normal() * random.pick([1e-5, 0.3, 0.3, 3, 20]);
        const y = (random.float(-1, 1) * random.pick([1, reach])) / logarithm;
        return random.chance(0.2) ? [-Math.exp(logarithm), Math.round(y)] : [Math.exp(logarithm), y];
      };
      return check(Array.from({ length: 5 * samples }, pair));
    });

    test.each([-64, -3, -2.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4, 7, 63.5, 64, 65])(
      `by the number %d is within ${bound} ULP, and has the signs of C`,
      async (y) => {
        const x = samplesFor('pow', dtype).index(dtype === 'float32' ? '::7' : '::3');
        const bases = tl.concat([tl.tensor(Floats.from(EDGES)), x]);
        const worst = await ulp.worst('pow', bases.pow(y), bases, tl.full(bases.shape, y, { dtype }));
        expect(worst.error <= bound ? null : worst).toBeNull();
        const limits = Floats.of(0, -0, Infinity, -Infinity, -1);
        expect([...tl.tensor(limits).pow(y).toTypedArray()]).toEqual(Array.from(limits, (base) => base ** y));
      },
    );

    test('is exact where the dtype holds the result', () => {
      const limit = dtype === 'float32' ? 2n ** 24n : 2n ** 53n;
      const cases = [];
      for (let x = 2n; x < 300n; x++) {
        for (let y = 1n; x ** y < limit; y++) cases.push([x, y, x ** y], [x * x, 0.5, x]);
      }
      const column = (k) => tl.tensor(Floats.from(cases, (row) => Number(row[k])));
      expect(column(0).pow(column(1)).toTypedArray()).toEqual(column(2).toTypedArray());
    });
  });

  test('values that everyone knows are exact', () => {
    const of = (name, values) => tl.tensor(values, { dtype })[name]().toArray();
    const whole = Array.from({ length: 11 }, (_, n) => n);
    const powers = (base) => whole.map((n) => base ** n);
    expect(of('log2', powers(2))).toEqual(whole);
    expect(of('log10', powers(10))).toEqual(whole);
    expect(['exp', 'cos', 'sigmoid'].flatMap((name) => of(name, [0]))).toEqual([1, 1, 0.5]);
    expect(['tanh', 'erf', 'sigmoid'].flatMap((name) => of(name, [50]))).toEqual([1, 1, 1]);
  });
});

test.each(['int64', 'uint64'])('floorDiv and mod of %s are exact around every power of two', (dtype) => {
  const sizes = Array.from({ length: 62 }, (_, i) => 2n << BigInt(i)).flatMap((n) => [n - 1n, n, n + 1n]);
  const values = dtype === 'int64' ? [...sizes, ...sizes.map((n) => -n)] : sizes;
  const modulo = (x, y) => ((x % y) + y) % y;
  const table = (entry) => values.map((x) => values.map((y) => entry(x, y)));
  const b = tl.tensor(values, { dtype });
  const a = b.reshape([-1, 1]);
  expect(a.mod(b).toArray()).toEqual(table(modulo));
  expect(a.floorDiv(b).toArray()).toEqual(table((x, y) => (x - modulo(x, y)) / y));
});

test.each(Object.keys(FORMATS))('floorDiv and mod of %s are exact', async (dtype) => {
  const random = new Random('mod');
  const nearMultiple = () => {
    const divisor = random.normal() * 2 ** random.pick([0, 0, 100, -140, 1000, -1040]);
    return [
      divisor * (Math.round(random.normal() * 2 ** random.int(0, 30)) + random.pick([0, 0.4])),
      divisor,
    ];
  };
  const special = EDGES.slice(0, 42);
  const pairs = [
    ...Array.from({ length: 20_000 }, nearMultiple),
    ...special.flatMap((x) => special.map((y) => [x, y])),
  ];
  const [a, b] = [0, 1].map((k) => tl.tensor(FORMATS[dtype].Floats.from(pairs, (pair) => pair[k])));
  const expected = await ulp.divmod(a, b);
  const wrong = [a.floorDiv(b), a.mod(b)].flatMap((result, k) => {
    const values = result.toTypedArray();
    return pairs.filter((_, i) => !Object.is(values[i], expected[k].data[i]));
  });
  expect(wrong).toEqual([]);
});

test.each('tan asin acos atan sinh cosh asinh acosh atanh'.split(' '))(
  '%s of float32 is rounded from float64',
  (name) => expectWithin(0.501, name, samplesFor(name, 'float32')),
);

test('float16 is within one rounding of float32', async () => {
  const everyValue = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
  const t = tl.fromBytes(everyValue, { dtype: 'float16', shape: [2 ** 16] });
  for (const [name] of UNARY) await expectWithin(0.501, name, t);
});

test('integers and bool give float32', () => {
  for (const dtype of ['int8', 'uint32', 'int64']) {
    const result = tl.tensor([1, 2], { dtype }).log1p();
    expect(result.dtype).toBe('float32');
    expect(result.toArray()).toEqual([expect.closeTo(0.693147, 5), expect.closeTo(1.098612, 5)]);
  }
  expect(tl.tensor([true, false]).sqrt().toArray()).toEqual([1, 0]);
});

describe('pow of integers', () => {
  test.each(['int8', 'uint16', 'int32', 'uint32', 'int64', 'uint64'])(
    'wraps in %s, as in NumPy',
    async (dtype) => {
      const random = new Random(dtype);
      const draw = (low, high) =>
        tl
          .tensor(random.floats(50, low, high))
          .astype('int32')
          .astype(dtype);
      const [x, y] = [draw(-100, 100), draw(0, 70)];
      expect(x.pow(y).toTypedArray()).toEqual((await python('numpy').power(x, y)).data);
    },
  );

  test('refuses an exponent that leaves the integers, and leaves out unchanged', () => {
    const t = tl.tensor([2, 3], { dtype: 'int32' });
    expect(() => t.pow(tl.tensor([2, -1], { dtype: 'int32' }), { out: t })).toThrow(
      /^pow: a negative power.*astype/,
    );
    expect(() => t.pow(0.5)).toThrow(/^pow: .*astype\('float32'\)/);
    expect(t.toArray()).toEqual([2, 3]);
  });
});
