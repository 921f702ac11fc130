// The guide's promise: a call needs room for its operands, its result and little else, unless it is on a list.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { inNewProcess } = require('../support/new-process.js');

/** The forms of scratch.js in which each listed call may need more. Only in the dense one does `out` overlap. */
const LISTED = {
  add: /^dense$/,
  assign: /^dense$/,
  matmul: /^dense$/,
  sort: /pairs/,
  argsort: /pairs/,
  unique: /./,
  quantile: /pairs|two rows/,
  median: /pairs|two rows/,
  multinomial: /two rows/,
  filterLogits: /two rows/,
  sampleLogits: /two rows/,
  tensor: /^dense$/,
  set: /^dense$/,
  resize: /float16/,
  resizeArgmax: /float16/,
  connectedComponents: /./,
  findContours: /./,
  convexHull: /./,
  minAreaRect: /./,
  polygonArea: /./,
  linearSumAssignment: /./,
  rfft: /pairs/,
  encodeExample: /./,
  encodeSequenceExample: /./,
};

/** Filling the heap a thousand times would otherwise start several thousand collections, by the ballast of pins. */
const WITHOUT_BALLAST = `globalThis.ArrayBuffer = new Proxy(ArrayBuffer, {
  construct: (target, [bytes]) => new target(bytes >= 2 ** 24 ? 0 : bytes),
})`;

const SHARES = 6;

test.each([...Array(SHARES).keys()])(
  'no other call needs more, on any view or dtype (share %d)',
  async (share) => {
    const { result } = await inNewProcess(
      ({ tl, input }) => require('../contracts/scratch.js').sweep(tl, input),
      {
        input: { share, shares: SHARES },
        before: WITHOUT_BALLAST,
      },
    );
    const uses = Object.entries(result.hungry).flatMap(([name, forms]) => forms.map((form) => [name, form]));
    expect(uses.filter(([name, form]) => !LISTED[name]?.test(form))).toEqual([]);
    expect(result.refused).toEqual([]);
    expect(result.tried).toBeGreaterThan(150);
  },
);

test('the guide has the list', () => {
  const guide = readFileSync(join(__dirname, '../../../docs/guide.md'), 'utf8');
  const [table] = /### Working memory[^#]*/.exec(guide);
  expect(Object.keys(LISTED).filter((name) => !table.includes(`\`${name}\``))).toEqual([]);
});

test.each([
  [
    'topk(1) of 133 MiB',
    (tl) =>
      tl
        .ones([133 * 2 ** 18])
        .topk(1)
        .values.toArray(),
    [1],
  ],
  ['topk of 57 MiB of uint8', (tl, bytes) => bytes().topk(2).indices.toArray(), [0, 1]],
  ['compress of 57 MiB of uint8', (tl, bytes, t = bytes()) => t.compress(t.gt(0)).size, 57 * 2 ** 20],
  ['take by 57 MiB of uint8', (tl, bytes) => tl.tensor(Uint8Array.of(5, 7)).take(bytes()).get(-1), 7],
  ['one element of a transposed 137 MiB', (tl) => tl.ones([6000, 6000]).T.take([0]).toArray(), [1]],
  ['cumsum of a transposed 95 MiB', (tl) => tl.ones([5000, 5000]).T.cumsum().get(99), 100],
  ['variance of 20 million pairs', (tl) => tl.ones([2e7, 2]).variance(1).max().item(), 0],
  ['300 million bits', (tl) => tl.ones([3e8], { dtype: 'uint1' }).get(-1), 1],
  ['187 MiB to int4', (tl) => tl.ones([7000, 7000]).quantize({ dtype: 'int4', scale: 1 }).get([-1, -1]), 1],
  ['repeat by 57 MiB of counts', (tl, bytes, t = bytes()) => t.repeat(t, 0).size, 57 * 2 ** 20],
  ['softmax of a billion empty rows', (tl) => tl.zeros([1e9, 0]).softmax().shape, [1e9, 0]],
])('in a heap of 256 MiB: %s', async (_, run, expected) => {
  const program = `({ tl }) => {
    tl.configure({ maxHeapBytes: 2 ** 28 });
    return (${run})(tl, () => tl.ones([57 * 2 ** 20], { dtype: 'uint8' }));
  }`;
  expect((await inNewProcess(program)).result).toEqual(expected);
});
