// Where `preprocess` takes its pixels from, and where it puts them.
const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { OPENCV_FILTERS, PILLOW_FILTERS, expectWithin, noise, packedRgb } = require('./images.js');

const oracle = python('images');

/** Whole or in eighths of a pixel, and inside the picture or reaching past its edge. */
function randomCrop(random, width, height) {
  const grain = random.pick([1, 8, 8]);
  const isInside = random.chance(0.4);
  const along = (side) => {
    const reach = isInside ? 0 : 30 * grain;
    const start = random.int(-reach, side * grain - 1 + reach);
    return [start / grain, random.int(1, side * grain + reach - start) / grain];
  };
  const [[x, across], [y, down]] = [along(width), along(height)];
  const outside = random.pick([{ fill: [...random.bytes(3)] }, { border: 'edge' }, { border: 'reflect' }]);
  return { crop: { x, y, width: across, height: down }, ...(isInside ? {} : outside) };
}

function randomCase(random, filter, dtype) {
  const [height, width] = [random.int(1, 50), random.int(1, 50)];
  const size = { width: random.int(1, 40), height: random.int(1, 40) };
  const rotate = random.pick([0, 0, 90, 180, 270]);
  const options = { ...randomCrop(random, width, height), rotate, ...size, filter, layout: 'NHWC' };
  return [noise(random, [height, width, 3], dtype), options];
}

describe('a crop that is fractional or reaches outside', () => {
  // A position in float32 is off by up to 4e-6 of a pixel, and noise changes by up to 255 across one.
  const POSITION_ROUNDING = 3e-3;

  test.each([
    ...PILLOW_FILTERS.flatMap((filter) => [
      [filter, 'uint8', 0],
      [filter, 'float32', 2e-4],
    ]),
    ...['bilinear', 'bicubic'].flatMap((filter) =>
      ['uint8', 'float32'].map((dtype) => [filter, dtype, POSITION_ROUNDING]),
    ),
  ])("with %s on %s is Pillow's box, or PyTorch's grid_sample", async (filter, dtype, tolerance) => {
    const random = new Random(filter + dtype);
    const cases = Array.from({ length: 80 }, () => randomCase(random, filter, dtype));
    const results = await oracle.each('resize_box', cases);
    cases.forEach(([image, options], i) =>
      tl.scope(() => {
        for (const source of dtype === 'uint8' ? [packedRgb(image), image.toTensor()] : [image.toTensor()])
          expectWithin(tl.preprocess(source, options).tensor, results[i], tolerance, [image.shape, options]);
      }),
    );
  });

  test.each(['nearest', 'area', ...OPENCV_FILTERS])(
    'with %s takes its values from where the crop is',
    (filter) => {
      const random = new Random(filter);
      // Each pixel holds its centre, so a filter that strays shows how far.
      const centres = tl.arange(60).astype('float32').add(0.5);
      const ramps = tl.stack(
        [centres, centres.expandDims(1), centres].map((t) => t.broadcastTo([60, 60])),
        2,
      );
      for (let i = 0; i < 40; i++) {
        const crop = {
          x: random.float(3, 20),
          y: random.float(3, 20),
          width: random.float(0.1, 35),
          height: random.float(0.1, 35),
        };
        const [width, height] = [random.int(1, 30), random.int(1, 30)];
        const { tensor } = tl.preprocess(ramps, { crop, width, height, filter });
        const expected = centres
          .slice(0, width)
          .mul(crop.width / width)
          .add(crop.x)
          .broadcastTo([height, width]);
        // The nearest filters, and OpenCV's area when it enlarges, look at the left edge of a result.
        expectWithin(tensor.index(0, 0), NdArray.of(expected), 0.51 + crop.width / width / 2, [crop, width]);
      }
    },
  );

  test('of a grey picture is padded in colour, and of a YUV frame as its pixels are', () => {
    const random = new Random('sources');
    for (let i = 0; i < 60; i++) {
      tl.scope(() => {
        const [image, options] = randomCase(
          random,
          random.pick(['bilinear', 'pillow-bicubic', 'opencv-bilinear']),
          'uint8',
        );
        const [height, width] = image.shape;
        const gray = image.toTensor().slice(0, 1, { axis: 2 });
        const plane = (rowStride) => ({ data: random.bytes(rowStride * height), rowStride });
        const yuv = { y: plane(width), u: plane(width), v: plane(width), width, height };
        const channels = random.pick(['rgb', 'bgr']);
        const floats = gray.astype('float32');
        for (const [source, rgb] of [
          [gray, gray.tile([1, 1, 3])],
          [floats, floats.tile([1, 1, 3])],
          [yuv, tl.fromPixels(yuv)],
        ]) {
          const expected = NdArray.of(tl.preprocess(rgb, { ...options, channels }).tensor);
          expectWithin(tl.preprocess(source, { ...options, channels }).tensor, expected, 0, options);
        }
      });
    }
  });

  test('is not one that misses the edge only by rounding', () => {
    const picture = tl.zeros([2, 640]);
    for (let share = 0.001; share < 0.9995; share += 0.001) {
      for (const round of [Number, Math.fround]) {
        const crop = { x: round(share * 640), y: -1e-9, width: round((1 - share) * 640), height: 2 };
        expect(tl.preprocess(picture, { crop, width: 2, height: 2 }).transform.crop.x).toBe(crop.x);
      }
    }
  });

  test("takes a detector's box, and its transform leads back to it", () => {
    const crop = { x: -6, y: 10.5, width: 40.25, height: 40.25 };
    const { tensor, transform } = tl.preprocess(tl.full([64, 64], 200), {
      crop,
      width: 16,
      height: 16,
      fill: 9,
    });
    expect([tensor.get([0, 0, 8, 0]), tensor.get([0, 0, 8, 15])]).toEqual([9, 200]);
    expect(transform.crop).toEqual(crop);
    expect(transform.toSource([0, 0, 16, 16]).toArray()).toEqual([-6, 10.5, 34.25, 50.75]);
  });
});

