// What the tests of the image ops share.

const { scope, stack, zeros } = require('tensorlane');
const { NdArray } = require('../../reference/nd-array.js');
const { Random } = require('../../reference/random.js');

const TORCH_FILTERS = ['nearest', 'bilinear', 'bicubic', 'area'];
const PILLOW_FILTERS = ['pillow-nearest', 'pillow-bilinear', 'pillow-bicubic', 'pillow-lanczos'];
const OPENCV_FILTERS = ['opencv-nearest', 'opencv-bilinear', 'opencv-bicubic', 'opencv-area'];
const FILTERS = [...TORCH_FILTERS, ...PILLOW_FILTERS];

/** Noise, which hides no misplaced tap. Floats are from 0 to 255 too. */
function noise(random, shape, dtype = 'uint8') {
  const size = shape.reduce((a, b) => a * b, 1);
  return new NdArray(dtype, shape, dtype === 'uint8' ? random.bytes(size) : random.floats(size, 0, 255));
}

const packedRgb = ({ data, shape: [height, width] }) => ({ data, width, height, format: 'rgb' });

/** A tensor with the values of `array`, in memory that is at random dense, transposed, reversed or stepped. */
function inAnyView(random, array) {
  const dense = array.toTensor();
  if (random.chance(0.4)) return dense;
  const order = random.shuffle([...array.shape.keys()]);
  const steps = order.map(() => random.pick([1, 1, -1, 2]));
  const room = zeros(
    order.map((axis, i) => array.shape[axis] * Math.abs(steps[i])),
    { dtype: array.dtype },
  );
  const view = room
    .index(...steps.map((step) => ({ step })))
    .transpose(order.map((_, axis) => order.indexOf(axis)));
  view.assign(dense);
  return view;
}

/** Calls `op(image, layout)` on an HWC array in any layout and view, and gives its result as HWC again. */
function inAnyLayout(random, array, op) {
  const layout = random.pick(['HWC', 'CHW', 'NHWC', 'NCHW']);
  const [isPlanar, isBatch] = [layout.endsWith('W'), layout.length === 4];
  let image = array.toTensor().transpose(isPlanar ? [2, 0, 1] : [0, 1, 2]);
  // The picture is the second of the batch.
  if (isBatch) image = stack([image.flip(), image]);
  let result = op(inAnyView(random, NdArray.of(image)), layout);
  if (isBatch) result = result.index(1);
  return result.transpose(isPlanar ? [1, 2, 0] : [0, 1, 2]);
}

/** Throws unless the shapes are equal and every value is within `tolerance`. `context` goes into the message. */
function expectWithin(tensor, expected, tolerance, context) {
  const refuse = (got, wanted) => {
    throw new Error(`Got ${got}, not ${wanted}, for ${JSON.stringify(context)}`);
  };
  if (String(tensor.shape) !== String(expected.shape)) refuse(`shape ${tensor.shape}`, expected.shape);
  const [values, wanted] = [tensor.toTypedArray('float64'), expected.data];
  for (let i = 0; i < values.length; i++) {
    const error = values[i] - wanted[i];
    if (!(error <= tolerance && error >= -tolerance)) refuse(`${values[i]} at ${i}`, wanted[i]);
  }
}

/** Lays rows of `width` samples out as a camera does: noise in the gaps, and nothing after the last sample. */
function withStrides(random, samples, width, { pixelBytes = 1, pixelStride = pixelBytes, padding = 0 }) {
  const height = samples.length / pixelBytes / width;
  const rowStride = width * pixelStride + padding;
  const data = random.bytes((height - 1) * rowStride + (width - 1) * pixelStride + pixelBytes);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      for (let i = 0; i < pixelBytes; i++) data[y * rowStride + x * pixelStride + i] = samples[at++];
  }
  return { data, rowStride, pixelStride };
}

/** Seeded options of `preprocess`, up to but without the dtype. */
function randomOptions(random, width, height) {
  const options = { filter: random.pick(FILTERS), channels: random.pick(['rgb', 'bgr', 'gray']) };
  const perChannel = (low, high) =>
    options.channels === 'gray' || random.chance(0.3)
      ? random.float(low, high)
      : [0, 1, 2].map(() => random.float(low, high));
  if (random.chance()) {
    const [x, y] = [random.int(0, width - 1), random.int(0, height - 1)];
    options.crop = { x, y, width: random.int(1, width - x), height: random.int(1, height - y) };
  }
  if (random.chance(0.7)) options.rotate = random.pick([0, 90, 180, 270]);
  if (random.chance(0.85)) options.width = random.int(1, 70);
  if (random.chance(0.85)) options.height = random.int(1, 70);
  if (random.chance(0.8)) options.fit = random.pick(['stretch', 'letterbox', 'cover']);
  if (random.chance()) options.fill = perChannel(0, 255);
  if (random.chance()) options.layout = random.pick(['NCHW', 'NHWC']);
  if (random.chance())
    Object.assign(options, { scale: 1 / 255, mean: perChannel(0.3, 0.6), std: perChannel(0.2, 0.5) });
  return options;
}

/** Resizes noise of each of `sizes` in Python, and hands each case to `check`. */
async function forEachResize(oracle, sizes, filter, dtype, check) {
  const random = new Random(`${filter} ${dtype}`);
  const cases = sizes(random).map(([h, w, c, ...size]) => [
    noise(random, [h, w, c], dtype),
    ...size.reverse(),
    filter,
  ]);
  const results = await oracle.each('resize', cases);
  cases.forEach(([image, width, height], i) =>
    scope(() => check(image, { width, height, filter }, results[i], random)),
  );
}

module.exports = {
  FILTERS,
  OPENCV_FILTERS,
  PILLOW_FILTERS,
  TORCH_FILTERS,
  expectWithin,
  forEachResize,
  inAnyLayout,
  inAnyView,
  noise,
  packedRgb,
  randomOptions,
  withStrides,
};
