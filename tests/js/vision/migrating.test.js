// The image figures of PyTorch Android, TFLite Support and OpenVINO, from their sources and tests.
// "Unlike" marks a difference that docs/migrating.md states.

const { arange, fromPixels, preprocess, presets, resize, tensor, zeros } = require('tensorlane');

const flat = (t) => [...t.toTypedArray()];
const bytes = (values) => tensor(values, { dtype: 'uint8' });

describe('PyTorch Android', () => {
  test.each([
    [
      [0, 0, 0],
      [-2.11790395, -2.03571415, -1.80444443],
    ],
    [
      [255, 255, 255],
      [2.24890828, 2.42857146, 2.6400001],
    ],
    [
      [255, 128, 0],
      [2.24890828, 0.205182195, -1.80444443],
    ],
  ])("the pixel %j under torchvision's constants", (rgb, expected) => {
    const { scale, mean, std } = presets.imagenet;
    const values = flat(preprocess(bytes([[rgb]]), { scale, mean, std }).tensor);
    expect(values).toEqual(expected.map((value) => expect.closeTo(value, 6)));
  });

  // Unlike its conversion, which rounds down, video white is 255 and this green has a blue of 0.93.
  test.each([
    [
      [235, 128, 128],
      [255, 255, 255],
    ],
    [
      [81, 90, 240],
      [254, 0, 0],
    ],
    [
      [145, 54, 34],
      [0, 255, 1],
    ],
    [
      [41, 240, 110],
      [0, 0, 255],
    ],
  ])('YUV %j is RGB %j', (yuv, rgb) => {
    const [y, u, v] = yuv.map((value) => ({ data: Uint8Array.of(value), rowStride: 1 }));
    expect(flat(fromPixels({ y, u, v, width: 1, height: 1 }))).toEqual(rgb);
  });

  test('its centre window is a crop; unlike it, cover cuts after the resize', () => {
    const window = (options) => {
      const { transform } = preprocess(zeros([480, 640]), { width: 224, height: 224, ...options });
      return flat(transform.toSource(tensor([0, 0, 224, 224])));
    };
    expect(window({ crop: { x: 80, y: 0, width: 480, height: 480 } })).toEqual([80, 0, 560, 480]);
    const cover = [(37 * 640) / 299, 0, (261 * 640) / 299, 480];
    expect(window({ fit: 'cover' })).toEqual(cover.map(Math.fround));
  });

  test('unlike it, the sampling step keeps its fraction', () => {
    const columns = arange(480).astype('float32').expandDims(0);
    expect(preprocess(columns, { width: 224, height: 1, filter: 'nearest' }).tensor.max().item()).toBe(477);
  });

  test('unlike it, a quarter turn is no flip', () => {
    expect(
      flat(
        preprocess(
          bytes([
            [1, 2],
            [3, 4],
          ]),
          { rotate: 90, channels: 'gray' },
        ).tensor,
      ),
    ).toEqual([3, 1, 4, 2]);
  });
});

describe('TFLite Support', () => {
  test('a grey image is normalised', () => {
    const options = { channels: 'gray', scale: 1, mean: 0.5, std: 1 };
    expect(flat(preprocess(bytes([[1, 2, 3]]), options).tensor)).toEqual([0.5, 1.5, 2.5]);
  });

  test.each(['bilinear', 'pillow-bilinear'])('colours turn grey, under %s', (filter) => {
    const colors = bytes([0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0, 255, 0, 255, 0, 0, 255, 255]).reshape([
      3, 2, 3,
    ]);
    const gray = preprocess(colors, { channels: 'gray', dtype: 'uint8', layout: 'NHWC', filter }).tensor;
    expect([gray.shape, flat(gray)]).toEqual([
      [1, 3, 2, 1],
      [0, 255, 76, 29, 150, 179],
    ]);
  });

  test('nearest doubles each pixel', () => {
    const image = arange(150).astype('uint8').reshape([15, 10]);
    const doubled = resize(image, { width: 20, height: 30, filter: 'nearest' });
    expect(doubled.toArray()).toEqual(image.repeat(2, 0).repeat(2, 1).toArray());
  });

  test.each([
    [
      'a resize',
      [400, 900],
      { width: 300, height: 200 },
      [
        [32, 42],
        [500, 1000],
      ],
      [
        [96, 84],
        [1500, 2000],
      ],
    ],
    [
      'a centre crop',
      [500, 600],
      { shortSide: 500, width: 300, height: 300 },
      [
        [100, 50],
        [-10, -10],
      ],
      [
        [250, 150],
        [140, 90],
      ],
    ],
    [
      'padding',
      [200, 100],
      { shortSide: 100, width: 300, height: 300 },
      [
        [100, 50],
        [50, 10],
      ],
      [
        [0, 0],
        [-50, -40],
      ],
    ],
    [
      'a resize, a crop and a turn',
      [400, 600],
      { rotate: 270, shortSide: 200, width: 100, height: 200 },
      [0, 50, 100, 150],
      [200, 100, 400, 300],
    ],
  ])('coordinates go back through %s', (_, shape, options, given, expected) => {
    expect(preprocess(zeros(shape), options).transform.toSource(tensor(given)).toArray()).toEqual(expected);
  });
});

describe('OpenVINO', () => {
  test('linear has half-pixel centres, and no antialiasing', () => {
    const column = tensor([0, 2, 4, 6], { shape: [1, 4, 1, 1] });
    expect(flat(resize(column, { width: 1, height: 2, layout: 'NHWC' }))).toEqual([1, 5]);
    const rows = arange(6).astype('float32').broadcastTo([1, 1, 2, 6]);
    expect(flat(resize(rows, { width: 2, height: 2, layout: 'NCHW' }))).toEqual([1, 4, 1, 4]);
  });

  test("its nearest samples at pixel centres, as Pillow's does", () => {
    const image = tensor([0, 1, 2, 3, 2]).reshape([1, 1, 5, 1]).add(arange(5));
    const resized = resize(image, { width: 4, height: 4, filter: 'pillow-nearest', layout: 'NCHW' });
    expect(flat(resized)).toEqual([0, 1, 3, 4, 1, 2, 4, 5, 3, 4, 6, 7, 2, 3, 5, 6]);
    // Unlike its nearest, which takes the first of each pair.
    expect(flat(resize(tensor([[0, 1, 2, 3]]), { width: 2, height: 1, filter: 'pillow-nearest' }))).toEqual([
      1, 3,
    ]);
  });

  test('its crop with negative ends is an index', () => {
    const cropped = arange(256).reshape([4, 4, 4, 4]).index('1:-1', '1:-1', '1:-1', '1:-1');
    expect(flat(cropped)).toEqual([
      85, 86, 89, 90, 101, 102, 105, 106, 149, 150, 153, 154, 165, 166, 169, 170,
    ]);
  });
});