test.each([
  [{ longSide: 100 }, [100, 67], [0, 0, 100, 67]],
  [{ longSide: 100, width: 100, height: 100 }, [100, 100], [0, 16, 100, 67]],
  [{ longSide: 100, width: 100, height: 100, align: 'topLeft' }, [100, 100], [0, 0, 100, 67]],
  [{ shortSide: 80, longSide: 133 }, [120, 80], [0, 0, 120, 80]],
  [{ shortSide: 80, longSide: 90 }, [90, 60], [0, 0, 90, 60]],
  [{ multipleOf: 32 }, [288, 192], [0, 0, 288, 192]],
  [{ shortSide: 100, multipleOf: 14 }, [154, 112], [0, 0, 154, 112]],
  [{ longSide: 100, multipleOf: 64 }, [64, 64], [0, 0, 64, 64]],
  [{ width: 100, height: 100, fit: 'inside', multipleOf: 36 }, [72, 72], [0, 0, 72, 72]],
  [{ fit: 'letterbox', multipleOf: 32 }, [320, 224], [10, 12, 300, 200]],
  [{ width: 64, height: 64, fit: 'letterbox', multipleOf: 16 }, [64, 48], [0, 2, 64, 43]],
  [{ width: 64, height: 64, fit: 'cover', align: 'topLeft' }, [64, 64], [0, 0, 96, 64]],
  [{ width: 64, height: 64, fit: 'inside' }, [64, 42], [0, 0, 64, 42]],
  [{ width: 100, height: 100, fit: 'closest' }, [150, 100], [0, 0, 150, 100]],
  [{ width: 400, height: 400, fit: 'closest' }, [400, 267], [0, 0, 400, 267]],
  [{ width: 30, height: 30, cropOrPad: { width: 21, height: 35 } }, [21, 35], [-4, 2, 30, 30]],
])('300 by 200 pixels with %j make %j, and lie at %j', (options, [columns, rows], [x, y, width, height]) => {
  const { tensor, transform } = tl.preprocess(tl.full([200, 300], 7), {
    ...options,
    fill: 0,
    filter: 'nearest',
  });
  expect([tensor.shape, transform.picture]).toEqual([[1, 3, rows, columns], { x, y, width, height }]);
  expect(transform.target).toEqual({ width: columns, height: rows });
  const expected = tl.zeros([1, 3, rows, columns]);
  expected
    .index('...', { start: Math.max(y, 0), stop: y + height }, { start: Math.max(x, 0), stop: x + width })
    .assign(7);
  expect(tensor.equals(expected)).toBe(true);
});

