// From an ordinary array of pixels to a model's input. Each contender's copy into its own memory counts.

import { natively, randomInput, tensorlane } from '../contenders.mjs';
import { AFFINE } from './geometry.mjs';
import { onTwoThreads } from './own.mjs';
import { FILL, pictureRows, plainLetterbox, SIDE } from './pixel-loops.mjs';

export const randomPixels = (width, height, channels) => ({
  data: randomInput([height, width, channels], { dtype: 'uint8' }).values,
  width,
  height,
});

export function openCvLetterbox(cv, image) {
  const { rows, top } = pictureRows(image);
  const [source, resized, padded] = [
    new cv.Mat(image.height, image.width, cv.CV_8UC4),
    new cv.Mat(),
    new cv.Mat(),
  ];
  source.data.set(image.data);
  cv.resize(source, resized, new cv.Size(SIDE, rows), 0, 0, cv.INTER_LINEAR);
  cv.cvtColor(resized, resized, cv.COLOR_RGBA2RGB);
  cv.copyMakeBorder(resized, padded, top, SIDE - rows - top, 0, 0, cv.BORDER_CONSTANT, [FILL, FILL, FILL, 0]);
  const blob = cv.blobFromImage(padded, 1 / 255);
  for (const step of [source, resized, padded]) step.delete();
  return blob;
}

/** The channels are dropped after the resize, where there are fewer pixels. */
export function tfjsLetterbox(tf, image) {
  const { rows, top } = pictureRows(image);
  return tf.tidy(() => {
    const source = tf.tensor3d(new Float32Array(image.data), [image.height, image.width, 4]);
    const rgb = tf.slice(tf.image.resizeBilinear(source, [rows, SIDE], false, true), 0, [-1, -1, 3]);
    const planes = tf.pad(
      tf.transpose(rgb, [2, 0, 1]),
      [
        [0, 0],
        [top, SIDE - rows - top],
        [0, 0],
      ],
      FILL,
    );
    return tf.mul(planes, 1 / 255);
  });
}

const letterbox = (width, height) => ({
  name: `preprocess, ${width}×${height} RGBA to a 640² letterbox`,
  required: 3,
  async prepare({ tl, opencv, tfjs }) {
    const image = randomPixels(width, height, 4);
    const [cv, tf] = [await opencv(), await tfjs()];
    return {
      expected: plainLetterbox(image),
      // The plain loop keeps positions in float64, and the others in float32.
      tolerance: 3e-4,
      contenders: {
        tensorlane: tensorlane(() => tl.preprocess(image, tl.presets.yolo).tensor),
        'plain loop': { run: () => plainLetterbox(image) },
        'OpenCV.js': {
          run: () => openCvLetterbox(cv, image),
          read: (blob) => blob.data32F,
          free: (blob) => blob.delete(),
          tolerance: 1 / 255, // It rounds to bytes.
        },
        tfjs: { run: () => tfjsLetterbox(tf, image), read: (t) => t.dataSync(), free: (t) => t.dispose() },
      },
    };
  },
});

const BICUBIC = { width: 224, height: 224, filter: 'pillow-bicubic' };

const pillowBicubic = (width, height) => ({
  name: `Pillow-exact bicubic, ${width}×${height} RGB to 224²`,
  required: 2,
  needs: 'node',
  async prepare({ tl }) {
    const image = randomPixels(width, height, 3);
    const pillow = await natively(
      'oracles',
      { values: image.data, shape: [height, width, 3] },
      {
        setUp: 'from PIL import Image; image = Image.fromarray(x)',
        work: `image.resize((${BICUBIC.width}, ${BICUBIC.height}), Image.BICUBIC)`,
      },
    );
    // Pillow's image is in its own memory too.
    const pixels = tl.tensor(image.data, { shape: [height, width, 3] });
    return {
      expected: await pillow.run(),
      tolerance: 0,
      contenders: {
        tensorlane: tensorlane(() => tl.resize(pixels, BICUBIC)),
        'native Pillow': { ...pillow, isNative: false },
      },
      cleanUp: () => (pixels.dispose(), pillow.close()),
    };
  },
});

export const preprocessRound = letterbox(1920, 1080);
// A third of 1920 by 1080 falls on whole pixels, so only here does each result need four.
export const preprocessOdd = letterbox(1919, 1079);
export const againstPillow = [pillowBicubic(1920, 1080), pillowBicubic(1919, 1079)];

const frame = (channels) => (random, tl) => [random([1080, 1920, channels], { dtype: 'uint8' }), tl];

export const imageThreads = [
  onTwoThreads('affine warp, 1920×1080 RGBA to 640²', 1.7, frame(4), (t, tl) =>
    tl.warp(t, AFFINE, { width: SIDE, height: SIDE }),
  ),
  onTwoThreads('Gaussian blur, sigma 3, 1920×1080 grey', 1 / 1.05, frame(1), (t, tl) =>
    tl.gaussianBlur(t, { sigma: 3 }),
  ),
  onTwoThreads('Pillow-exact bicubic, 1920×1080 RGB to 224²', 1.7, frame(3), (t, tl) =>
    tl.resize(t, BICUBIC),
  ),
  onTwoThreads(
    'preprocess, 1920×1080 RGBA to a 640² letterbox',
    1 / 1.05,
    frame(4),
    (t, tl) => tl.preprocess(t, tl.presets.yolo).tensor,
  ),
];

/** The frame that is turned lies on its side, so that both make the same picture. */
const turned = (format, channels) => ({
  name: `preprocess, 1919×1079 ${format.toUpperCase()} to a 640² letterbox, turned by 90°`,
  required: 0.5,
  prepare({ tl }) {
    const upright = { ...randomPixels(1919, 1079, channels), format };
    const data = tl.scope(() =>
      tl
        .tensor(upright.data, { shape: [1079, 1919, channels] })
        .swapAxes(0, 1)
        .flip(0)
        .toTypedArray(),
    );
    const lying = { data, width: 1079, height: 1919, format };
    const unturned = () => tl.preprocess(upright, tl.presets.yolo).tensor;
    const contenders = {
      tensorlane: tensorlane(() => tl.preprocess(lying, { ...tl.presets.yolo, rotate: 90 }).tensor),
      unturned: tensorlane(unturned),
    };
    return { expected: tl.scope(() => unturned().toTypedArray()), tolerance: 0, contenders };
  },
});

export const turnedFrames = [turned('rgba', 4), turned('rgb', 3)];
