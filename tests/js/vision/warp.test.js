const tl = require('tensorlane');
const { NdArray, opencvPython, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const { expectWithin, inAnyLayout, inAnyView, noise, withStrides } = require('./images.js');

const { fromPixels, gridSample, preprocess, rotationMatrix, tensor, warp, zeros } = tl;
const oracle = opencvPython('warps');
const torch = python('grid_sample');

const FILTERS = ['nearest', 'bilinear', 'bicubic'];
const BORDERS = ['constant', 'edge', 'reflect'];
const IDENTITY = [
  [1, 0, 0],
  [0, 1, 0],
];

// Some pass the span of 128 and the tile of 64 rows.
const side = (random, least = 1) => Math.max(least, random.pick([1, 2, 3, 9, 33, 70, 131, 200]));

/** Takes about the middle of the source to about the middle of the result, at any angle and a scale near theirs. */
function randomMatrix(random, [height, width], size) {
  const scale = ((size.width + size.height) / (width + height)) * random.pick([0.4, 1, 3]);
  const angle = random.float(0, 7);
  const [a, b] = [Math.cos(angle) * scale, Math.sin(angle) * scale];
  const row = (x, y, middle) => [x, y, middle * random.float(0.3, 0.7) - (x * width + y * height) / 2];
  const rows = [
    row(a, b * random.float(0.8, 1.2), size.width),
    row(-b, a * random.float(0.8, 1.2), size.height),
  ];
  if (random.chance()) return rows;
  const tilt = () => random.float(-0.1, 0.1) / Math.max(width + height, (size.width + size.height) / scale);
  return [...rows, [tilt(), tilt(), 1]];
}

function randomCase(random, dtype, filter, least = 1) {
  const image = noise(
    random,
    [side(random, least), side(random, least), random.pick([1, 2, 3, 3, 4, 4, 7])],
    dtype,
  );
  const options = { width: side(random), height: side(random), filter, border: random.pick(BORDERS) };
  const level = () => random.int(0, 255);
  if (random.chance(0.7))
    options.fill = random.chance() ? level() : Array.from({ length: image.shape[2] }, level);
  return { image, options, matrix: randomMatrix(random, image.shape, options) };
}

const warpAnyhow = (random, { image, matrix, options }) =>
  inAnyLayout(random, image, (t, layout) => warp(t, matrix, { ...options, layout }));

const clampedToBytes = ({ shape, data }) => ({ shape, data: data.map((v) => Math.min(Math.max(v, 0), 255)) });

describe.each([
  ['uint8', 0.5002],
  ['float32', 2e-4],
])('warp of %s', (dtype, tolerance) => {
  test.each(['nearest', 'bilinear'])("%s is SciPy's map_coordinates", async (filter) => {
    const random = new Random(`warp ${dtype} ${filter}`);
    for (let round = 0; round < 60; round++) {
      const { image, matrix, options } = randomCase(random, dtype, filter);
      const result = warpAnyhow(random, { image, matrix, options });
      expect(result.dtype).toBe(dtype);
      const expected = await oracle.by_scipy(image, matrix, options);
      expectWithin(result, expected, filter === 'nearest' ? 0 : tolerance, [image.shape, matrix, options]);
    }
  });

  test("bicubic is PyTorch's grid_sample", async () => {
    const random = new Random(`bicubic ${dtype}`);
    for (let round = 0; round < 40; round++) {
      const { image, matrix, options } = randomCase(random, dtype, 'bicubic', 2);
      const positions = await oracle.source_positions(matrix, options.width, options.height);
      const exact = await torch.warp(image, positions, options);
      const result = warpAnyhow(random, { image, matrix, options });
      expectWithin(result, dtype === 'uint8' ? clampedToBytes(exact) : exact, tolerance, [
        image.shape,
        options,
      ]);
    }
  });
});

test.each(FILTERS)("%s gives OpenCV's bytes where OpenCV need not round a position", async (filter) => {
  const random = new Random(`opencv ${filter}`);
  const image = noise(random, [40, 50, 3]);
  // Every position in the source is a multiple of 1/32, and none is a half.
  const affine = [
    [0, -2, 70.25],
    [4, 0, -10.5],
  ];
  for (const matrix of [affine, [...affine.map((row) => row.map((v) => 2 * v)), [0, 0, 2]]]) {
    for (const border of BORDERS) {
      const options = { width: 90, height: 220, filter, border, fill: [10, 200, 30] };
      const expected = await oracle.by_opencv(image, matrix, options);
      expectWithin(warp(image.toTensor(), matrix, options), expected, filter === 'nearest' ? 0 : 1, options);
    }
  }
});

test.each([
  ['int8', 0.5002],
  ['int16', 0.5002],
  ['uint16', 0.5002],
  ['int32', 0.5000001],
  ['int64', 0.5000001],
  ['float16', 0.04],
  ['bfloat16', 0.26],
  ['float64', 1e-10],
])('warp keeps %s', async (dtype, tolerance) => {
  const random = new Random(dtype);
  for (let round = 0; round < 6; round++) {
    const { image, matrix, options } = randomCase(random, 'uint8', random.pick(['nearest', 'bilinear']));
    const values = image.toTensor().shiftRight(1).astype(dtype);
    options.fill = 100;
    const result = warpAnyhow(random, { image: NdArray.of(values), matrix, options });
    expect(result.dtype).toBe(dtype);
    expectWithin(result, await oracle.by_scipy(values.astype('uint8'), matrix, options), tolerance, options);
  }
});

test('nearest keeps every value of a mask and of 64-bit labels', () => {
  const shift = [
    [1, 0, 1],
    [0, 1, 0],
  ];
  const options = { width: 3, height: 1, filter: 'nearest' };
  const labels = [2n ** 63n - 1n, 0x7ff0000000000001n];
  expect(warp(tensor([labels]), shift, { ...options, fill: -1n }).toArray()).toEqual([[-1n, ...labels]]);
  expect(warp(tensor([[false, true]]), shift, { ...options, fill: true }).toArray()).toEqual([
    [true, false, true],
  ]);
});

test.each(FILTERS)('with %s, quarter turns move values as they are, NaN and Infinity too', (filter) => {
  const image = tensor(new Random('turns').floats(25), { shape: [5, 5] });
  image.set([1, 3], NaN);
  image.set([4, 0], Infinity);
  for (const turns of [0, 1, 2, 3]) {
    const matrix = rotationMatrix({ x: 2, y: 2, degrees: 90 * turns });
    const turned = warp(image, matrix, { width: 5, height: 5, filter, fill: NaN });
    expect(turned.toArray()).toEqual(tl.rot90(image, turns).toArray());
  }
});

test.each(BORDERS)("a horizon across the result gives SciPy's values, with border %s", async (border) => {
  const image = noise(new Random('horizon'), [30, 40, 3]);
  // The inverse divides by 1 - x / 20.3 + y / 90.
  const matrix = [
    [1, 0, 0],
    [0, 1, 0],
    [1 / 20.3, -1 / 90, 1],
  ];
  const options = { width: 60, height: 50, border, fill: 7 };
  expectWithin(
    warp(image.toTensor(), matrix, options),
    await oracle.by_scipy(image, matrix, options),
    0.5002,
  );
});

test('an image without items or channels gives an empty result', () => {
  const size = { width: 4, height: 3 };
  expect(warp(zeros([0, 5, 5, 3]), IDENTITY, { ...size, layout: 'NHWC' }).shape).toEqual([0, 3, 4, 3]);
  expect(warp(zeros([5, 5, 0]), IDENTITY, size).shape).toEqual([3, 4, 0]);
  expect(gridSample(zeros([1, 2, 5, 5]), zeros([1, 0, 4, 2])).shape).toEqual([1, 2, 0, 4]);
});

describe('gridSample', () => {
  const cases = FILTERS.flatMap((filter) => BORDERS.map((border) => [filter, border]));

  test.each(cases)("%s with border %s is PyTorch's", async (filter, border) => {
    const random = new Random(`grid ${filter} ${border}`);
    for (let round = 0; round < 16; round++) {
      const dtype = round % 4 === 3 ? 'float64' : 'float32';
      const [items, rows, columns] = [random.int(1, 2), random.int(1, 9), side(random)];
      const shape = [items, random.int(1, 6), random.int(1, 20), random.int(1, 20)];
      const image = NdArray.of(noise(random, shape, 'float32').toTensor().astype(dtype));
      const reach = random.pick([0.8, 1.2, 4]);
      const spread = tensor(random.floats(items * rows * columns * 2, -reach, reach), {
        shape: [items, rows, columns, 2],
      });
      // Eighths fall on edges, and halfway between pixels.
      const grid = NdArray.of((round % 2 ? spread : spread.mul(8).round().div(8)).astype(dtype));
      const options = { filter, border, alignCorners: random.chance() };
      const result = gridSample(inAnyView(random, image), inAnyView(random, grid), options);
      expect(result.dtype).toBe(dtype);
      // In float32 a position of 50 is rounded by 2e-6, differently if PyTorch fuses, and values step by 255.
      const tolerance = filter === 'nearest' ? 0 : dtype === 'float32' ? 3e-3 : 1e-10;
      expectWithin(result, await torch.sample(image, grid, options), tolerance, [shape, options]);
    }
  });

  test('a point that is not finite lies outside', () => {
    const image = tensor([1, 2, 3, 4], { shape: [1, 1, 2, 2] });
    const grid = tensor([NaN, 0, 0, Infinity, -1e30, 1e30, 0, 0], { shape: [1, 1, 4, 2] });
    expect(gridSample(image, grid).toArray()).toEqual([[[[0, 0, 0, 2.5]]]]);
    expect(gridSample(image, grid, { border: 'edge' }).toArray()).toEqual([[[[2, 3.5, 3, 2.5]]]]);
  });
});

describe('preprocess with a warp', () => {
  /** Every kind of source, with padded rows. */
  function randomSource(random, width, height) {
    const plane = (columns, rows, layout) =>
      withStrides(random, random.bytes(columns * rows * (layout.pixelBytes ?? 1)), columns, {
        ...layout,
        padding: random.pick([0, 5]),
      });
    const kind = random.pick(['rgba', 'bgra', 'rgb', 'gray', 'yuv', 'yuv', 'uint8', 'float32']);
    if (kind === 'uint8' || kind === 'float32') {
      const shape = [height, width, random.pick([1, 3, 4])];
      return inAnyView(random, NdArray.of(noise(random, shape).toTensor().astype(kind)));
    }
    if (kind !== 'yuv') {
      const { data, rowStride } = plane(width, height, { pixelBytes: kind === 'gray' ? 1 : kind.length });
      return { data, rowStride, width, height, format: kind };
    }
    const pixelStride = random.int(1, 2);
    const chroma = () => plane((width + 1) >> 1, (height + 1) >> 1, { pixelStride });
    return { y: plane(width, height, {}), u: chroma(), v: chroma(), width, height, matrix: 'bt709' };
  }

  test("is SciPy's warp of the RGB picture, normalised, for every source", async () => {
    const random = new Random('fused warp');
    for (let round = 0; round < 150; round++) {
      const [width, height] = [random.pick([side(random), 700]), side(random)];
      const source = randomSource(random, width, height);
      const channels = random.pick(['rgb', 'bgr', 'gray']);
      const perChannel = (low, high) =>
        Array.from({ length: channels === 'gray' ? 1 : 3 }, () => random.float(low, high));
      const options = {
        width: side(random),
        height: side(random),
        filter: random.pick(['nearest', 'bilinear']),
        border: random.pick(BORDERS),
        fill: perChannel(0, 255),
        channels,
        ...{ scale: 1 / 255, mean: perChannel(0.3, 0.6), std: perChannel(0.2, 0.5) },
      };
      const matrix = randomMatrix(random, [height, width], options);
      const layout = random.pick(['NCHW', 'NHWC']);
      // Other pixels go first, so that a row which is not copied in cannot be right by luck.
      fromPixels(randomSource(random, width, height));
      const input = preprocess(source, { ...options, warp: matrix, layout }).tensor;
      const expected = await oracle.model_input(fromPixels(source), matrix, options);
      expectWithin(layout === 'NCHW' ? input : input.transpose([0, 3, 1, 2]), expected, 3e-6, options);
    }
  });

  test.each(FILTERS)('%s has the bits of warp, and casts and quantizes them into any view', (filter) => {
    const random = new Random(`fused ${filter}`);
    for (let round = 0; round < 20; round++) {
      const source = randomSource(random, 300, 90);
      const size = {
        width: side(random),
        height: side(random),
        filter,
        border: random.pick(BORDERS),
        fill: 9,
      };
      const matrix = randomMatrix(random, [90, 300], size);
      const options = { ...size, warp: matrix, layout: 'NHWC' };
      const floats = preprocess(source, options).tensor;
      const pixels = fromPixels(source);
      expect(floats.index(0).equals(warp(pixels.astype('float32'), matrix, size))).toBe(true);
      expectSameBits(
        preprocess(source, { ...options, dtype: 'uint8' }).tensor.index(0),
        warp(pixels, matrix, size),
      );
      const quantization = { scale: 1.3, zeroPoint: -100 };
      const levels = preprocess(source, { ...options, dtype: 'int8', quantization }).tensor;
      expect(levels.toTypedArray()).toEqual(
        floats.quantize({ dtype: 'int8', ...quantization }).toTypedArray(),
      );
      const out = inAnyView(random, NdArray.of(zeros(floats.shape, { dtype: 'float16' })));
      expectSameBits(preprocess(source, { ...options, out }).tensor, floats.astype('float16'));
    }
  });

  test('its transform maps continuous points and boxes, both ways', async () => {
    const matrix = [
      [0.8, -0.6, 40],
      [0.6, 0.8, -5],
      [0.001, 0.002, 1],
    ];
    const { transform } = preprocess(zeros([50, 60]), {
      warp: tensor(matrix, { dtype: 'float64' }),
      width: 7,
      height: 9,
    });
    expect(transform).toMatchObject({ warp: matrix, rotate: 0, crop: { width: 60 }, picture: { height: 9 } });
    const corners = tensor([10, 20, 30, 20, 30, 45, 10, 45], { shape: [4, 2], dtype: 'float64' });
    const expected = (await oracle.transform_points(corners.sub(0.5), matrix)).toTensor().add(0.5);
    expectWithin(transform.toTarget(corners), NdArray.of(expected), 1e-12);
    expectWithin(transform.toSource(expected.toArray()), NdArray.of(corners), 1e-12);
    const bounds = tl.concat([expected.min(0), expected.max(0)]);
    expectWithin(transform.toTarget(tensor([10, 20, 30, 45])), NdArray.of(bounds), 1e-5);
    expect(transform.toSource(zeros([0, 4])).shape).toEqual([0, 4]);
  });

  test('a bright pixel lands where the transform says', () => {
    const picture = zeros([40, 60]);
    picture.set([11, 23], 255);
    const moved = rotationMatrix({ x: 23, y: 11, degrees: 33, scale: 4 });
    const centred = preprocess(picture, { warp: moved, width: 99, height: 99, channels: 'gray' });
    const at = centred.tensor.argmax().item();
    const [x, y] = centred.transform.toSource([(at % 99) + 0.5, Math.floor(at / 99) + 0.5]).toArray();
    expect([x, y]).toEqual([expect.closeTo(23.5, 9), expect.closeTo(11.5, 9)]);
  });
});

describe('refusals', () => {
  const image = zeros([4, 4, 3], { dtype: 'uint8' });
  const size = { width: 4, height: 4 };
  const matrixOf = (...entries) => tensor(entries, { shape: [entries.length / 3, 3] });

  test.each([
    [matrixOf(1, 2, 0, 2, 4, 0), 'invalid-argument', 'singular'],
    [matrixOf(0.1, 0.2, 5, 0.3, 0.6, 7), 'invalid-argument', 'singular'],
    [matrixOf(1, 2, 3, 4, 5, 6, 7, 8, 9).toArray(), 'invalid-argument', 'singular'],
    [matrixOf(1, 0, 0, 0, 1, 0, 0, 0, 0), 'invalid-argument', 'singular'],
    [matrixOf(1, 0, 0, 0, NaN, 0), 'invalid-argument', 'finite, but has NaN at [1, 1]'],
    [matrixOf(1, 0, Infinity, 0, 1, 0), 'invalid-argument', 'finite, but has Infinity at [0, 2]'],
    [[1, 0, 0, 0, 1, 0], 'shape', '[2, 3] or [3, 3], got [6]'],
    [[IDENTITY[0], [0, 1]], 'shape', 'arrays of one length'],
    [[IDENTITY[0], [0, '1', 0]], 'invalid-argument', 'made of numbers'],
  ])('of matrix %#', (matrix, code, message) => {
    expectRefusal(() => warp(image, matrix, size), code, message);
    expectRefusal(() => preprocess(image, { ...size, warp: matrix }), code, message);
  });

  const warped = { ...size, warp: IDENTITY };
  test.each([
    [() => warp(image, IDENTITY, { ...size, filter: 'area' }), 'invalid-argument', "'bicubic', got 'area'"],
    [() => warp(image, IDENTITY, { ...size, fill: [1, 2] }), 'shape', 'fill has 2 values'],
    [() => warp(image, IDENTITY, { ...size, fill: 256 }), 'dtype', '256 does not fit uint8'],
    [() => warp(image, IDENTITY, { width: 0, height: 4 }), 'invalid-argument', 'width must be at least 1'],
    [() => warp(image.gt(0), IDENTITY, size), 'dtype', "use 'nearest'"],
    [() => warp(zeros([0, 4]), IDENTITY, size), 'invalid-argument', "source's height"],
    [() => preprocess(image, { warp: IDENTITY, width: 4 }), 'invalid-argument', 'needs width and height'],
    [() => preprocess(image, { ...warped, fit: 'cover' }), 'invalid-argument', 'leave out fit'],
    [() => preprocess(image, { ...warped, rotate: 90 }), 'invalid-argument', 'leave out rotate'],
    [() => preprocess(image, { ...warped, filter: 'pillow-bicubic' }), 'invalid-argument', 'is for resizing'],
    [() => preprocess(image, { ...size, border: 'edge' }), 'invalid-argument', 'border is for a warp'],
    [() => gridSample(image, zeros([1, 2, 2, 2])), 'shape', '[batch, channels, height, width]'],
    [() => gridSample(zeros([2, 1, 3, 3]), zeros([1, 2, 2, 2])), 'shape', '[2, height, width, 2]'],
    [() => gridSample(zeros([1, 1, 3, 3]), zeros([1, 2, 2, 2], { dtype: 'int32' })), 'dtype', 'floats'],
  ])('of call %#', (action, code, message) => expectRefusal(action, code, message));
});
