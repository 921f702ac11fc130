const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const rgba = { data: new Uint8Array(6 * 4 * 4), width: 6, height: 4 };
const plane = (length, rowStride, pixelStride) => ({ data: new Uint8Array(length), rowStride, pixelStride });
const yuv = { y: plane(15, 5), u: plane(6, 3), v: plane(11, 6, 2), width: 5, height: 3 };

const from = (source) => () => tl.preprocess(source);
const asking = (options) => () => tl.preprocess(rgba, typeof options === 'function' ? options() : options);
const resizing = (shape, options, dtype) => () =>
  tl.resize(tl.zeros(shape, { dtype }), { width: 2, height: 2, ...options });

function transferred() {
  const data = new Uint8Array(96);
  const crop = {
    get x() {
      structuredClone(data.buffer, { transfer: [data.buffer] });
      return 0;
    },
    y: 0,
    width: 2,
    height: 2,
  };
  return tl.preprocess({ ...rgba, data }, { crop });
}

const refusals = {
  'invalid-argument': [
    [/^preprocess: the source must be .*got undefined/, from(undefined)],
    [/await readPixels\(\).*Promise/, from(Promise.resolve(rgba))],
    [/await readPixels\(\)/, from({ width: 6, height: 4 })],
    [/^fromPixels: the source must be/, () => tl.fromPixels(rgba.data)],
    [/data must be a typed array/, from({ ...rgba, data: [1, 2, 3] })],
    [/too short: it has 95 bytes.*'rgba' take 96/, from({ ...rgba, data: new Uint8Array(95) })],
    [/too short: it has 0 bytes/, from({ ...rgba, data: new Uint8Array(0) })],
    [
      /too long: it has 96 bytes.*'rgb' take 72; check format, or give rowStride/,
      from({ ...rgba, format: 'rgb' }),
    ],
    [/too short.*rowStride 25 need 99/, from({ ...rgba, rowStride: 25 })],
    [/too short/, from({ ...rgba, rowStride: 2 ** 52 })],
    [/rowStride is 23, but a row of data takes 24/, from({ ...rgba, rowStride: 23 })],
    [/rowStride is -24/, from({ ...rgba, rowStride: -24 })],
    [/format must be one of 'rgba'.*got 'raw'/, from({ ...rgba, format: 'raw' })],
    [/width must be at least 1, got 0/, from({ ...rgba, width: 0 })],
    [/height must be an integer, got 1.5/, from({ ...rgba, height: 1.5 })],
    [/y.data is too short: it has 14 bytes/, from({ ...yuv, y: plane(14, 5) })],
    [/u.data is too short.*3 x 2 pixels/, from({ ...yuv, u: plane(5, 3) })],
    [/v.data is too short.*need 11/, from({ ...yuv, v: plane(10, 6, 2) })],
    [/rowStride is 3, but a row of v.data takes 5/, from({ ...yuv, v: plane(99, 3, 2) })],
    [/pixelStride must be positive/, from({ ...yuv, v: plane(99, 6, 0) })],
    [/u must be a plane/, from({ ...yuv, u: new Uint8Array(6) })],
    [/matrix must be one of 'bt601', 'bt709'/, from({ ...yuv, matrix: 'bt2020' })],
    [/pixels were transferred/, transferred],
    [/unknown key 'size'/, asking({ size: 224 })],
    [/options must be an object/, asking([224, 224])],
    [
      /crop of 3 x 2 pixels at \(4, 0\) reaches outside the 6 x 4 image/,
      asking({ crop: { x: 4, y: 0, width: 3, height: 2 } }),
    ],
    [/reaches outside/, asking({ crop: { x: 0, y: -1, width: 1, height: 1 } })],
    [/reaches outside/, asking({ crop: { x: 2 ** 32, y: 0, width: 1, height: 1 } })],
    [/crop is empty/, asking({ crop: { x: 0, y: 0, width: 0, height: 1 } })],
    [/outside.*give fill or border/, asking({ crop: { x: 5.5, y: 0, width: 0.6, height: 1 } })],
    [/crop must be finite/, asking({ crop: { x: NaN, y: 0, width: 1, height: 1 }, fill: 0 })],
    [/crop is empty/, asking({ crop: { x: 2, y: 0, width: 1e-20, height: 1 } })],
    [/border is for a warp or a crop/, asking({ ...tl.presets.yolo, border: 'edge' })],
    [/longSide and fit/, asking({ ...tl.presets.yolo, longSide: 9 })],
    [/multipleOf and fit 'cover'/, asking({ width: 9, height: 9, fit: 'cover', multipleOf: 2 })],
    [/cropOrPad and width/, asking({ ...tl.presets.clip, cropOrPad: { width: 9, height: 9 } })],
    [/longSide must be at least 1/, asking({ longSide: 0 })],
    [/multipleOf must be at least 1/, asking({ multipleOf: -32 })],
    [/cropOrPad must be \{ width, height \}/, asking({ cropOrPad: { width: 9 } })],
    [/each side of cropOrPad must be at least 1/, asking({ cropOrPad: { width: 9, height: 0 } })],
    [/align must be one of 'center', 'topLeft'/, asking({ align: 'left' })],
    [/leave out align/, asking(() => ({ warp: tl.eye(3), width: 2, height: 2, align: 'topLeft' }))],
    [/background has 4 values/, asking({ background: [0, 0, 0, 255] })],
    [/channels must be 1, 2, 3 or 4, got 5/, from({ ...rgba, format: 'raw', channels: 5 })],
    [/depth must be 'uchar'/, from({ ...rgba, format: 'raw', channels: 2, depth: 'ushort' })],
    [/too long.*'rgb' take 72/, from({ ...rgba, format: 'raw', channels: 3 })],
    [/alignCorners needs filter/, resizing([4, 4], { alignCorners: true, filter: 'opencv-bilinear' })],
    [/rotate must be 0, 90, 180 or 270, got 45/, asking({ rotate: 45 })],
    [/width must be at least 1, got -3/, asking({ width: -3 })],
    [/shortSide and fit/, asking({ ...tl.presets.imagenet, fit: 'letterbox' })],
    [/filter must be one of .*'pillow-lanczos'.*, got 'lanczos'/, asking({ filter: 'lanczos' })],
    [/layout must be one of 'NCHW', 'NHWC'/, asking({ layout: 'CHW' })],
    [/std must not be zero/, asking({ scale: 1, std: [1, 0, 1] })],
    [/mean and std need scale/, asking({ mean: 0.5 })],
    [/mean has 2 values, but channels 'rgb' takes 1 or 3/, asking({ scale: 1, mean: [1, 2] })],
    [/has 3 values, but channels 'gray' takes 1/, asking({ ...tl.presets.clip, channels: 'gray' })],
    [/scale must be finite/, asking({ scale: Infinity })],
    [/fill must be finite/, asking({ fill: NaN })],
    [/^resize: height must be an integer, got undefined/, resizing([4, 4, 3], { height: undefined })],
    [/^resize: the source's height must be at least 1/, resizing([0, 4, 3])],
    [/^resize: the image must be a tensor/, () => tl.resize(rgba, { width: 2, height: 2 })],
    [
      /^toSource: the points or boxes must be a tensor/,
      () => tl.preprocess(rgba).transform.toSource({ x: 1, y: 2 }),
    ],
  ],
  shape: [
    [/shape \[3, 5, 5\].*transpose\(\)/, () => tl.preprocess(tl.zeros([3, 5, 5]))],
    [
      /out has shape \[3, 6, 4\], but the result has shape \[1, 3, 4, 6\]/,
      asking(() => ({ out: tl.zeros([3, 6, 4]) })),
    ],
    [/out has shape \[2, 3, 4, 6\]/, asking(() => ({ out: tl.zeros([2, 3, 4, 6]) }))],
    [/layout 'NCHW' has 4 axes, but the shape is \[4, 4, 3\]/, resizing([4, 4, 3], { layout: 'NCHW' })],
    [/layout 'HWC' has 3 axes/, resizing([1, 4, 4, 3])],
    [/no channel to pick/, () => tl.resizeArgmax(tl.zeros([2, 2, 0]), { width: 2, height: 2 })],
    [
      /^toTarget: the last axis must be 2 .* or 4/,
      () => tl.preprocess(rgba).transform.toTarget(tl.zeros([2, 5])),
    ],
  ],
  dtype: [
    [/data holds float32, not bytes/, from({ ...rgba, data: new Float32Array(96) })],
    [/the image is int32.*astype/, () => tl.preprocess(tl.zeros([2, 2, 3], { dtype: 'int32' }))],
    [/dtype bool cannot hold pixels/, asking({ dtype: 'bool' })],
    [/out is float32, but the result is uint8/, asking(() => ({ dtype: 'uint8', out: tl.zeros([3, 4, 6]) }))],
    [
      /out does not have the quantization/,
      asking(() => ({ quantization: { scale: 2 }, out: tl.zeros([3, 4, 6], { dtype: 'int8' }) })),
    ],
    [/background needs uint8/, () => tl.preprocess(tl.zeros([2, 2, 4]), { background: 0 })],
    [
      /out is uint8/,
      () => tl.resize(tl.zeros([4, 4]), { width: 2, height: 2, out: tl.zeros([2, 2], { dtype: 'uint8' }) }),
    ],
    [/'bilinear' does not take int32.*'nearest'/, resizing([4, 4], {}, 'int32')],
  ],
  'read-only': [[/read-only/, asking(() => ({ out: tl.zeros([1]).broadcastTo([3, 4, 6]) }))]],
  unsupported: [
    [
      /along the channels, not axis 2/,
      asking({ dtype: 'int8', quantization: { scale: [1, 2, 3, 4], axis: 2 } }),
    ],
  ],
  limit: [
    [/width is 16777217, past the limit/, asking({ width: 2 ** 24 + 1 })],
    [/the resized width is 25165824, past the limit/, asking({ height: 2 ** 24 })],
    [/crop pads the image/, asking({ crop: { x: -1e5, y: 1e5, width: 1, height: 1 }, fill: 0 })],
    [
      /crop pads the image/,
      asking({ crop: { x: 1e300, y: 0, width: 1e300, height: 1 }, fill: 0, width: 1, height: 1 }),
    ],
    [/more than the address space/, asking({ width: 1e6, height: 1e6 })],
  ],
};

const rows = Object.entries(refusals).flatMap(([code, cases]) => cases.map((entry) => [code, ...entry]));

test.each(rows)('%s: %s, and nothing leaks', (code, message, run) => {
  const { usedBytes } = tl.memory();
  expectRefusal(() => tl.scope(run), code, message);
  expect(tl.memory().usedBytes).toBe(usedBytes);
  expect(tl.fromPixels(yuv).shape).toEqual([3, 5, 3]);
});

test('a refused call leaves out as it was', () => {
  const out = tl.ones([3, 4, 6]);
  expect(asking({ out, scale: 1, std: [1, 1, 0] })).toThrow('std');
  expect(out.min().item()).toBe(1);
});

test('a getter may call preprocess itself', () => {
  const gray = (value) => ({ data: Uint8Array.of(value), width: 1, height: 1, format: 'gray' });
  const mean = Object.defineProperty([], 0, { get: () => tl.fromPixels(gray(2)).max().item() });
  expect(tl.preprocess(gray(7), { channels: 'gray', scale: 1, mean }).tensor.item()).toBe(5);
});
