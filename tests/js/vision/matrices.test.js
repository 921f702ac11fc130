const { estimateTransform, rotationMatrix, tensor, transformPoints, zeros } = require('tensorlane');
const { NdArray, opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectWithin, inAnyView } = require('./images.js');

const oracle = opencvPython('warps');
const pointsOf = (...values) => tensor(values, { shape: [values.length / 2, 2], dtype: 'float64' });
const SQUARE = pointsOf(0, 0, 100, 0, 100, 100, 0, 100);
const LINE = pointsOf(0, 0, 1, 1, 2, 2, 5, 5);

describe('estimateTransform', () => {
  test.each(['similarity', 'affine', 'perspective'])(
    "%s is scikit-image's, on noisy points",
    async (kind) => {
      const random = new Random(kind);
      for (let round = 0; round < 40; round++) {
        const count = random.pick([5, 6, 20, 300]);
        const from = tensor(random.floats(2 * count, 0, 4000), { shape: [count, 2] }).astype('float64');
        const rows = [
          [...random.floats(2, 0.5, 2), 50],
          [-random.float(), random.float(0.5, 2), -900],
          [1e-5, -2e-5, 1],
        ];
        const to = transformPoints(from, rows).add(
          tensor(random.floats(2 * count, -9, 9), { shape: [count, 2] }),
        );
        const matrix = estimateTransform(inAnyView(random, NdArray.of(from)), to.toArray(), kind);
        const expected = await oracle.estimate(from, to, kind);
        expect([matrix.dtype, matrix.get([2, 2])]).toEqual(['float64', 1]);
        expect(matrix.allClose(expected.toTensor(), { rtol: 1e-9, atol: 1e-13 })).toBe(true);
        if (kind !== 'perspective') expect(matrix.index(2).toArray()).toEqual([0, 0, 1]);
      }
    },
  );

  test.each([
    [3, 'affine'],
    [4, 'perspective'],
  ])("%i points give OpenCV's exact %s matrix", async (count, kind) => {
    const random = new Random(`exact ${kind}`);
    for (let round = 0; round < 30; round++) {
      const shaken = () => SQUARE.add(pointsOf(...random.floats(8, -30, 30)).round()).slice(0, count);
      const [from, to] = [shaken().add(3000), shaken()];
      const matrix = estimateTransform(from.astype('int32'), to.astype('float32'), kind);
      expectWithin(transformPoints(from, matrix), NdArray.of(to), 1e-9);
      const expected = (await oracle.exact_transform(from, to)).toTensor();
      expect(matrix.allClose(expected, { rtol: 1e-6, atol: 1e-9 })).toBe(true);
    }
  });

  test('two points, or points on a line, decide a similarity', async () => {
    for (const from of [LINE, LINE.slice(2)]) {
      const to = from
        .flip(1)
        .mul(tensor([3, -3]))
        .add(7);
      expectWithin(
        estimateTransform(from, to, 'similarity'),
        await oracle.estimate(from, to, 'similarity'),
        1e-12,
      );
    }
  });

  test('a thin strip of a large photo is no degenerate case', () => {
    const from = pointsOf(100, 2000, 3900, 2100, 3900, 2104, 100, 2004);
    expectWithin(
      transformPoints(from, estimateTransform(from, SQUARE, 'perspective')),
      NdArray.of(SQUARE),
      1e-7,
    );
  });

  const threeInLine = pointsOf(0, 0, 50, 0, 100, 0, 0, 100);
  const roundedLine = tensor([1, 2, 3, 7])
    .mul(0.1)
    .expandDims(1)
    .mul(tensor([1, 3]));
  test.each([
    [SQUARE.slice(3), SQUARE.slice(3), 'similarity', "too few points: 'similarity' needs at least 2, got 1"],
    [SQUARE.slice(2), SQUARE.slice(2), 'affine', "too few points: 'affine' needs at least 3, got 2"],
    [
      SQUARE.slice(1),
      SQUARE.slice(1),
      'perspective',
      "too few points: 'perspective' needs at least 4, got 3",
    ],
    [[], [], 'affine', 'got 0'],
    [SQUARE.mul(0).add(0.1), SQUARE, 'similarity', 'from are degenerate: they are all the same'],
    [SQUARE, SQUARE.mul(0), 'affine', 'to are degenerate: they are all the same'],
    [LINE, SQUARE, 'affine', 'from are degenerate: they are collinear'],
    [roundedLine, SQUARE, 'affine', 'from are degenerate: they are collinear'],
    [SQUARE, LINE, 'perspective', 'to are degenerate: they are collinear'],
    [threeInLine, SQUARE, 'perspective', 'no three are collinear'],
    [SQUARE, threeInLine, 'perspective', 'no three are collinear'],
    [threeInLine, threeInLine, 'perspective', 'no three are collinear'],
    [SQUARE, SQUARE.flip(1), 'similarity', 'in the same order'],
    [SQUARE, SQUARE.div(SQUARE), 'affine', 'to must be finite and below 1e30, but row 0 is (NaN, NaN)'],
    [SQUARE, SQUARE, 'rigid', "'similarity', 'affine', 'perspective'"],
  ])('refusal %# names its cause', (from, to, kind, message) => {
    expectRefusal(() => estimateTransform(from, to, kind), 'invalid-argument', message);
  });

  test('other shapes are refused', () => {
    expectRefusal(() => estimateTransform(SQUARE, SQUARE.slice(1), 'affine'), 'shape', 'got 4 and 3');
    expectRefusal(
      () => estimateTransform(SQUARE.T, SQUARE, 'affine'),
      'shape',
      'from must have shape [n, 2]',
    );
  });
});

