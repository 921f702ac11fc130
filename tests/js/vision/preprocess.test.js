const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectWithin, noise, packedRgb, randomOptions, withStrides } = require('./images.js');

const oracle = python('images');

/** The same RGB pixels as each kind of source. */
function sourcesOf(random, image) {
  const [height, width] = image.shape;
  const rgb = image.toTensor();
  if (image.dtype === 'float32') return [rgb, rgb.transpose([2, 0, 1]).clone().transpose([1, 2, 0])];
  const alpha = noise(random, [height, width, 1]).toTensor();
  const formats = { rgb, rgba: tl.concat([rgb, alpha], 2), bgra: tl.concat([rgb.flip(2), alpha], 2) };
  const packed = Object.entries(formats).flatMap(([format, pixels]) => {
    const data = pixels.toTypedArray();
    const padded = withStrides(random, data, width, {
      pixelBytes: pixels.shape[2],
      padding: random.int(1, 9),
    });
    return [
      { data, width, height, format },
      { ...padded, width, height, format },
    ];
  });
  return [...packed, rgb, formats.rgba, formats.rgba.index('...', ':3'), rgb.T.clone().T];
}

describe('preprocess', () => {
  test('any options on any source agree with PyTorch and Pillow, step by step', async () => {
    const random = new Random('pipelines');
    const cases = Array.from({ length: 300 }, (_, i) => {
      const [height, width] = [random.int(1, 60), random.int(1, 60)];
      return [
        noise(random, [height, width, 3], i % 5 === 0 ? 'float32' : 'uint8'),
        randomOptions(random, width, height),
      ];
    });
    const results = await oracle.each('preprocess', cases);
    cases.forEach(([image, options], i) =>
      tl.scope(() => {
        // In pixel units; the smallest std is 0.2. PyTorch evaluates its cubic in float32.
        const tolerance = (options.filter === 'bicubic' ? 6e-4 : 2e-4) * (options.scale ? 5 / 255 : 1);
        for (const source of sourcesOf(random, image))
          expectWithin(tl.preprocess(source, options).tensor, results[i], tolerance, [image.shape, options]);
      }),
    );
  });

  test.each([
    ['bilinear', 21, 903, 7, 301], // Every result lies on a whole pixel.
    ['bilinear', 20, 902, 7, 301],
    ['bilinear', 5, 7, 5, 7],
    ['nearest', 9, 50, 20, 33],
  ])('%s from %i×%i bytes to %i×%i has the bits that floats give', (filter, rows, columns, height, width) => {
    const bytes = noise(new Random(filter), [rows, columns, 3]).toTensor();
    const options = {
      width,
      height,
      filter,
      channels: 'bgr',
      scale: 1 / 255,
      mean: [0.1, 0.2, 0.3],
      std: [4, 5, 6],
    };
    const [actual, expected] = [bytes, bytes.astype('float32')].map((t) => tl.preprocess(t, options).tensor);
    expectWithin(actual, NdArray.of(expected), 0, options);
  });

  test.each([1, -1])('black times %i is +0 from any size and dtype', (scale) => {
    for (const side of [3, 8, 16, 24, 25]) {
      for (const dtype of ['uint8', 'float32']) {
        const input = tl.preprocess(tl.zeros([side, side, 3], { dtype }), {
          width: 8,
          height: 8,
          scale,
        }).tensor;
        expect([...input.toTypedArray()]).toEqual(Array(3 * 8 * 8).fill(0));
      }
    }
  });

  test('a grey source gives what its three equal channels would', () => {
    const random = new Random('gray');
    for (let i = 0; i < 100; i++) {
      tl.scope(() => {
        const [height, width] = [random.int(1, 50), random.int(1, 50)];
        const gray = noise(random, [height, width, 1]);
        const options = randomOptions(random, width, height);
        const expected = NdArray.of(tl.preprocess(gray.toTensor().tile([1, 1, 3]), options).tensor);
        const padded = {
          ...withStrides(random, gray.data, width, { padding: 3 }),
          width,
          height,
          format: 'gray',
        };
        for (const source of [padded, gray.toTensor(), gray.toTensor().squeeze(2)])
          expectWithin(
            tl.preprocess(source, options).tensor,
            expected,
            options.channels === 'gray' ? 1e-4 : 0,
            options,
          );
      });
    }
  });

  test("shortSide gives the bytes of torchvision's Resize and CenterCrop", async () => {
    const random = new Random('shortSide');
    const cases = Array.from({ length: 150 }, () => [
      noise(random, [random.int(5, 60), random.int(5, 60), 3]),
      ...[0, 1, 2].map(() => random.int(1, 40)),
    ]);
    const results = await oracle.each('short_side', cases);
    cases.forEach(([image, shortSide, width, height], i) => {
      const options = { shortSide, width, height, filter: 'pillow-bilinear', layout: 'NHWC', dtype: 'uint8' };
      expectWithin(tl.preprocess(packedRgb(image), options).tensor.squeeze(0), results[i], 0, [
        image.shape,
        options,
      ]);
    });
    expect(tl.preprocess(tl.zeros([30, 47]), { shortSide: 20 }).tensor.shape).toEqual([1, 3, 20, 31]);
  });

  describe.each([
    ['landscape', 480, 640],
    ['portrait', 500, 375],
    ['odd', 257, 331],
    ['small', 33, 17],
    ['one pixel', 1, 1],
  ])('on a %s image', (name, height, width) => {
    const image = noise(new Random(name), [height, width, 3]);
    // One level of a pixel is 0.004 or more, so the bytes before the normalisation must be equal.
    test.each(['imagenet', 'clip', 'yolo'])('presets.%s is the Python pipeline', async (preset) => {
      expectWithin(
        tl.preprocess(packedRgb(image), tl.presets[preset]).tensor,
        await oracle[preset](image),
        1e-6,
      );
    });
  });

  test('presets are frozen all through', () => {
    const { imagenet, clip, yolo } = tl.presets;
    const parts = [tl.presets, imagenet, clip, yolo, imagenet.mean, imagenet.std, clip.mean, clip.std];
    expect(parts.every(Object.isFrozen)).toBe(true);
  });

  test('each dtype is the float32 result, cast or quantized', () => {
    const random = new Random('dtypes');
    for (let i = 0; i < 60; i++) {
      tl.scope(() => {
        const source = packedRgb(noise(random, [23, 41, 3]));
        const options = randomOptions(random, 41, 23);
        const real = tl.preprocess(source, options).tensor;
        const check = (more, expected) => {
          const { tensor } = tl.preprocess(source, { ...options, ...more });
          expect([tensor.dtype, tensor.quantization]).toEqual([expected.dtype, expected.quantization]);
          expect(NdArray.of(tensor).bytes.equals(NdArray.of(expected).bytes)).toBe(true);
        };
        for (const dtype of ['float16', 'bfloat16', 'float64', 'uint8', 'int8', 'int32'])
          check({ dtype }, real.astype(dtype, { rounding: 'halfEven' }));
        const scale = options.scale ? 1 / 64 : 0.7;
        const axis = options.layout === 'NHWC' ? 3 : 1;
        const perChannel = { scale: [scale, 2, 0.1].slice(0, real.shape[axis]), zeroPoint: 5, axis };
        for (const [dtype, quantization] of [
          ['int8', { scale, zeroPoint: -3 }],
          ['uint8', { scale, zeroPoint: 127 }],
          ['int8', perChannel],
        ]) {
          const expected = real.quantize({ dtype, ...quantization });
          check({ dtype, quantization }, expected);
          check({ out: tl.zeros(real.shape, { dtype, quantization }) }, expected);
        }
      });
    }
  });

  test('takes a plain object or getters, ignores other keys, and reads an array on the heap', () => {
    class Pixels {
      get data() {
        return new Uint8ClampedArray([1, 2, 3, 255, 4, 5, 6, 0]);
      }
      get width() {
        return 2;
      }
      get height() {
        return 1;
      }
    }
    const { data } = new Pixels();
    const onHeap = tl.allocate('uint8', 9);
    onHeap.set(data, 1);
    const plain = [data, Buffer.from(data), data.buffer, onHeap.subarray(1)].map((bytes) => ({
      data: bytes,
      width: 2,
      height: 1,
      depth: 8,
      pack() {},
    }));
    for (const source of [new Pixels(), ...plain]) {
      expect(tl.preprocess(source).tensor.toArray()).toEqual([[[[1, 4]], [[2, 5]], [[3, 6]]]]);
      expect(tl.fromPixels(source).as('uint8').toArray()).toEqual([
        [
          [1, 2, 3],
          [4, 5, 6],
        ],
      ]);
    }
  });
});

