const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { inNewProcess } = require('../support/new-process.js');
const { expectRefusal } = require('../support/refusal.js');

const oracle = python('detection');

const transformFor = (width, height, options) =>
  tl.preprocess(tl.zeros([1, 1], { dtype: 'uint8' }).broadcastTo([height, width]), {
    ...tl.presets.yolo,
    ...options,
  }).transform;

function wholeMask({ mask, x, y }, width, height) {
  const whole = tl.zeros([height, width], { dtype: 'bool' });
  whole.region([y, x], [y + mask.shape[0], x + mask.shape[1]]).assign(mask);
  return whole;
}

test.each([
  ['landscape', 301, 200, {}],
  ['portrait, padded to a multiple', 90, 257, { multipleOf: 32 }],
  ['stretched', 150, 100, { width: 96, fit: 'stretch' }],
  ['smaller than the prototypes', 21, 13, {}],
])('the masks of a picture that is %s are those of PyTorch', async (name, width, height, more) => {
  const random = new Random(name);
  const options = { width: 160, height: 160, ...more };
  const { tensor: input, transform } = tl.preprocess(tl.zeros([height, width]), {
    ...tl.presets.yolo,
    ...options,
  });
  const prototypes = tl.randn([8, input.shape[2] / 4, input.shape[3] / 4], { seed: 1 });
  const corner = (shift) => [
    random.float(-0.1, 0.5) * width + shift * width,
    random.float(-0.1, 0.5) * height + shift * height,
  ];
  const boxes = [
    [0, 0, width, height],
    [5, 5, 4, 9],
    [-9, -9, -1, 5],
    [NaN, 0, 9, 9],
    ...[1, 2, 3, 4].map(() => [...corner(0), ...corner(0.6)]),
  ];
  const coefficients = tl.randn([boxes.length, 8], { seed: 2 });
  for (const retinaMasks of more.fit ? [false] : [false, true]) {
    const masks = tl.instanceMasks(coefficients, prototypes.expandDims(0), boxes, { transform, retinaMasks });
    const picture = retinaMasks ? null : transform.picture;
    const logits = (
      await oracle.mask_logits(coefficients, prototypes, boxes, width, height, picture)
    ).toTensor();
    const differs = tl.stack(masks.map((each) => wholeMask(each, width, height))).ne(logits.gt(0));
    // Rounding may take a logit of zero either way.
    expect(differs.and(logits.abs().gt(1e-4)).any().item()).toBe(false);
    expect(masks.map(({ mask }) => mask.size > 0)).toEqual([
      true,
      false,
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
  }
});

/** One prototype that is positive just where the input shows this box of the picture. */
function prototypeOf(box, transform) {
  const [left, top, right, bottom] = transform.toTarget(box).toArray();
  const x = tl.arange(160).astype('float32').add(0.5).mul(4);
  const y = x.expandDims(1);
  return x
    .sub(left)
    .minimum(x.neg().add(right))
    .minimum(y.sub(top).minimum(y.neg().add(bottom)))
    .expandDims(0);
}

test.each([
  {},
  { rotate: 90 },
  { rotate: 180, align: 'topLeft' },
  { rotate: 270, fit: 'stretch' },
  { crop: { x: -100.5, y: 200.25, width: 2800, height: 1700 } },
])('a mask in rows 400 to 1599 of 3000 by 2000 pixels stays there, with %j', (options) => {
  const transform = transformFor(3000, 2000, options);
  const prototypes = prototypeOf([700, 400, 2500, 1600], transform);
  const [{ mask, x, y }] = tl.instanceMasks(tl.ones([1, 1]), prototypes, [[650, 300, 2600, 1700]], {
    transform,
  });
  const { boxes } = tl.connectedComponents(mask);
  expect(boxes.add(tl.tensor([x, y, x, y])).toArray()).toEqual([[700, 400, 2500, 1600]]);
});

test('100 masks of 8 megapixels each pass through a heap of 128 MiB', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 2 ** 27 });
    const photo = { data: new Uint8Array(4000 * 3000), width: 4000, height: 3000, format: 'gray' };
    const { transform } = tl.preprocess(photo, tl.presets.yolo);
    const boxes = Array.from({ length: 100 }, (_, i) => [i, i, 3200 + i, 2500 + i]);
    const masks = tl.instanceMasks(tl.ones([100, 32]), tl.ones([32, 160, 160]), boxes, { transform });
    return [masks.length, masks[99].x, masks[0].mask.shape, masks[0].mask.all().item()];
  });
  expect(result).toEqual([100, 99, [2500, 3200], true]);
});

test('no detections give no masks, and disposing the list frees them all', () => {
  const options = { transform: transformFor(64, 48) };
  const prototypes = tl.zeros([32, 160, 160]);
  expect(tl.instanceMasks(tl.zeros([0, 32]), prototypes, [], options)).toHaveLength(0);
  const masks = tl.instanceMasks(tl.zeros([1, 32]), prototypes, [[0, 0, 64, 48]], options);
  masks.dispose();
  expect(masks[0].mask.isDisposed).toBe(true);
});

test('bad input is refused with its cause', () => {
  const transform = transformFor(64, 48);
  const masking = (shapes, options) => () =>
    tl.instanceMasks(...shapes.map((shape) => tl.zeros(shape)), options);
  const good = [
    [2, 8],
    [8, 16, 16],
    [2, 4],
  ];
  for (const wrong of [
    good.with(0, [2, 7]),
    good.with(0, [3, 8]),
    good.with(1, [2, 8, 16, 16]),
    good.with(2, [2, 5]),
  ])
    expectRefusal(masking(wrong, { transform }), 'shape', 'expected shapes [n, k]');
  expectRefusal(masking(good, {}), 'invalid-argument', 'transform must be that of preprocess()');
  for (const options of [{ align: 'topLeft' }, { fit: 'stretch' }, { fit: 'cover' }]) {
    const misplaced = { transform: transformFor(64, 32, options), retinaMasks: true };
    const masks = () => tl.instanceMasks(tl.ones([1, 1]), tl.ones([1, 160, 160]), [[0, 0, 9, 9]], misplaced);
    expectRefusal(masks, 'invalid-argument', 'a centred letterbox');
  }
  const warped = tl.preprocess(tl.zeros([4, 4]), { warp: tl.eye(3), width: 4, height: 4 }).transform;
  expectRefusal(masking(good, { transform: warped }), 'unsupported', 'warp');
});