test('the transform inverts every placement', () => {
  const random = new Random('inverse');
  const side = () => random.int(1, 40);
  const size = () => ({ width: side(), height: side() });
  const centres = ([rows, columns]) =>
    tl
      .stack(
        [tl.arange(columns), tl.arange(rows).expandDims(1)].map((t) => t.broadcastTo([rows, columns])),
        2,
      )
      .astype('float64')
      .add(0.5);
  // Each pixel holds its own centre, so bilinear sampling reports where it sampled.
  const source = centres([50, 50])
    .astype('float32')
    .pad([
      [0, 0],
      [0, 0],
      [0, 1],
    ]);
  let checked = 0;
  for (let i = 0; i < 300; i++) {
    const placing = random.pick([
      { longSide: side(), ...size() },
      { shortSide: side(), longSide: side(), cropOrPad: size() },
      {
        ...size(),
        fit: random.pick(['stretch', 'letterbox', 'inside', 'closest']),
        multipleOf: random.int(1, 9),
      },
      { ...size(), fit: random.pick(['letterbox', 'inside']), cropOrPad: size() },
    ]);
    const crop = {
      x: random.float(-9, 20),
      y: random.float(-9, 20),
      width: random.float(5, 45),
      height: random.float(5, 45),
    };
    const turning = { rotate: random.pick([0, 90, 180, 270]), align: random.pick(['center', 'topLeft']) };
    const options = { crop, ...placing, ...turning, fill: -1, layout: 'NHWC' };
    tl.scope(() => {
      const { tensor, transform } = tl.preprocess(source, options);
      const points = centres(tensor.shape.slice(1));
      const mapped = transform.toSource(points);
      const low = tl.tensor([crop.x, crop.y]);
      const high = low.add(tl.tensor([crop.width, crop.height]));
      const isPicture = mapped
        .gt(low.maximum(0.5))
        .and(mapped.lt(high.minimum(49.5)))
        .all(-1, { keepDims: true });
      const sampled = tensor.index(0, '...', ':2');
      expectWithin(sampled, NdArray.of(tl.where(isPicture, mapped, sampled)), 1e-4, options);
      expectWithin(transform.toTarget(mapped), NdArray.of(points), 1e-9, options);
      checked += Number(isPicture.sum().item());
    });
  }
  expect(checked).toBeGreaterThan(20_000);
});

test.each([
  [{ width: 20, height: 20, rotate: 90 }, [2, 9]],
  [
    {
      width: 20,
      height: 20,
      warp: [
        [1, 0, 1],
        [0, 2, 0.5],
      ],
    },
    [1, 2],
  ],
])('keypoints keep their scores through %j', (options, point) => {
  const { toSource, toTarget } = tl.preprocess(tl.zeros([10, 10]), options).transform;
  const found = toSource(tl.tensor([[[2, 4, 0.75]], [[2, 4, NaN]]]));
  expect(found.toArray()).toEqual([[[...point, 0.75]], [[...point, NaN]]]);
  expect(toTarget([...point, 7]).toArray()).toEqual([2, 4, 7]);
  expect(toSource(tl.zeros([0, 17, 3])).shape).toEqual([0, 17, 3]);
});
