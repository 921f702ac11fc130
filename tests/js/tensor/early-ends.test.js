// Large tensors are searched in pieces that grow, and indexed in blocks. No element may fall between two.
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

test.each([[[1_200_001]], [[301, 499]], [[3, 5, 4999]], [[2, 70_001, 1]]])(
  'one element decides any, all, equals and allClose of shape %j, wherever it is',
  (shape) => {
    const [ones, others, zeros] = [tl.ones, tl.ones, tl.zeros].map((make) => make(shape, { dtype: 'uint8' }));
    const answers = () =>
      tl.scope(() => [
        zeros.any().item(),
        !others.all().item(),
        !ones.equals(others),
        !ones.allClose(others),
      ]);
    expect(answers()).toEqual([false, false, false, false]);
    const row = shape.findLast((extent) => extent > 1);
    const edges = [
      0,
      4096,
      65_536,
      589_824,
      1_048_576,
      ones.size,
      ...[1, 5, 8, 128].map((rows) => rows * row),
    ];
    for (const at of edges.flatMap((edge) => [edge - 1, edge]).filter((at) => at >= 0 && at < ones.size)) {
      [others.data[at], zeros.data[at]] = [0, 1];
      expect([at, ...answers()]).toEqual([at, true, true, true, true]);
      [others.data[at], zeros.data[at]] = [1, 0];
    }
    expect(others.all(null, { keepDims: true }).shape).toEqual(shape.map(() => 1));
  },
);

test.each(['uint8', 'int8', 'int16', 'uint32', 'int64', 'uint64'])(
  'tables are read by %s as in NumPy',
  async (dtype) => {
    const random = new Random(dtype);
    const places = Array.from({ length: 3 * 701 }, () => random.int(dtype[0] === 'u' ? 0 : -100, 99));
    const indices = tl.tensor(places, { shape: [3, 701], dtype });
    for (const [channels, of] of [1, 2, 3, 4, 8].flatMap((count) =>
      ['uint8', 'float32'].map((each) => [count, each]),
    )) {
      const table = tl.rand([100, channels], { seed: channels }).mul(256).astype(of);
      const expected = await python('numpy').take(table, indices.astype('int32'), 0);
      expectSameBits(table.take(indices, 0), expected, `${channels} of ${of}`);
    }
    const misfit = { uint32: 2 ** 32 - 1, int64: -(2 ** 32), uint64: 2 ** 32 }[dtype] ?? 100;
    for (const column of [0, 680, 700]) {
      const spoiled = indices.clone();
      spoiled.set([2, column], misfit);
      expectRefusal(() => tl.zeros([100]).take(spoiled), 'index', `index ${misfit} is out of range`);
      expectRefusal(
        () => tl.bincount(spoiled.index(2, column), { length: 100 }),
        'index',
        'must be from 0 to 99',
      );
    }
  },
);