describe('out', () => {
  const random = new Random('out');
  const source = packedRgb(noise(random, [20, 30, 3]));
  const options = { width: 17, height: 19, fit: 'letterbox', fill: 9 };

  test.each(['NCHW', 'NHWC'])('is one item of an %s batch, and nothing else is written', (layout) => {
    const { tensor } = tl.preprocess(source, { ...options, layout });
    const other = tl.full(tensor.shape, -1);
    for (const pick of [(batch) => batch.index(1), (batch) => batch.slice(1, 2)]) {
      const batch = tl.concat([other, other, other]);
      const out = pick(batch);
      expect(tl.preprocess(source, { ...options, layout, out }).tensor).toBe(out);
      expect(NdArray.of(batch)).toEqual(NdArray.of(tl.concat([other, tensor, other])));
    }
  });

  test('may have any strides, or be tiny', () => {
    const expected = NdArray.of(tl.preprocess(source, options).tensor);
    const views = [tl.zeros([1, 3, 38, 51]).index('...', '::-2', '::3'), tl.zeros([17, 19, 3, 1]).T];
    for (const out of views) expectWithin(tl.preprocess(source, { ...options, out }).tensor, expected, 0);
    const out = tl.zeros([3, 1, 1], { dtype: 'uint8' });
    tl.preprocess({ data: Uint8Array.of(1, 2, 3, 4), width: 1, height: 1 }, { out });
    expect([...out.toTypedArray()]).toEqual([1, 2, 3]);
  });

  test('may be the source itself', () => {
    const image = noise(random, [40, 40, 3]).toTensor();
    const expected = NdArray.of(image.flip([0, 1]));
    expectWithin(tl.preprocess(image, { rotate: 180, layout: 'NHWC', out: image }).tensor, expected, 0);
  });

  test.each([
    ['its array', (data) => data],
    [
      'a Uint8ClampedArray',
      ({ buffer, byteOffset, length }) => new Uint8ClampedArray(buffer, byteOffset, length),
    ],
    ['a DataView', ({ buffer, byteOffset, length }) => new DataView(buffer, byteOffset, length)],
  ])("may be the source's bytes, given as %s", (_, viewOf) => {
    const image = noise(random, [9, 600, 3]).toTensor();
    const expected = NdArray.of(image.flip([0, 1]));
    const pixels = { data: viewOf(image.data), width: 600, height: 9, format: 'rgb' };
    expectWithin(tl.preprocess(pixels, { rotate: 180, layout: 'NHWC', out: image }).tensor, expected, 0);
  });

  test('disposing the result frees a new tensor, and spares out', () => {
    const made = tl.preprocess(source, options);
    tl.preprocess(source, { ...options, out: made.tensor }).dispose();
    expect(made.tensor.isDisposed).toBe(false);
    made[Symbol.dispose]();
    expect(made.tensor.isDisposed).toBe(true);
  });
});

