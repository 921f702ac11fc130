// Pixels as decoders hand them over, and what becomes of their alpha.
const sharp = require('sharp');
const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { FILTERS, OPENCV_FILTERS, expectWithin, noise, packedRgb, randomOptions } = require('./images.js');

const oracle = python('images');

const asRgb = (t) => (t.shape[2] > 2 ? t.index('...', ':3') : t.index('...', ':1').tile([1, 1, 3]));

describe.each([1, 2, 3, 4])('%i channels', (channels) => {
  const [width, height] = [13, 7];
  const image = noise(new Random(channels), [height, width, channels]);
  const expected = () => NdArray.of(asRgb(image.toTensor()));

  test('are taken as sharp gives them', async () => {
    const colorspace = channels > 2 ? 'srgb' : 'b-w';
    const png = await sharp(image.data, { raw: { width, height, channels } })
      .toColourspace(colorspace)
      .png()
      .toBuffer();
    const { data, info } = await sharp(png).raw().toBuffer({ resolveWithObject: true });
    expectWithin(tl.fromPixels({ data, info }), expected(), 0);
    expectWithin(tl.fromPixels({ data, ...info }), expected(), 0);
  });

  test.each([{ fill: [1, 2, 3] }, { border: 'reflect' }])('lose their alpha in a crop with %j', (outside) => {
    const options = { crop: { x: -2, y: -1, width: 17, height: 9 }, ...outside };
    const { tensor } = tl.preprocess({ data: image.data, width, height, channels }, options);
    expectWithin(tensor, NdArray.of(tl.preprocess(asRgb(image.toTensor()), options).tensor), 0);
  });

  test('are taken as transformers.js keeps them', () => {
    class RawImage {
      data = Uint8ClampedArray.from(image.data);
      width = width;
      height = height;
      channels = channels;
    }
    expectWithin(tl.fromPixels(new RawImage()), expected(), 0);
  });
});

test("sharp's grey is taken, and its CMYK and 16-bit samples are refused", async () => {
  const flat = () => sharp({ create: { width: 4, height: 2, channels: 3, background: '#777' } }).grayscale();
  const gray = await flat().raw().toBuffer({ resolveWithObject: true });
  expect([gray.info.channels, tl.fromPixels(gray).get([1, 3, 2])]).toEqual([1, 0x77]);
  const deep = await flat().raw({ depth: 'ushort' }).toBuffer({ resolveWithObject: true });
  expect(() => tl.fromPixels(deep)).toThrow("depth must be 'uchar', got 'ushort'");
  const red = sharp({ create: { width: 4, height: 2, channels: 3, background: 'red' } });
  const cmyk = await red.toColourspace('cmyk').raw().toBuffer({ resolveWithObject: true });
  expect(() => tl.fromPixels(cmyk)).toThrow('convert CMYK');
});

test("RGBA stays RGBA beside a count of the file's channels", () => {
  const decoded = { data: Uint8Array.of(1, 2, 3, 255, 4, 5, 6, 255), width: 2, height: 1, channels: 3 };
  for (const source of [decoded, { ...decoded, rowStride: 8 }])
    expect([...tl.fromPixels(source).toTypedArray()]).toEqual([1, 2, 3, 4, 5, 6]);
});

/** Options for a picture of this size, with any filter or else a warp. */
function anyOptions(random, width, height) {
  const options = randomOptions(random, width, height);
  if (random.chance(0.8)) return { ...options, filter: random.pick([...FILTERS, ...OPENCV_FILTERS]) };
  const warp = tl.rotationMatrix({ x: width / 2, y: height / 2, degrees: random.float(0, 360) });
  const filter = random.pick(['nearest', 'bilinear', 'bicubic']);
  return { warp, width: 19, height: 17, filter, channels: options.channels, fill: options.fill };
}

test("'bgr' gives what the same pixels give as RGB", () => {
  const random = new Random('bgr');
  for (let i = 0; i < 100; i++) {
    tl.scope(() => {
      const image = noise(random, [random.int(1, 40), random.int(1, 40), 3]);
      const rgb = packedRgb(image);
      const options = anyOptions(random, rgb.width, rgb.height);
      const bgr = { ...rgb, data: image.toTensor().flip(2).toTypedArray(), format: 'bgr' };
      const expected = NdArray.of(tl.preprocess(rgb, options).tensor);
      expectWithin(
        tl.preprocess(bgr, options).tensor,
        expected,
        options.channels === 'gray' ? 1e-4 : 0,
        options,
      );
    });
  }
});

describe('background', () => {
  test("is Pillow's alpha_composite for every value and alpha", async () => {
    const bytes = tl.arange(256).astype('uint8');
    const image = tl.stack(
      [bytes, bytes, bytes, bytes.expandDims(1)].map((t) => t.broadcastTo([256, 256])),
      2,
    );
    for (const background of [
      [255, 0, 128],
      [1, 114, 254],
    ]) {
      const { tensor } = tl.preprocess(image, { background, layout: 'NHWC' });
      expectWithin(tensor.squeeze(0), await oracle.over_background(image, background), 0);
    }
  });

  test('comes before all else, for any source with alpha', async () => {
    const random = new Random('background');
    const cases = Array.from({ length: 200 }, () => {
      const [height, width] = [random.int(1, 40), random.int(1, 40)];
      const options = anyOptions(random, width, height);
      const level = random.int(0, 255);
      const color = options.channels === 'gray' ? [level, level, level] : [...random.bytes(3)];
      return { image: noise(random, [height, width, random.pick([2, 4])]), color, options };
    });
    const results = await oracle.each(
      'over_background',
      cases.map(({ image, color }) => [image, color]),
    );
    cases.forEach(({ image, color, options }, i) =>
      tl.scope(() => {
        const [height, width, channels] = image.shape;
        const background = { rgb: color, bgr: color.toReversed(), gray: color[0] }[options.channels];
        const sources = [{ data: image.data, width, height, channels }];
        if (channels === 4) {
          const bgra = image.toTensor().take([2, 1, 0, 3], 2).toTypedArray();
          sources.push({ data: bgra, width, height, format: 'bgra' }, image.toTensor().T.clone().T);
        }
        const expected = NdArray.of(tl.preprocess(results[i].toTensor(), options).tensor);
        for (const source of sources) {
          const { tensor } = tl.preprocess(source, { ...options, background });
          expectWithin(tensor, expected, options.channels === 'gray' ? 1e-4 : 0, [image.shape, options]);
        }
      }),
    );
  });

  test('changes nothing without alpha', () => {
    const source = { data: Uint8Array.of(1, 2, 3), width: 1, height: 1, format: 'rgb' };
    expect([...tl.preprocess(source, { background: 255 }).tensor.toTypedArray()]).toEqual([1, 2, 3]);
  });
});
