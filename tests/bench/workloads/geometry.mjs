// Warps, filters and regions. The pixels start in each library's own memory, except in the job.

import { natively, randomInput, tensorlane } from '../contenders.mjs';
import { inverseOf, plainFace } from './pixel-loops.mjs';

/** They turn the middle of a 1080p frame by 20 degrees and shrink it to 0.8, and the second tilts it too. */
export const AFFINE = [
  [0.752, 0.274, -550],
  [-0.274, 0.752, 177],
];
const PERSPECTIVE = [...AFFINE, [0.00008, -0.00012, 1]];
const FACE = [
  [0.37, 0.1, -355],
  [-0.1, 0.37, -48],
];

/** Smooth, so that a peer which rounds positions to 1/32 of a pixel still passes the check. */
export function waves([height, width, channels]) {
  const level = (_, i) =>
    128 +
    60 * Math.sin((((i / channels) % width) | 0) / 9 + (i % channels)) +
    60 * Math.sin(((i / channels / width) | 0) / 7);
  return {
    values: Uint8Array.from({ length: height * width * channels }, level),
    shape: [height, width, channels],
  };
}

/** As a text detector marks a tilted page: about 100 words in 24 lines. */
export function textMap(side) {
  const isInk = (_, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    const [along, down] = [x + 0.1 * y, y - 0.1 * x];
    const line = Math.floor(down / 36);
    return Number(
      x > 40 && x < side - 40 && line >= 0 && line < 24 && down % 36 < 13 && (along + 67 * line) % 240 < 215,
    );
  };
  return { values: Uint8Array.from({ length: side * side }, isInk), shape: [side, side] };
}

/** Reads each RGBA pixel as one word, and blends two channels with each multiplication, by weights of 8 bits. */
function plainWarp({ values, shape: [height, width] }, matrix, side) {
  const [a, b, c, d, e, f, g, h, i] = inverseOf(matrix);
  const isAffine = matrix.length === 2;
  const pixels = new Int32Array(values.buffer);
  const out = new Int32Array(side * side);
  const mix = (p, q, share) =>
    ((Math.imul(p & 0xff00ff, 256 - share) + Math.imul(q & 0xff00ff, share) + 0x800080) >>> 8) & 0xff00ff;
  for (let y = 0, to = 0; y < side; y++) {
    for (let x = 0; x < side; x++, to++) {
      const scale = isAffine ? 256 : 256 / (g * x + h * y + i);
      const across = ((a * x + b * y + c) * scale + 0.5) | 0;
      const down = ((d * x + e * y + f) * scale + 0.5) | 0;
      if (across < 0 || down < 0 || across >> 8 >= width - 1 || down >> 8 >= height - 1) continue;
      const at = (down >> 8) * width + (across >> 8);
      const [right, lower] = [across & 255, down & 255];
      const p = pixels[at];
      const q = pixels[at + 1];
      const r = pixels[at + width];
      const s = pixels[at + width + 1];
      out[to] =
        mix(mix(p, q, right), mix(r, s, right), lower) |
        (mix(mix(p >> 8, q >> 8, right), mix(r >> 8, s >> 8, right), lower) << 8);
    }
  }
  return new Uint8Array(out.buffer);
}

/**
 * `ours(tl, tensor, input)`, each of `opencv`, as `(cv, source, result, input)`, and `plain(input)` do the work, and `native` is its
 * Python. Native OpenCV gives the right answer, or in a browser OpenCV.js.
 */
function race({ name, required, input: makeInput, tolerance = 0, ours, opencv, plain, native }) {
  async function prepare({ tl, opencv: load }) {
    const input = makeInput();
    const [cv, t] = [await load(), tl.tensor(input.values, { shape: input.shape })];
    const [height, width, channels = 1] = input.shape;
    const source = new cv.Mat(height, width, cv[`CV_8UC${channels}`]);
    source.data.set(input.values);
    const contenders = { tensorlane: ours(tl, t, input), 'plain loop': plain && { run: () => plain(input) } };
    for (const [variant, work] of Object.entries(opencv)) {
      const run = (result = new cv.Mat()) => work(cv, source, result, input) ?? result;
      const read = (result) => (result instanceof cv.Mat ? result.data : result);
      contenders[variant] = { run, read, free: (result) => result.delete?.() };
    }
    const setUp = 'import cv2; cv2.setNumThreads(1)';
    const python = (contenders['native OpenCV'] = await natively('opencv', input, { setUp, work: native }));
    const judge = python || contenders['OpenCV.js'];
    const expected = Float32Array.from((judge.read ?? ((values) => values))(await judge.run()));
    return {
      expected,
      tolerance,
      contenders,
      cleanUp: () => (t.dispose(), source.delete(), python?.close?.()),
    };
  }
  return { name, required, prepare };
}

