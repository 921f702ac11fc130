const { arange, cropOrPad, memory, ones, preprocess, rot90, scope, tensor, zeros } = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const numpy = python('numpy');
const LAYOUTS = [undefined, 'HWC', 'CHW', 'NHWC', 'NCHW'];
const DTYPES = ['bool', 'uint8', 'float16', 'float32', 'int64'];

/** A reversed view, with its axis of rows. Without a layout it has rank 2. */
function randomImage(random, layout = 'HW') {
  const shape = [...layout].map((axis) => ('HW'.includes(axis) ? random.int(0, 9) : random.int(1, 3)));
  const values = tensor(random.bytes(shape.reduce((a, b) => a * b)), { shape });
  return [values.astype(random.pick(DTYPES)).flip(-1), layout.indexOf('H')];
}

test.each(LAYOUTS)("rot90 is NumPy's in layout %s", async (layout) => {
  const random = new Random(`rot90 ${layout}`);
  for (let turns = -5; turns <= 5; turns++) {
    const [image, rows] = randomImage(random, layout);
    expect(NdArray.of(rot90(image, turns, { layout }))).toEqual(
      await numpy.rot90(image, turns, [rows, rows + 1]),
    );
  }
});

test('rot90 is a view, and one turn moves (x, y) to (y, width - 1 - x)', () => {
  const image = arange(150).reshape([15, 10, 1]);
  const turned = rot90(image);
  image.set([4, 2, 0], -1);
  expect([turned.shape, turned.get([7, 4, 0])]).toEqual([[10, 15, 1], -1]);
});

test.each(LAYOUTS)("cropOrPad is a slice and NumPy's pad in layout %s", async (layout) => {
  const random = new Random(`cropOrPad ${layout}`);
  for (let round = 0; round < 30; round++) {
    const [image, rows] = randomImage(random, layout);
    const [height, width, fill] = [random.int(0, 12), random.int(0, 12), random.int(0, 1)];
    const growth = image.shape.map((extent, axis) => ([height, width][axis - rows] ?? extent) - extent);
    const halves = (n) => [Math.floor(Math.max(n, 0) / 2), Math.ceil(Math.max(n, 0) / 2)];
    const cuts = growth.map((n, axis) => ({ start: halves(-n)[0], stop: image.shape[axis] - halves(-n)[1] }));
    const expected = await python('reframe').pad(image.index(...cuts), growth.map(halves), fill);
    expect(NdArray.of(cropOrPad(image, { width, height, fill, layout }))).toEqual(expected);
  }
});

test('cropOrPad puts the odd pixel at the right and the bottom', () => {
  const padded = cropOrPad(ones([15, 10, 3], { dtype: 'uint8' }), { width: 15, height: 20 });
  const inside = padded.nonzero();
  expect([padded.shape, inside.min(0).toArray(), inside.max(0).toArray()]).toEqual([
    [20, 15, 3],
    [2, 2, 0],
    [16, 11, 2],
  ]);
});

test('cropOrPad takes a fill for each channel, and always copies', () => {
  const size = { width: 2, height: 2, fill: [7, 8] };
  const pixel = tensor([[[1, 2]]]);
  expect([...cropOrPad(pixel, size).data]).toEqual([1, 2, 7, 8, 7, 8, 7, 8]);
  const planes = pixel.reshape([1, 2, 1, 1]);
  expect([...cropOrPad(planes, { ...size, layout: 'NCHW' }).data]).toEqual([1, 7, 7, 7, 2, 8, 8, 8]);
  cropOrPad(pixel, { width: 1, height: 1 }).assign(0);
  expect(pixel.toArray()).toEqual([[[1, 2]]]);
});

test("preprocess maps points back as TFLite Support's crop, pad and turn do", () => {
  const back = (shape, options, points) =>
    preprocess(zeros(shape), options).transform.toSource(tensor(points)).toArray().flat();
  const centred = (shortSide) => ({ shortSide, width: 300, height: 300 });
  expect(
    back([500, 600], centred(500), [
      [100, 50],
      [-10, -10],
    ]),
  ).toEqual([250, 150, 140, 90]);
  expect(
    back([200, 100], centred(100), [
      [100, 50],
      [50, 10],
    ]),
  ).toEqual([0, 0, -50, -40]);
  const halvedCutAndTurned = { crop: { x: 100, y: 100, width: 400, height: 200 }, rotate: 270, width: 100 };
  expect(back([400, 600], halvedCutAndTurned, [0, 50, 100, 150])).toEqual([200, 100, 400, 300]);
});

test('bad input is refused with its cause, and leaks nothing', () => {
  const before = memory().usedBytes;
  scope(() => {
    const image = zeros([8, 8, 3], { dtype: 'uint8' });
    const reframe = (options) => () => cropOrPad(image, { width: 9, height: 9, ...options });
    expectRefusal(reframe({ layout: 'NCHW' }), 'shape', /^cropOrPad: .*NCHW.*\[8, 8, 3\]/);
    expectRefusal(reframe({ width: -1 }), 'invalid-argument', 'got -1');
    expectRefusal(reframe({ height: undefined }), 'invalid-argument', 'height must be an integer');
    expectRefusal(reframe({ fill: [1, 2] }), 'shape', 'fill has 2 values, but the image has 3 channels');
    expectRefusal(reframe({ fill: 256 }), 'dtype', '256');
    expectRefusal(reframe({ width: 2 ** 20, height: 2 ** 20 }), 'limit', /^cropOrPad/);
    expectRefusal(() => rot90(image, 0.5), 'invalid-argument', 'turns must be an integer');
    expectRefusal(() => rot90(image.expandDims(0)), 'shape', /^rot90: .*layout/);
    expectRefusal(() => rot90(image, 1, { axes: [0, 1] }), 'invalid-argument', "'axes'");
  });
  expect(memory().usedBytes).toBe(before);
});
