const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { FILTERS, PILLOW_FILTERS, TORCH_FILTERS, expectWithin, forEachResize, noise } = require('./images.js');

const oracle = python('images');

/** A few units in the last place of a float32 near 255. */
const FLOAT_ROUNDING = 2e-4;
// PyTorch also evaluates its cubic in float32, which loses some more.
const toleranceOf = (filter) => (filter === 'bicubic' ? 6e-4 : FLOAT_ROUNDING);

/** Height, width and channels, then the new height and width. */
function sizes(random) {
  const side = () => (random.chance(0.15) ? random.int(1, 3) : random.int(1, 67));
  return [
    [1, 1, 3, 1, 1],
    [1, 1, 1, 5, 19],
    [37, 53, 3, 1, 1],
    [90, 160, 3, 30, 33],
    [161, 91, 4, 224, 127],
    [33, 47, 3, 33, 20],
    [33, 47, 3, 66, 47],
    [3, 1921, 1, 2, 641],
    [2, 333, 1, 3, 1001],
    [500, 5, 3, 40, 3],
    [501, 5, 3, 40, 3], // From here on, Pillow resizes vertically first.
    [501, 5, 2, 502, 3],
    ...Array.from({ length: 60 }, () => [side(), side(), random.int(1, 9), side(), side()]),
  ];
}

const compare = (filter, dtype, tolerance) =>
  forEachResize(oracle, sizes, filter, dtype, (image, options, expected) => {
    const resized = tl.resize(image.toTensor(), options);
    expect(resized.dtype).toBe(dtype);
    if (dtype === 'uint8') expected.data = expected.data.map((value) => Math.min(Math.max(value, 0), 255));
    expectWithin(resized, expected, tolerance, image.shape);
  });