/** Runs `work` with OpenCV objects, and frees them. */
export function using(objects, work) {
  try {
    return work(...objects);
  } finally {
    for (const object of objects) object.delete();
  }
}

const matrixOf = (cv, rows) => cv.matFromArray(rows.length, 3, cv.CV_64F, rows.flat());

const warping = (kind, matrix, [width, height], side) => {
  const call = `warp${matrix.length === 2 ? 'Affine' : 'Perspective'}`;
  return race({
    name: `${kind} warp, ${width}×${height} RGBA to ${side}²`,
    required: 2.5,
    input: () => waves([height, width, 4]),
    // It is relative, and the darkest level is 8: peers that round positions or weights may be one off.
    tolerance: 1 / 8,
    ours: (tl, t) => tensorlane(() => tl.warp(t, matrix, { width: side, height: side })),
    opencv: {
      'OpenCV.js': (cv, source, result) =>
        using([matrixOf(cv, matrix)], (m) => cv[call](source, result, m, new cv.Size(side, side))),
    },
    plain: (input) => plainWarp(input, matrix, side),
    native: `cv2.${call}(x, np.array(${JSON.stringify(matrix)}), (${side}, ${side}))`,
  });
};

const resizing = (filter, method, required) =>
  race({
    name: `${filter}, 1919×1079 RGB to 640×360`,
    required,
    input: () => waves([1079, 1919, 3]),
    tolerance: filter === 'opencv-bilinear' ? 0 : 1 / 8,
    ours: (tl, t) => tensorlane(() => tl.resize(t, { width: 640, height: 360, filter })),
    opencv: {
      'OpenCV.js': (cv, source, result) => cv.resize(source, result, new cv.Size(640, 360), 0, 0, cv[method]),
    },
    native: `cv2.resize(x, (640, 360), interpolation=cv2.${method})`,
  });

export const opencvFilters = [
  resizing('opencv-bilinear', 'INTER_LINEAR', 2.5),
  resizing('opencv-area', 'INTER_AREA', 2.5),
  resizing('opencv-bicubic', 'INTER_CUBIC'),
  resizing('opencv-nearest', 'INTER_NEAREST'),
];

const grey = (width, height) => () => randomInput([height, width], { dtype: 'uint8' });

const blurring = (width, height) =>
  race({
    name: `Gaussian blur, sigma 3, ${width}×${height} grey`,
    required: 6,
    input: grey(width, height),
    tolerance: 0.02,
    ours: (tl, t) => tensorlane(() => tl.gaussianBlur(t, { sigma: 3 }), { tolerance: 0 }),
    opencv: {
      'OpenCV.js': (cv, source, result) => cv.GaussianBlur(source, result, new cv.Size(0, 0), 3),
      'OpenCV.js sepFilter2D': (cv, source, result) => {
        const bell = Array.from({ length: 19 }, (_, i) => Math.exp(-((i - 9) ** 2) / 18));
        const total = bell.reduce((a, b) => a + b);
        const taps = cv.matFromArray(
          19,
          1,
          cv.CV_32F,
          bell.map((weight) => weight / total),
        );
        using([taps], () => cv.sepFilter2D(source, result, -1, taps, taps));
      },
    },
    native: 'cv2.GaussianBlur(x, (0, 0), 3)',
  });

const boxBlurring = race({
  name: 'box blur, 15×15, 1920×1080 grey',
  input: grey(1920, 1080),
  tolerance: 0.02,
  ours: (tl, t) => tensorlane(() => tl.boxBlur(t, { size: 15 })),
  opencv: { 'OpenCV.js': (cv, source, result) => cv.blur(source, result, new cv.Size(15, 15)) },
  native: 'cv2.blur(x, (15, 15))',
});