describe('YUV', () => {
  function randomFrame(random) {
    const [width, height] = [random.int(1, 70), random.int(1, 50)];
    const chroma = [Math.ceil(height / 2), Math.ceil(width / 2)];
    const planes = [[height, width], chroma, chroma].map((shape) => noise(random, shape));
    const [matrix, range] = [random.pick(['bt601', 'bt709']), random.pick(['limited', 'full'])];
    const [y, u, v] = planes.map(({ data, shape }, i) =>
      withStrides(random, data, shape[1], {
        pixelStride: i > 0 ? random.int(1, 2) : 1,
        padding: random.int(0, 9),
      }),
    );
    return { planes, frame: { y, u, v, width, height, matrix, range } };
  }

  test('is decoded by the standards, for any strides and odd sizes', async () => {
    const random = new Random('decoding');
    const cases = Array.from({ length: 80 }, () => randomFrame(random));
    const results = await oracle.each(
      'yuv_to_rgb',
      cases.map(({ planes, frame }) => [...planes, frame.matrix, frame.range]),
    );
    cases.forEach(({ frame }, i) =>
      expectWithin(tl.fromPixels(frame), results[i], 0.5002, [frame.matrix, frame.range]),
    );
  });

  test('gives the bits that its decoded pixels would, under any options', () => {
    const random = new Random('fused');
    for (let i = 0; i < 400; i++) {
      tl.scope(() => {
        const { frame } = randomFrame(random);
        const options = randomOptions(random, frame.width, frame.height);
        const expected = NdArray.of(tl.preprocess(tl.fromPixels(frame), options).tensor);
        expectWithin(tl.preprocess(frame, options).tensor, expected, 0, options);
      });
    }
  });

  test('I420, NV12 and NV21 in one buffer are BT.601 of limited range by default', () => {
    const luma = [81, 81, 41, 41, 81, 81, 41, 41];
    const frame = (chroma, uAt, vAt, rowStride, pixelStride) => {
      const data = Uint8Array.from([...luma, ...chroma]);
      const [u, v] = [uAt, vAt].map((at) => ({ data: data.subarray(at), rowStride, pixelStride }));
      return { y: { data, rowStride: 4 }, u, v, width: 4, height: 2 };
    };
    const row = [
      [254, 0, 0],
      [254, 0, 0],
      [0, 0, 255],
      [0, 0, 255],
    ];
    for (const source of [
      frame([90, 240, 240, 110], 8, 10, 2),
      frame([90, 240, 240, 110], 8, 9, 4, 2),
      frame([240, 90, 110, 240], 9, 8, 4, 2),
    ])
      expect(tl.fromPixels(source).toArray()).toEqual([row, row]);
  });
});

