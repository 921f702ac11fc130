// useRelaxedSimd() cannot be undone, so each test has a process of its own. tests/package/engines.test.js plays an
// engine that lacks the feature.
const { tensor } = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { inNewProcess } = require('../support/new-process.js');
const { expectSameBits } = require('../support/same-bits.js');

const products = python('products');

const flags = process.versions.node.startsWith('20.') ? ['--experimental-wasm-relaxed-simd'] : [];

function operandsOf(tensorOf, random, { dtypes, shapes }) {
  return shapes.map((shape, i) => {
    const size = shape.reduce((a, b) => a * b);
    if (dtypes[i].startsWith('float')) return tensorOf(random.floats(size), { shape, dtype: dtypes[i] });
    return tensorOf(new (dtypes[i] === 'int8' ? Int8Array : Uint8Array)(random.bytes(size)), { shape });
  });
}

const before = `const { Random } = require('../../reference/random.js'); ${operandsOf}`;

const casesOf = (pairs, extents) =>
  pairs.flatMap((dtypes) =>
    extents.map(([rows, depth, columns, ...batch]) => ({
      dtypes,
      shapes: [
        [...batch, rows, depth],
        [...batch, depth, columns],
      ],
    })),
  );

/** The operands of each case, and the product that a process with relaxed SIMD got. */
async function relaxedProducts(cases) {
  const program = ({ tl, input }) => ({
    isUsed: tl.useRelaxedSimd(),
    results: input.map((one, seed) => {
      const [a, b] = operandsOf(tl.tensor, new Random(seed), one);
      const product = a.matmul(b);
      return { values: [...product.toTypedArray()], shape: product.shape, dtype: product.dtype };
    }),
  });
  const { result } = await inNewProcess(program, { input: cases, before, flags });
  expect(result.isUsed).toBe(true);
  globalThis.noteCalls(['useRelaxedSimd']);
  return result.results.map(({ values, ...options }, seed) => [
    ...operandsOf(tensor, new Random(seed), cases[seed]),
    tensor(values, options),
  ]);
}

test('float products are within 4 epsilons of NumPy', async () => {
  const pairs = [
    ['float32', 'float32'],
    ['float64', 'float64'],
    ['int8', 'float32'],
  ];
  const extents = [[20, 700, 21], [7, 33, 4], [50, 9, 17], [19, 300, 1], [3, 3, 3, 70]]; // prettier-ignore
  for (const [a, b, product] of await relaxedProducts(casesOf(pairs, extents)))
    expect(await products.worst_error(a, b, product)).toBeLessThan(4);
});

test('products of bytes are exact over their whole range', async () => {
  const pairs = ['int8', 'uint8'].flatMap((a) => ['int8', 'uint8'].map((b) => [a, b]));
  const extents = [[50, 33, 29], [7, 514, 4], [13, 1027, 17], [9, 64, 12], [19, 300, 1]]; // prettier-ignore
  for (const [a, b, product] of await relaxedProducts(casesOf(pairs, extents)))
    expectSameBits(product, await products.product(a, b, 'int32'));
});

test('on a processor that can, a product is fused, alone or in a batch', async () => {
  const program = ({ tl }) => {
    // The square of 1 + 2^-12 has a last term of 2^-24, which only a fused multiply-add keeps.
    const x = 1 + 2 ** -12;
    const [a, b] = [tl.tensor([-1, x]).broadcastTo([4, 2]), tl.tensor([[1], [x]]).broadcastTo([2, 4])];
    const sums = () =>
      [a, a.broadcastTo([50, 4, 2]).clone()].map((rows) =>
        rows.matmul(b.broadcastTo([...rows.shape.slice(0, -2), 2, 4]).clone()).getFlat(0),
      );
    return [sums(), tl.useRelaxedSimd(), sums(), tl.useRelaxedSimd()];
  };
  const [plain, fused] = [2 ** -11, 2 ** -11 + 2 ** -24];
  const { result } = await inNewProcess(program, { flags });
  expect(result).toEqual([[plain, plain], true, [fused, fused], true]);
});

test.each(['before', 'after'])('workers that start %s the call give the same bits', async (when) => {
  const program = async ({ tl, input }) => {
    if (input.when === 'before') await tl.setThreads(3);
    tl.useRelaxedSimd();
    await tl.setThreads(3);
    const pairs = input.cases.map((one) => operandsOf(tl.tensor, new Random(1), one));
    const shared = [];
    for (const [a, b] of pairs) {
      // Until a worker has taken part, however long it takes.
      const chunks = globalThis.pool.shared_chunks();
      let product;
      do product = a.matmul(b);
      while (globalThis.pool.shared_chunks() === chunks);
      shared.push(product);
    }
    await tl.setThreads(1);
    return pairs.map(([a, b], i) => a.matmul(b).equals(shared[i]));
  };
  const withPool = `WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...args) { super(...args); globalThis.pool ??= this.exports; }
  }`;
  const pairs = [
    ['float32', 'float32'],
    ['int8', 'uint8'],
  ];
  const cases = casesOf(pairs, [[300, 600, 270], [3, 3, 3, 50_000]]); // prettier-ignore
  const options = { input: { when, cases }, before: `${before}; ${withPool}`, flags };
  expect((await inNewProcess(program, options)).result).toEqual(cases.map(() => true));
});