describe('resize', () => {
  test.each(PILLOW_FILTERS)("%s gives Pillow's bytes", (filter) => compare(filter, 'uint8', 0));

  test.each(FILTERS)('%s agrees on float32', (filter) => compare(filter, 'float32', toleranceOf(filter)));

  test.each(TORCH_FILTERS)("%s on uint8 is PyTorch's float, rounded and saturated", (filter) =>
    compare(filter, 'uint8', 0.5 + toleranceOf(filter)),
  );

  test.each(PILLOW_FILTERS)(
    "%s gives Pillow's bytes where black and white make it overshoot",
    async (filter) => {
      const image = noise(new Random(filter), [40, 40, 3]);
      image.data = image.data.map((value) => (value < 128 ? 0 : 255));
      for (const [width, height] of [
        [97, 83],
        [31, 29],
      ]) {
        const expected = await oracle.resize(image, width, height, filter);
        expectWithin(tl.resize(image.toTensor(), { width, height, filter }), expected, 0);
      }
    },
  );

  test.each(['bilinear', 'bicubic'])("%s with alignCorners is PyTorch's", async (filter) => {
    const random = new Random(`${filter} corners`);
    const cases = sizes(random).map(([h, w, c, height, width]) => [
      noise(random, [h, w, c], 'float32'),
      width,
      height,
      filter,
      true,
    ]);
    const results = await oracle.each('resize', cases);
    cases.forEach(([image, width, height], i) => {
      const resized = tl.resize(image.toTensor(), { width, height, filter, alignCorners: true });
      expectWithin(resized, results[i], toleranceOf(filter), [image.shape, width, height]);
    });
  });

  test.each(['bilinear', 'bicubic'])("Pillow's %s on floats is PyTorch's with antialias", async (mode) => {
    const random = new Random(`${mode} antialias`);
    const side = () => random.int(2, 67);
    const cases = Array.from({ length: 40 }, () => [
      noise(random, [side(), side(), 3], 'float32'),
      side(),
      side(),
      mode,
    ]);
    const results = await oracle.each('antialiased', cases);
    cases.forEach(([image, width, height], i) => {
      const resized = tl.resize(image.toTensor(), { width, height, filter: `pillow-${mode}` });
      // PyTorch's positions are float32, so off by up to 4e-6 of a pixel, across which noise changes by up to 255.
      expectWithin(resized, results[i], 3e-3, [image.shape, width, height]);
    });
  });

  test.each([
    ['uint8', 'opencv-bilinear'],
    ['float16', 'bicubic'],
    ['int32', 'opencv-nearest'],
  ])('%s with %s writes to any view as out, even of the source', (dtype, filter) => {
    const image = noise(new Random(dtype), [40, 50, 3]).toTensor().astype(dtype);
    const options = { width: 25, height: 20, filter };
    const expected = NdArray.of(tl.resize(image, options));
    const outs = [
      tl.zeros([20, 25, 3], { dtype }),
      tl.zeros([3, 25, 20], { dtype }).T,
      image.index('::-2', '::2'),
    ];
    for (const out of outs) {
      expect(tl.resize(image, { ...options, out })).toBe(out);
      expect(NdArray.of(out)).toEqual(expected);
    }
  });

  test('a mean that lies halfway rounds to even', () => {
    const bytes = (rows) => tl.tensor(rows, { dtype: 'uint8' });
    expect(tl.resize(bytes([[0, 1, 1, 2, 2, 3, 254, 255]]), { width: 4, height: 1 }).toArray()).toEqual([
      [0, 2, 2, 254],
    ]);
    // Windows of six, whose weight no float holds.
    const row = (step) => Array.from({ length: 3 * 255 }, (_, x) => Math.floor(x / 3) + step);
    const means = tl.resize(bytes([row(0), row(1)]), { width: 255, height: 1, filter: 'area' });
    expect(means.toArray()).toEqual([Array.from({ length: 255 }, (_, low) => low + (low % 2))]);
  });

  test.each(['uint8', 'float32'])('every layout and view of %s gives the same values', (dtype) => {
    const random = new Random(dtype);
    for (const filter of FILTERS) {
      for (const channels of [1, 2, 3, 4, 5, 8, 17]) {
        tl.scope(() => {
          const options = { width: random.int(1, 40), height: random.int(1, 40), filter };
          const nhwc = noise(random, [2, random.int(1, 40), random.int(1, 40), channels], dtype).toTensor();
          const items = nhwc.unstack().map((item) => tl.resize(item, options));
          const expected = NdArray.of(tl.stack(items));
          const check = (result, wanted = expected) => expectWithin(result, wanted, 0, [filter, nhwc.shape]);
          const storedAs = (order) =>
            nhwc
              .transpose(order)
              .clone()
              .transpose(order.map((_, axis) => order.indexOf(axis)));
          const views = [
            nhwc,
            storedAs([0, 3, 1, 2]),
            storedAs([0, 2, 1, 3]),
            storedAs([3, 2, 0, 1]),
            nhwc.flip().clone().flip(),
            nhwc.repeat(2, 2).index(':', ':', '::2'),
          ];
          for (const view of views) {
            check(tl.resize(view, { ...options, layout: 'NHWC' }));
            const nchw = view.transpose([0, 3, 1, 2]);
            check(tl.resize(nchw, { ...options, layout: 'NCHW' }).transpose([0, 2, 3, 1]));
            check(
              tl.resize(nchw.index(1), { ...options, layout: 'CHW' }).transpose([1, 2, 0]),
              NdArray.of(items[1]),
            );
          }
        });
      }
    }
  });

  test('the nearest filters keep every value of every dtype', () => {
    const cases = {
      bool: [true, false],
      int8: [-128, 127],
      int32: [2 ** 31 - 1, -(2 ** 24) - 1],
      int64: [2n ** 62n + 1n, -1n],
      float32: [-0, NaN],
      float16: [65504, -Infinity],
      float64: [Math.PI, 1e-300],
    };
    for (const [dtype, [a, b]] of Object.entries(cases)) {
      const planes = tl.tensor([[[a, b]], [[b, a]]], { dtype });
      const resized = tl.resize(planes, { width: 4, height: 1, filter: 'nearest', layout: 'CHW' });
      expect([resized.dtype, resized.toArray()]).toEqual([dtype, [[[a, a, b, b]], [[b, b, a, a]]]]);
    }
  });

  test.each(['float16', 'bfloat16'])('%s is resized in float32, and rounded once', (dtype) => {
    const image = noise(new Random(dtype), [9, 11, 3], 'float32').toTensor().astype(dtype);
    const options = { width: 21, height: 5, filter: 'bicubic' };
    const expected = tl.resize(image.astype('float32'), options).astype(dtype);
    expect(NdArray.of(tl.resize(image, options))).toEqual(NdArray.of(expected));
  });

  test('a NaN or an infinity spreads only as far as the filter reaches', () => {
    const row = tl.tensor([[1, 3, NaN, 5, 7, 9, -Infinity]]);
    // The windows hold 2, 3, 3 and 2 samples.
    expect(tl.resize(row, { width: 4, height: 1, filter: 'area' }).toArray()).toEqual([
      [2, NaN, 7, -Infinity],
    ]);
    expect(tl.resize(row.T, { width: 1, height: 4, filter: 'area' }).T.toArray()).toEqual([
      [2, NaN, 7, -Infinity],
    ]);
  });

  test('no items or no channels give an empty result', () => {
    expect(tl.resize(tl.zeros([0, 3, 4, 4]), { width: 2, height: 5, layout: 'NCHW' }).shape).toEqual([
      0, 3, 5, 2,
    ]);
    expect(tl.resize(tl.zeros([4, 4, 0]), { width: 2, height: 5 }).shape).toEqual([5, 2, 0]);
  });

  test("bilinear has PyTorch's half-pixel centres", () => {
    const image = tl.arange(1, 10, 1, { dtype: 'float32' }).reshape([3, 3, 1]);
    expect([...tl.resize(image, { width: 6, height: 6 }).index(0).toTypedArray()]).toEqual([
      1, 1.25, 1.75, 2.25, 2.75, 3,
    ]);
  });

  test("Pillow's bilinear antialiases, and PyTorch's does not", () => {
    const edge = tl.tensor([[0, 0, 0, 0, 255, 255, 255, 255]], { dtype: 'uint8' });
    expect(tl.resize(edge, { width: 2, height: 1, filter: 'pillow-bilinear' }).toArray()).toEqual([
      [36, 219],
    ]);
    expect(tl.resize(edge, { width: 2, height: 1, filter: 'bilinear' }).toArray()).toEqual([[0, 255]]);
  });

  test('shrinking takes in the whole image, and does not crop', () => {
    const halves = tl.tensor([0, 0, 255, 255], { dtype: 'uint8' }).broadcastTo([4, 4]);
    expect(tl.resize(halves, { width: 2, height: 2, filter: 'pillow-bilinear' }).toArray()).toEqual([
      [36, 219],
      [36, 219],
    ]);
  });

  test('a mask is made from coefficients and prototypes with no loop', async () => {
    const random = new Random('masks');
    const [coefficients, prototypes] = [
      [1, 32],
      [32, 25600],
    ].map((shape) => new NdArray('float32', shape, random.floats(shape[0] * shape[1])));
    const expected = await oracle.mask_probabilities(coefficients, prototypes, 333, 251);
    const small = coefficients.toTensor().matmul(prototypes.toTensor()).sigmoid().reshape([160, 160]);
    const probabilities = tl.resize(small, { width: 333, height: 251 });
    expectWithin(probabilities, expected, 2e-6);
    const mask = probabilities.gt(0.5).toTypedArray();
    expect(
      expected.data.filter((p, i) => Math.abs(p - 0.5) > 2e-6 && p > 0.5 !== (mask[i] === 1)),
    ).toHaveLength(0);
  });
});