describe('transform', () => {
  test('leads from each pixel of the result to where its value came from, and back', () => {
    const random = new Random('transform');
    for (let i = 0; i < 200; i++) {
      tl.scope(() => {
        // Each pixel holds its own centre, so bilinear sampling reports where it sampled.
        const [width, height] = [random.int(4, 40), random.int(4, 40)];
        const centres = (columns, rows) =>
          Array.from({ length: rows }, (_, y) =>
            Array.from({ length: columns }, (_, x) => [x + 0.5, y + 0.5]),
          );
        const source = tl.tensor(centres(width, height)).pad([
          [0, 0],
          [0, 0],
          [0, 1],
        ]);
        const {
          crop,
          rotate,
          fit,
          width: outWidth,
          height: outHeight,
        } = randomOptions(random, width, height);
        const sizing = i % 4 === 0 ? { shortSide: random.int(1, 40) } : { fit };
        const options = {
          crop,
          rotate,
          width: outWidth,
          height: outHeight,
          ...sizing,
          fill: -1,
          layout: 'NHWC',
        };
        const { tensor, transform } = tl.preprocess(source, options);

        const points = tl.tensor(centres(tensor.shape[2], tensor.shape[1]), { dtype: 'float64' });
        const mapped = transform.toSource(points);
        const region = crop ?? { x: 0, y: 0, width, height };
        const low = tl.tensor([region.x, region.y]);
        const high = low.add(tl.tensor([region.width, region.height]));
        const isInside = mapped.gt(low).and(mapped.lt(high)).all(-1, { keepDims: true });
        const expected = tl.where(isInside, mapped.maximum(low.add(0.5)).minimum(high.sub(0.5)), -1);
        expectWithin(tensor.index(0, '...', ':2'), NdArray.of(expected), 1e-4, options);
        expectWithin(transform.toTarget(mapped), NdArray.of(points), 1e-9, options);
      });
    }
  });

  test.each([
    [0, [1, 2, 4, 8]],
    [90, [2, 1, 8, 4]],
    [180, [16, 2, 19, 8]],
    [270, [2, 16, 8, 19]],
  ])('a box turned by %i degrees keeps its corners in order', (rotate, turned) => {
    const { toSource, toTarget } = tl.preprocess(tl.zeros([10, 20]), { rotate }).transform;
    expect(toTarget(tl.tensor([[1, 2, 4, 8]])).toArray()).toEqual([turned]);
    expect(toSource(tl.tensor(turned)).toArray()).toEqual([1, 2, 4, 8]);
  });

  test('maps no detections to none', () => {
    const { transform } = tl.preprocess(tl.zeros([4, 6]), { width: 3, rotate: 90 });
    for (const none of [tl.tensor([]), tl.zeros([0, 2]), tl.zeros([1, 0, 4])]) {
      expect(transform.toSource(none).shape).toEqual(none.shape);
      expect(transform.toTarget(none).shape).toEqual(none.shape);
    }
  });

  test('undoes a letterbox without clamping, for any dtype, and after the tensor is gone', () => {
    const { transform } = tl.scope(() => ({
      transform: tl.preprocess(tl.zeros([108, 192]), tl.presets.yolo).transform,
    }));
    expect(transform).toMatchObject({
      crop: { x: 0, y: 0, width: 192, height: 108 },
      rotate: 0,
      picture: { x: 0, y: 140, width: 640, height: 360 },
    });
    const boxes = transform.toSource(
      tl.tensor(
        [
          [0, 140, 640, 500],
          [-10, 0, 650, 640],
        ],
        { dtype: 'int32' },
      ),
    );
    expect([boxes.dtype, boxes.toArray()]).toEqual([
      'float32',
      [
        [0, 0, 192, 108],
        [-3, -42, 195, 150],
      ],
    ]);
    expect(transform.toSource(tl.zeros([0, 4])).shape).toEqual([0, 4]);
  });
});
