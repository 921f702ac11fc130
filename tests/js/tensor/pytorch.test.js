// The ops whose meaning is PyTorch's.
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { expectSameBits } = require('../support/same-bits.js');

const torch = python('torch_ops');

describe.each([
  ['float32', 1e-6],
  ['float64', 1e-14],
  ['float16', 2 ** -10],
  ['bfloat16', 2 ** -7],
])("generator: 'torch' in %s", (dtype, epsilon) => {
  // Below a block, whole blocks, ragged ends, a diffusion model's latents, and more than one piece.
  const shapes = [[], [0], [1], [7], [15], [16], [17], [3, 16], [37], [1, 4, 64, 64], [140_001]];
  const cases = shapes.map((shape, k) => [shape, [0, 42, 2n ** 63n + 12345n][k % 3]]);
  const ours = (name, shape, seed) =>
    tl[name](shape, { seed, dtype, generator: 'torch' }).astype(dtype === 'float64' ? dtype : 'float32');

  test.each(cases)('rand of %j has the same bits', async (shape, seed) => {
    expectSameBits(ours('rand', shape, seed), await torch.noise('rand', seed, shape, dtype));
  });

  test.each(cases)('randn of %j is the same to rounding', async (shape, seed) => {
    const expected = (await torch.noise('randn', seed, shape, dtype)).toTensor();
    const values = ours('randn', shape, seed);
    expect(values.shape).toEqual(shape);
    expect(values.allClose(expected, { rtol: epsilon, atol: dtype === 'float64' ? 1e-14 : 2e-6 })).toBe(true);
  });
});

const indicesBelow = (extent, shape) => tl.rand(shape, { seed: 3 }).mul(extent).astype('int32');

test.each(['add', 'mul', 'min', 'max'])("putAlongAxis with '%s' is scatter_reduce_", async (reduce) => {
  const [t, values, indices] = [
    tl.randn([5, 33], { seed: 1 }),
    tl.randn([40, 33], { seed: 2 }),
    indicesBelow(5, [40, 33]),
  ];
  const expected = await torch.scatter_reduce(t, indices, values, 0, reduce);
  expectSameBits(t.putAlongAxis(indices, values, 0, { reduce }), expected);
});

test.each([0, 1])("put with 'add' on axis %d is index_add_", async (axis) => {
  const values = tl.randn([19, 19].with(axis, 70_000), { seed: 2 });
  const [t, indices] = [tl.randn([19, 19], { seed: 1 }), indicesBelow(19, [70_000])];
  const expected = await torch.index_add(t, indices, values, axis);
  expectSameBits(t.put(indices, values, axis, { reduce: 'add' }), expected);
});

test('slidingWindow is unfold', async () => {
  const t = tl.randn([11, 4], { seed: 1 });
  expectSameBits(t.slidingWindow(4, { step: 3, axis: 0 }), await torch.unfold(t, 0, 4, 3));
});

test('a diagonal can be written to, and keeps the scales of its axis', () => {
  const t = tl.zeros([2, 3]);
  t.diagonal({ offset: 1 }).assign(1);
  expect(t.toArray()).toEqual([
    [0, 1, 0],
    [0, 0, 1],
  ]);
  for (const [axis, scale] of [
    [0, [1, 2, 4]],
    [1, [1, 2, 4]],
  ]) {
    const quantized = tl
      .arange(9)
      .reshape([3, 3])
      .mul(4)
      .astype('float32')
      .quantize({ dtype: 'int8', scale, axis });
    expect([-1, 1].map((offset) => quantized.diagonal({ offset }).dequantize().toArray())).toEqual([
      [12, 28],
      [4, 20],
    ]);
  }
});
