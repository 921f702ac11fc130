const tl = require('tensorlane');
const { opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { OPENCV_FILTERS, expectWithin, forEachResize, inAnyLayout, noise, packedRgb } = require('./images.js');

const oracle = opencvPython('opencv_resize');

const LEVELS = { 'opencv-nearest': 0, 'opencv-bilinear': 0, 'opencv-bicubic': 1, 'opencv-area': 1 };

/** Height, width and channels, then the new height and width. */
function sizes(random) {
  const side = () => (random.chance(0.15) ? random.int(1, 3) : random.int(1, 67));
  return [
    [1, 1, 3, 1, 1],
    [1, 1, 1, 5, 19],
    [37, 53, 3, 1, 1],
    [40, 64, 3, 20, 32], // OpenCV has shortcuts for whole ratios.
    [42, 63, 1, 14, 21],
    [20, 32, 4, 40, 64],
    [33, 47, 3, 33, 20],
    [33, 47, 3, 66, 20], // One side grows, and the other shrinks.
    [161, 91, 4, 224, 127],
    [3, 1919, 3, 2, 640],
    [1079, 2, 1, 360, 3],
    [2, 333, 1, 3, 4001],
    [4, 9001, 1, 2, 8999],
    ...Array.from({ length: 150 }, () => [side(), side(), random.int(1, 9), side(), side()]),
  ];
}

const compare = (filter, dtype, tolerance) =>
  forEachResize(oracle, sizes, filter, dtype, (image, options, expected, random) => {
    const resized = inAnyLayout(random, image, (t, layout) => tl.resize(t, { ...options, layout }));
    expect(resized.dtype).toBe(dtype);
    expectWithin(resized, expected, tolerance, [image.shape, options]);
  });

test.each(Object.entries(LEVELS))('%s on bytes is within %i of cv2.resize', (filter, levels) =>
  compare(filter, 'uint8', levels),
);

// OpenCV evaluates its cubic in float32.
test.each(OPENCV_FILTERS)('%s on floats from 0 to 255 is cv2.resize to rounding', (filter) =>
  compare(filter, 'float32', filter === 'opencv-bicubic' ? 6e-4 : 2e-4),
);

test("'area' is not INTER_AREA", () => {
  const row = tl.tensor([[0, 90, 240]], { dtype: 'uint8' });
  const shrunk = (filter) => tl.resize(row, { width: 2, height: 1, filter }).toArray();
  expect([shrunk('area'), shrunk('opencv-area')]).toEqual([[[45, 165]], [[30, 190]]]);
});

test.each(Object.entries(LEVELS))(
  'with %s, any crop, border, turn and grey are within %i of OpenCV',
  async (filter, levels) => {
    const random = new Random(filter);
    const cases = Array.from({ length: 120 }, () => {
      const [height, width] = [random.int(1, 40), random.int(1, 40)];
      const crop = {
        x: random.int(-50, 45),
        y: random.int(-9, 20),
        width: random.int(1, 90),
        height: random.int(1, 50),
      };
      const channels = random.pick(['rgb', 'rgb', 'gray']);
      const fill = channels === 'gray' ? random.int(0, 255) : [...random.bytes(3)];
      const outside = random.pick([{ fill }, { border: 'edge' }, { border: 'reflect' }]);
      const size = { width: random.int(1, 50), height: random.int(1, 50) };
      const rotate = random.pick([0, 90, 180, 270]);
      return [
        noise(random, [height, width, 3]),
        { crop, ...outside, rotate, ...size, channels, filter, layout: 'NHWC' },
      ];
    });
    const results = await oracle.each('crop_and_resize', cases);
    cases.forEach(([image, options], i) =>
      tl.scope(() => {
        for (const source of [packedRgb(image), image.toTensor()]) {
          for (const dtype of ['uint8', 'float32']) {
            const { tensor } = tl.preprocess(source, { ...options, dtype });
            expectWithin(tensor, results[i], levels, [image.shape, dtype, options]);
            expect(tensor.equals(tensor.astype('uint8').astype(dtype))).toBe(true);
          }
        }
      }),
    );
  },
);

describe("a letterbox is Ultralytics'", () => {
  const options = { ...tl.presets.yolo, filter: 'opencv-bilinear' };

  test.each([
    ['as a square', {}, []],
    ['padded only up to a multiple', { multipleOf: 32 }, [32]],
    ['padded at the right and bottom', { align: 'topLeft' }, [null, false]],
    ['with both', { multipleOf: 32, align: 'topLeft' }, [32, false]],
  ])('%s', async (name, more, args) => {
    const random = new Random(name);
    const shapes = [
      [105, 192],
      [1, 300],
      [96, 96],
      ...Array.from({ length: 25 }, () => [random.int(2, 200), random.int(2, 200)]),
    ];
    const cases = shapes.map((shape, i) => [noise(random, [...shape, 3]), i === 0 ? 416 : 96, ...args]);
    const results = await oracle.each('letterbox', cases);
    cases.forEach(([image, side], i) => {
      const { tensor } = tl.preprocess(packedRgb(image), { ...options, width: side, height: side, ...more });
      expectWithin(tensor, results[i], 1e-7, image.shape);
    });
  });

  test('192 by 105 pixels become 227 rows of 416', () => {
    const { transform } = tl.preprocess(tl.zeros([105, 192]), {
      ...tl.presets.yolo,
      width: 416,
      height: 416,
    });
    expect(transform.picture).toEqual({ x: 0, y: 94, width: 416, height: 227 });
  });
});
