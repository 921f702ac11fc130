const tl = require('tensorlane');
const { NdArray, opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const { expectWithin, inAnyView } = require('../vision/images.js');

const {
  convexHull,
  fillPolygon,
  findContours,
  minAreaRect,
  polygonArea,
  polygonLength,
  simplifyPolygon,
  tensor,
} = tl;
const oracle = opencvPython('shapes');

const pointsOf = (values, dtype = 'int32') =>
  NdArray.of(tensor(values, { shape: [values.length / 2, 2], dtype }));

const SPECIAL = [
  [3, 4],
  [3, 4, 3, 4, 3, 4],
  [0, 0, 5, 0],
  [0, 0, 0, 5],
  [3, 0, 0, 5],
  [1, 1, 4, 4, 2, 2, 9, 9, 3, 3],
  [0, 0, 10, 0, 10, 4, 0, 4],
  [0, 4, 10, 4, 10, 0, 5, 0, 0, 0],
  [5, 0, 10, 5, 7, 8, 2, 3],
].map((values) => pointsOf(values));

/** Scattered points, whole ones that often repeat and line up, and real contours. */
async function samples(seed) {
  const random = new Random(seed);
  const scattered = Array.from({ length: 150 }, (_, i) => {
    const values = random.floats(2 * random.int(3, 40), 0, random.pick([6, 50, 3000]));
    return i % 2 ? pointsOf(values, 'float32') : pointsOf(values.map(Math.floor));
  });
  const outlines = await oracle.contours(await oracle.blobs(seed.length, 200, 300, 3, 0.4), true);
  return [...SPECIAL, ...scattered, ...outlines.map((outline) => pointsOf(outline.flat()))].map((array) => ({
    array,
    view: inAnyView(random, array),
  }));
}

test("area and length are OpenCV's", async () => {
  for (const { array, view } of await samples('measures')) {
    const expected = await oracle.measures(array);
    expect(polygonArea(view)).toBeCloseTo(expected.area, 6);
    expect(polygonArea(view.toArray(), { oriented: true })).toBeCloseTo(expected.orientedArea, 6);
    // OpenCV takes each side's length in float32.
    expect(Math.abs(polygonLength(view) - expected.length)).toBeLessThanOrEqual(2e-7 * expected.length);
    const open = polygonLength(view, { closed: false });
    expect(Math.abs(open - expected.openLength)).toBeLessThanOrEqual(2e-7 * expected.openLength);
  }
});

test("convexHull is OpenCV's, and starts where it does unless points repeat", async () => {
  for (const { array, view } of await samples('hull')) {
    const [hull, expected] = [convexHull(view), (await oracle.hull(array)).toTensor().toArray()];
    const corners = hull.toArray();
    const repeats = new Set(view.toArray().map(String)).size < array.shape[0];
    const start = repeats ? corners.map(String).indexOf(String(expected[0])) : 0;
    expect([hull.dtype, [...corners.slice(start), ...corners.slice(0, start)]]).toEqual([
      array.dtype,
      expected,
    ]);
  }
});

test("minAreaRect holds the points in OpenCV's area, and has its corners unless two rectangles tie", async () => {
  let ties = 0;
  const all = await samples('rectangles');
  for (const { array, view } of all) {
    const [corners, expected] = [minAreaRect(view), (await oracle.rectangle(array)).toTensor()];
    const rounding = 2e-6 * Math.max(...array.data);
    expect([corners.dtype, corners.shape]).toEqual(['float32', [4, 2]]);
    expect(await oracle.distance_outside(corners, array)).toBeLessThanOrEqual(rounding);
    const excess = polygonArea(corners, { oriented: true }) - polygonArea(expected);
    expect(Math.abs(excess)).toBeLessThanOrEqual(rounding * polygonLength(expected));
    const isSame = (a, b) => a.allClose(b, { rtol: 0, atol: 10 * rounding });
    if (isSame(corners.sort(0), expected.sort(0)))
      expectWithin(corners, NdArray.of(expected), 10 * rounding, array.data);
    else ties++;
  }
  expect(ties).toBeLessThan(all.length / 10);
});

test.each([true, false])("simplifyPolygon with closed: %s keeps OpenCV's points", async (closed) => {
  for (const { array, view } of await samples('simplify')) {
    for (const tolerance of [0, 0.8, 2, 0.02 * polygonLength(view)]) {
      const simple = simplifyPolygon(view, tolerance, closed ? undefined : { closed });
      expectSameBits(
        simple,
        await oracle.simplified(array, tolerance, closed),
        `${array.data} by ${tolerance}`,
      );
    }
  }
});

describe('fillPolygon', () => {
  test("has OpenCV's pixels, also where sides cross each other or leave the mask", async () => {
    const random = new Random('fill');
    for (let round = 0; round < 600; round++) {
      const [width, height] = [random.int(1, 60), random.int(1, 60)];
      const beyond = random.pick([0, 0, 5, 40, 5000]);
      const polygon = () =>
        Array.from({ length: random.int(1, 8) }, () =>
          [width, height].map((n) => random.int(-beyond, n - 1 + beyond)),
        );
      const polygons = round % 4 ? [polygon()] : [polygon(), polygon()];
      const given = polygons.length > 1 ? polygons : inAnyView(random, pointsOf(polygons[0].flat()));
      const expected = await oracle.filled(polygons, width, height);
      expectSameBits(fillPolygon(given, { width, height }), expected, JSON.stringify(polygons));
    }
  });

  test('turns the contours of a mask, with their holes, back into that mask', async () => {
    const mask = await oracle.blobs(5, 90, 140, 1.5, 0.55);
    expectSameBits(
      fillPolygon(findContours(mask.toTensor(), { holes: true }), { width: 140, height: 90 }),
      mask,
    );
  });

  test('rounds corners to the nearest pixel', async () => {
    const corners = tensor([0.6, 0.4, 7.4, 1.7, 3.2, 5.9], { shape: [3, 2] });
    const expected = await oracle.filled([corners.round()], 9, 8);
    expectSameBits(fillPolygon(corners.toArray(), { width: 9, height: 8 }), expected);
  });
});

test('no points give empty results', () => {
  for (const none of [[], tensor([]), tl.zeros([0, 2])]) {
    for (const result of [convexHull(none), minAreaRect(none), simplifyPolygon(none, 1)])
      expect(result.shape).toEqual([0, 2]);
    expect([polygonArea(none), polygonLength(none)]).toEqual([0, 0]);
    expect(fillPolygon(none, { width: 2, height: 1 }).toArray()).toEqual([[false, false]]);
  }
});

test('a hull of 200,000 corners has its rectangle', () => {
  const angles = tl.linspace(0, 2 * Math.PI, 200_001, { dtype: 'float64' }).slice(1);
  const ellipse = tl.stack([angles.cos().mul(3000), angles.sin().mul(1000)], 1);
  expect(convexHull(ellipse).shape).toEqual([200_000, 2]);
  expect(polygonArea(minAreaRect(ellipse)) / (6000 * 2000)).toBeCloseTo(1, 5);
});

test('refusals name their cause', () => {
  const size = { width: 4, height: 4 };
  const ops = [convexHull, minAreaRect, polygonArea, polygonLength];
  for (const op of [...ops, (points) => simplifyPolygon(points, 1), (points) => fillPolygon(points, size)]) {
    expectRefusal(() => op(tl.zeros([3, 3])), 'shape', '[n, 2], a row of x and y for each, got [3, 3]');
    expectRefusal(() => op([0, 0, 1, 1]), 'shape', 'got [4]');
    expectRefusal(
      () =>
        op([
          [0, 0],
          [1, NaN],
        ]),
      'invalid-argument',
      'row 1 is (1, NaN)',
    );
    expectRefusal(() => op([{ x: 0, y: 0 }]), 'invalid-argument', 'numbers');
  }
  expectRefusal(() => simplifyPolygon([[0, 0]], -1), 'invalid-argument', 'tolerance must be');
  expectRefusal(() => fillPolygon([[[0, 0]], [[4, 0]], [[4, 4]]], size), 'shape', 'one polygon or many');
  expectRefusal(() => fillPolygon([[0, 2 ** 40]], size), 'limit', 'past the limit');
});