const dilating = (width, height) =>
  race({
    name: `dilate, 7×7, ${width}×${height} grey`,
    required: 10,
    input: grey(width, height),
    ours: (tl, t) => tensorlane(() => tl.dilate(t, { size: 7 })),
    opencv: {
      'OpenCV.js': (cv, source, result) =>
        using([cv.Mat.ones(7, 7, cv.CV_8U)], (square) => cv.dilate(source, result, square)),
    },
    native: 'cv2.dilate(x, np.ones((7, 7), np.uint8))',
  });

const labelling = (side) =>
  race({
    name: `components with statistics, a text map of ${side}²`,
    required: 6,
    input: () => textMap(side),
    ours: (tl, t) => tensorlane(() => tl.connectedComponents(t), { read: ({ count }) => [count + 1] }),
    opencv: {
      'OpenCV.js': (cv, source, labels) =>
        using([labels, new cv.Mat(), new cv.Mat()], (...results) => [
          cv.connectedComponentsWithStats(source, ...results),
        ]),
      'OpenCV.js, labels alone': (cv, source, labels) =>
        using([labels], () => [cv.connectedComponents(source, labels)]),
    },
    native: 'cv2.connectedComponentsWithStats(x)[0]',
  });

/** Calls `read` with the outer contours that OpenCV.js finds. */
export const withContours = (cv, source, hierarchy, read) =>
  using([new cv.MatVector(), hierarchy], (contours) => {
    cv.findContours(source, contours, hierarchy, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE);
    return read(contours);
  });

const NATIVE_CONTOURS = 'cv2.findContours(x, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]';

const tracing = (side) =>
  race({
    name: `contours, a text map of ${side}²`,
    required: 4,
    input: () => textMap(side),
    ours: (tl, t) => tensorlane(() => tl.findContours(t), { read: (contours) => [contours.length] }),
    opencv: {
      'OpenCV.js': (cv, source, result) => withContours(cv, source, result, (contours) => [contours.size()]),
    },
    native: `len(${NATIVE_CONTOURS})`,
  });

export const faceJob = race({
  name: 'a face in a 1080p frame to an aligned 112² input',
  required: 1.5,
  input: () => waves([1080, 1920, 4]),
  tolerance: 0.01,
  ours: (tl, _, { values: data }) => {
    const frame = { data, width: 1920, height: 1080 };
    const landmarks = [[900, 500], [1010, 520], [950, 570], [905, 610], [985, 630]]; // prettier-ignore
    const template = landmarks.map(([x, y]) => FACE.map(([a, b, c]) => a * x + b * y + c));
    // The others are given the matrix.
    const align = () => {
      const warp = tl.estimateTransform(landmarks, template, 'similarity');
      return tl.preprocess(frame, { warp, width: 112, height: 112, scale: 1 / 255, mean: 0.5, std: 0.5 });
    };
    return { run: () => tl.scope(() => align().tensor.toTypedArray()) };
  },
  opencv: {
    'OpenCV.js': (cv, source, face, { values }) =>
      using([face, matrixOf(cv, FACE)], (_, matrix) => {
        source.data.set(values);
        cv.warpAffine(source, face, matrix, new cv.Size(112, 112));
        cv.cvtColor(face, face, cv.COLOR_RGBA2RGB);
        const mean = [127.5, 127.5, 127.5, 0];
        return using([cv.blobFromImage(face, 1 / 127.5, face.size(), mean)], (blob) => blob.data32F.slice());
      }),
  },
  plain: (input) => plainFace(input, FACE, 112),
  native: `cv2.dnn.blobFromImage(cv2.warpAffine(x, np.array(${JSON.stringify(FACE)}), (112, 112))[..., :3], 1 / 127.5, mean=[127.5] * 3)`,
});

export const geometry = [
  warping('affine', AFFINE, [1920, 1080], 640),
  warping('perspective', PERSPECTIVE, [1920, 1080], 640),
  warping('affine', AFFINE, [1919, 1079], 639),
  blurring(1920, 1080),
  blurring(1919, 1079),
  boxBlurring,
  dilating(1920, 1080),
  dilating(1919, 1079),
  labelling(960),
  labelling(959),
  tracing(960),
  tracing(959),
];