test("rotationMatrix is OpenCV's", async () => {
  const random = new Random('rotation');
  for (const degrees of [0, 90, -90, 180, 450, ...random.floats(30, -720, 720)]) {
    const [x, y, scale] = [...random.floats(2, -50, 900), random.pick([1, 0.25, 3])];
    const matrix = rotationMatrix({ x, y, degrees, ...(scale !== 1 && { scale }) });
    expectWithin(matrix, await oracle.rotation(x, y, degrees, scale), 1e-11, degrees);
  }
  expect(rotationMatrix({ x: 2, y: 1, degrees: 90 }).toArray().flat()).toEqual([0, 1, 1, -1, 0, 3, 0, 0, 1]);
  expectRefusal(() => rotationMatrix({ x: 0, y: 0, degrees: NaN }), 'invalid-argument', 'finite');
  expectRefusal(
    () => rotationMatrix({ x: 0, y: 0, degrees: 1, scale: 0 }),
    'invalid-argument',
    'scale not 0',
  );
  expectRefusal(() => rotationMatrix({ degrees: 1 }), 'invalid-argument', 'x must be a number');
});

test("transformPoints is OpenCV's, at any rank and in any view", async () => {
  const random = new Random('points');
  for (const shape of [[2], [9, 2], [3, 5, 2]]) {
    const points = new NdArray(
      'float32',
      shape,
      random.floats(
        shape.reduce((a, b) => a * b),
        -99,
        99,
      ),
    );
    const affine = [[...random.floats(3)], [...random.floats(3)]];
    for (const matrix of [affine, [...affine, [0.001, -0.002, 2]]]) {
      const expected = await oracle.transform_points(points, matrix);
      const mapped = transformPoints(inAnyView(random, points), matrix);
      expect(mapped.dtype).toBe('float32');
      expectWithin(mapped, expected, 1e-5);
      expectWithin(
        transformPoints(points.toTensor().toArray(), tensor(matrix, { dtype: 'float64' })),
        expected,
        1e-12,
      );
    }
  }
  const tilt = pointsOf(1, 0, 0, 0, 1, 0)
    .reshape([2, 3])
    .pad(
      [
        [0, 1],
        [0, 0],
      ],
      { value: 1 },
    );
  expectWithin(transformPoints([[1, -2]], tilt), await oracle.transform_points([[1, -2]], tilt), 0);
  expect(transformPoints(zeros([0, 2], { dtype: 'int32' }), tilt).info).toMatchObject({
    dtype: 'float32',
    shape: [0, 2],
  });
  expectRefusal(() => transformPoints(zeros([3, 4]), tilt), 'shape', 'last axis of 2');
  expectRefusal(() => transformPoints(SQUARE, tilt.div(0)), 'invalid-argument', 'finite');
});

test.each(['similarity', 'affine', 'perspective'])(
  'a plain zoom and shift is estimated exactly as %s',
  (kind) => {
    const from = pointsOf(3, 1, 40, 1, 40, 27, 3, 27);
    const matrix = estimateTransform(from, from.mul(2).sub(0.5), kind);
    expect(matrix.flatten().toArray().slice(0, 6)).toEqual([2, 0, -0.5, 0, 2, -0.5]);
  },
);
