const { arange, connectedComponents, findContours, ones, tensor, zeros } = require('tensorlane');
const { NdArray, opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { inNewProcess } = require('../support/new-process.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const { expectWithin, inAnyView } = require('../vision/images.js');

const oracle = opencvPython('shapes');

/** The mask in which `rule(x, y)` is not zero. */
const drawn = (height, width, rule) =>
  rule(arange(width), arange(height).expandDims(1)).ne(0).broadcastTo([height, width]);
const fromMiddle = (t, middle) => t.sub(middle).abs();

const SHAPES = {
  'one set pixel': () => ones([1, 1]),
  'one clear pixel': () => zeros([1, 1]),
  'an empty mask': () => zeros([7, 130]),
  'a full mask': () => ones([5, 128]),
  'one row': () => drawn(1, 200, (x) => x.mod(5)),
  'one column': () => drawn(200, 1, (_, y) => y.mod(3)),
  'a checkerboard': () => drawn(31, 67, (x, y) => x.add(y).mod(2)),
  'holes within holes': () =>
    drawn(41, 41, (x, y) => fromMiddle(x, 20).maximum(fromMiddle(y, 20)).mod(2).eq(0)),
  'diamonds within diamonds': () =>
    drawn(45, 70, (x, y) => fromMiddle(x, 30).add(fromMiddle(y, 22)).mod(3).eq(0)),
  'a grid that touches the border': () => drawn(65, 65, (x, y) => x.mod(8).eq(0).or(y.mod(8).eq(0))),
  'a comb that joins at the bottom': () => drawn(9, 129, (x, y) => x.mod(2).eq(0).or(y.eq(8))),
  'a contour of thousands of corners': () => drawn(3, 3000, (x, y) => x.add(y).mod(2).eq(0).or(y.eq(1))),
};

async function expectAsInPython(random, given) {
  const array = NdArray.of(given);
  for (const connectivity of [4, 8]) {
    const found = connectedComponents(
      inAnyView(random, array),
      connectivity === 4 ? { connectivity } : undefined,
    );
    const expected = await oracle.components(array, connectivity);
    expect(found.count).toBe(expected.count);
    for (const key of ['labels', 'boxes', 'areas']) expectSameBits(found[key], expected[key], key);
    expectWithin(found.centroids, expected.centroids, 1e-12);
  }
  for (const holes of [false, true]) {
    const contours = findContours(inAnyView(random, array), holes ? { holes } : undefined);
    expect(contours.every(({ dtype }) => dtype === 'int32')).toBe(true);
    expect(JSON.stringify(contours.map((contour) => contour.toArray()))).toBe(
      JSON.stringify(await oracle.contours(array, holes)),
    );
  }
}

describe("components are SciPy's, and contours OpenCV's", () => {
  test.each(Object.keys(SHAPES))('of %s', (name) => expectAsInPython(new Random(name), SHAPES[name]().ne(0)));

  test('of noise and blobs, in any dtype and view', async () => {
    const random = new Random('blobs');
    for (let round = 0; round < 80; round++) {
      const [height, width] = [random.int(2, 70), random.pick([2, 7, 63, 64, 65, 127, 128, 150])];
      const mask = await oracle.blobs(
        round,
        height,
        width,
        random.pick([0, 0, 0.7, 2]),
        random.float(0.1, 0.9),
      );
      const [dtype, value] = random.pick([
        ['bool', 1],
        ['uint8', 128],
        ['int32', 256],
        ['float32', -0.25],
      ]);
      await expectAsInPython(random, mask.toTensor().astype('float32').mul(value).astype(dtype));
    }
  });

  test('of a mask that is converted in several bands', async () => {
    await expectAsInPython(
      new Random('bands'),
      (await oracle.blobs(1, 500, 333, 5, 0.4)).toTensor().astype('float16'),
    );
  });
});

test('a mask without pixels has no regions', () => {
  for (const shape of [
    [0, 0],
    [0, 5],
    [1e9, 0],
  ]) {
    const { count, labels, boxes, areas, centroids } = connectedComponents(zeros(shape));
    expect([count, ...[labels, boxes, areas, centroids].map((t) => t.shape)]).toEqual([
      0,
      shape,
      [0, 4],
      [0],
      [0, 2],
    ]);
    expect([...findContours(zeros(shape), { holes: true })]).toEqual([]);
  }
});

test('each result is disposed as a whole', () => {
  const mask = SHAPES['holes within holes']().clone();
  const results = [connectedComponents(mask), findContours(mask, { holes: true })];
  const tensors = [results[0].labels, results[0].centroids, ...results[1]];
  results.forEach((result) => result.dispose());
  expect(tensors.filter((t) => !t.isDisposed)).toEqual([]);
});

test('the worst masks of 4 megapixels fit a heap of 40 bytes a pixel', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 160e6 });
    const [x, y] = [tl.arange(2000).astype('int16'), tl.arange(2000).astype('int16').expandDims(1)];
    const checkerboard = tl.scope(() => x.xor(y).and(1).eq(0));
    const snake = tl.scope(() =>
      x
        .and(1)
        .eq(0)
        .or(y.eq(x.and(2).shiftRight(1).mul(1999))),
    );
    // Many regions, whose outlines are too long to be tiny tensors.
    const dashes = tl.scope(() =>
      x
        .mod(20)
        .lt(18)
        .and(y.and(3).eq(x.and(1))),
    );
    const count = (mask, connectivity) =>
      tl.scope(() => tl.connectedComponents(mask, { connectivity }).count);
    const contours = (mask) => tl.scope(() => tl.findContours(mask).length);
    return [
      count(checkerboard, 8),
      count(checkerboard, 4),
      count(snake, 4),
      contours(checkerboard),
      contours(dashes),
    ];
  });
  expect(result).toEqual([1, 2_000_000, 1, 1, 50_000]);
});

test('refusals name their cause', () => {
  for (const op of [connectedComponents, findContours]) {
    expectRefusal(() => op(zeros([1, 4, 4])), 'shape', '[height, width], got [1, 4, 4]; squeeze()');
    expectRefusal(() => op(tensor([['a']])), 'dtype', 'string');
  }
  expectRefusal(
    () => connectedComponents(zeros([2, 2]), { connectivity: 6 }),
    'invalid-argument',
    '4 or 8, got 6',
  );
  const dots = tensor(
    [
      [1, 0],
      [0, 0],
    ],
    { dtype: 'uint8' },
  ).tile([1500, 1500]);
  expectRefusal(() => findContours(dots), 'limit', 'more contours than the limit of 2097152');
});