describe('resizeArgmax', () => {
  test("agrees with PyTorch's interpolate and argmax, in every layout", async () => {
    const random = new Random('argmax');
    const cases = Array.from({ length: 30 }, (_, i) => [
      noise(
        random,
        [random.int(1, 20), random.int(1, 20), random.int(2, 21)],
        i % 5 === 0 ? 'uint8' : 'float32',
      ),
      random.int(1, 70),
      random.int(1, 70),
      i % 3 === 0,
    ]);
    const results = await oracle.each('resized_scores', cases);
    cases.forEach(([scores, width, height, alignCorners], i) => {
      const options = { width, height, alignCorners };
      const [best, lead] = results[i];
      const hwc = scores.toTensor();
      const labels = tl.resizeArgmax(hwc, options);
      expect([labels.dtype, labels.shape]).toEqual(['int32', [height, width]]);
      const wrong = labels
        .toTypedArray()
        .filter((label, at) => label !== best.data[at] && lead.data[at] > FLOAT_ROUNDING);
      expect(wrong).toHaveLength(0);

      const chw = hwc.transpose([2, 0, 1]).clone();
      expectWithin(tl.resizeArgmax(chw, { ...options, layout: 'CHW' }), NdArray.of(labels), 0);
      const twice = NdArray.of(tl.stack([labels, labels]));
      expectWithin(tl.resizeArgmax(tl.stack([chw, chw]), { ...options, layout: 'NCHW' }), twice, 0);
      expectWithin(tl.resizeArgmax(tl.stack([hwc, hwc]), { ...options, layout: 'NHWC' }), twice, 0);
    });
  });

  test('ties go to the first, and a NaN wins, as in argmax', () => {
    const scores = tl.tensor([
      [
        [1, 5, 5],
        [2, NaN, NaN],
        [-Infinity, -Infinity, -Infinity],
        [NaN, 9, 0],
      ],
    ]);
    expect(tl.resizeArgmax(scores, { width: 4, height: 1 }).toArray()).toEqual([[1, 1, 0, 0]]);
  });

  test('an enlargement picks as argmax does, among near ties, infinities and NaNs', () => {
    const random = new Random('contenders');
    const rare = [NaN, Infinity, -Infinity, 3e38, -3e38, 1e-44, 0];
    for (let round = 0; round < 200; round++) {
      const shape = [random.int(1, 3), random.int(1, 6), random.int(1, 6), random.int(1, 9)];
      const base = random.pick([0, 1, -1000, 1e-38]);
      const draw = random.pick([
        () => base * (1 + random.int(0, 2) * 2 ** -23),
        () => (random.chance(0.1) ? random.pick(rare) : random.float(-9, 9)),
        (_, i) => random.float() + (i % shape[3] === round % shape[3] ? 5 : 0),
      ]);
      const options = { width: random.int(1, 70), height: random.int(12, 50), layout: 'NHWC' };
      tl.scope(() => {
        const scores = tl.tensor(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw), {
          shape,
        });
        expectWithin(tl.resizeArgmax(scores, options), NdArray.of(tl.resize(scores, options).argmax(3)), 0);
      });
    }
  });

  test('never holds the enlarged scores', () => {
    const scores = tl.zeros([400, 8, 8]);
    const before = tl.memory().heapBytes;
    // As float32 they would take 400 MB.
    tl.resizeArgmax(scores, { width: 500, height: 500, layout: 'CHW' }).dispose();
    expect(tl.memory().heapBytes - before).toBeLessThan(20e6);
  });
});
