// Whole jobs. Each goes from an ordinary array to an ordinary array, and ours is written as docs/recipes.md writes it.
// The letterbox and the overlay fill an array that they keep, as the camera loop does, and so does their plain loop.

import { filling, natively, randomInput } from '../contenders.mjs';
import { searchJobs } from './arrays.mjs';
import { soundJobs } from './audio.mjs';
import { fiveOpsJob } from './chains.mjs';
import { faceJob, textMap, using, waves, withContours } from './geometry.mjs';
import { openCvLetterbox, randomPixels, tfjsLetterbox } from './images.mjs';
import { clipLoop, overlayLoop, textBoxesLoop, yoloLoop } from './job-loops.mjs';
import { plainLetterbox } from './pixel-loops.mjs';

const OPENCV = 'import cv2; cv2.setNumThreads(1)';

const letterbox = {
  name: 'a 1919×1079 frame to a 640² letterbox',
  required: 2.5,
  async prepare({ tl, opencv, tfjs }) {
    const frame = randomPixels(1919, 1079, 4);
    const [cv, tf] = [await opencv(), await tfjs()];
    const input = new Float32Array(3 * 640 * 640);
    const rounded = { tolerance: 1 / 255 }; // OpenCV rounds to bytes.
    const python = await natively(
      'opencv',
      { values: frame.data, shape: [1079, 1919, 4] },
      {
        setUp: OPENCV,
        work:
          'cv2.dnn.blobFromImage(cv2.copyMakeBorder(cv2.cvtColor(cv2.resize(x, (640, 360)), cv2.COLOR_RGBA2RGB), ' +
          '140, 140, 0, 0, cv2.BORDER_CONSTANT, value=[114] * 3), 1 / 255)',
      },
    );
    const contenders = {
      tensorlane: filling(input, () =>
        tl.scope(() => tl.preprocess(frame, tl.presets.yolo).tensor.copyTo(input)),
      ),
      'plain loop': filling(input, () => plainLetterbox(frame, input)),
      'OpenCV.js': filling(
        input,
        () => using([openCvLetterbox(cv, frame)], (blob) => input.set(blob.data32F)),
        rounded,
      ),
      tfjs: filling(input, () => tf.tidy(() => input.set(tfjsLetterbox(tf, frame).dataSync()))),
      'native OpenCV': python && { ...python, ...rounded },
    };
    // The plain loop keeps positions in float64, and the others in float32.
    return { expected: plainLetterbox(frame), tolerance: 3e-4, contenders, cleanUp: python?.close };
  },
};

const clip = {
  name: "a 1920×1080 photo to CLIP's input",
  required: 2,
  async prepare({ tl, transformers }) {
    const pixels = waves([1080, 1920, 3]);
    const photo = { data: pixels.values, width: 1920, height: 1080, format: 'rgb' };
    const { mean, std } = tl.presets.clip;
    const { CLIPImageProcessor, RawImage } = await transformers();
    const processor = new CLIPImageProcessor({
      ...{ do_resize: true, size: { shortest_edge: 224 }, resample: 3, do_center_crop: true, crop_size: 224 },
      ...{ do_normalize: true, image_mean: mean, image_std: std },
    });
    const pillow = await natively('oracles', pixels, {
      setUp: `from PIL import Image; mean, std = np.float32(${JSON.stringify([mean, std])})[..., None, None]`,
      work:
        '(np.asarray(Image.fromarray(x).resize((398, 224), Image.BICUBIC).crop((87, 0, 311, 224)))' +
        '.transpose(2, 0, 1) / np.float32(255) - mean) / std',
    });
    const contenders = {
      tensorlane: { run: () => tl.scope(() => tl.preprocess(photo, tl.presets.clip).tensor.toTypedArray()) },
      'plain loop': { run: () => clipLoop(photo, tl.presets.clip) },
      'transformers.js': {
        run: () => processor(new RawImage(photo.data, photo.width, photo.height, 3)),
        read: (result) => result.pixel_values.data,
        tolerance: 0.5, // Its filter is not Pillow's.
      },
      // The floor names it, so here it counts as a peer.
      'native Pillow': pillow && { ...pillow, isNative: false },
    };
    return { expected: clipLoop(photo, tl.presets.clip), contenders, cleanUp: pillow?.close };
  },
};

const ANCHORS = 8400;
const THRESHOLDS = { iouThreshold: 0.5, scoreThreshold: 0.25 };

/** Low scores everywhere, but for ten columns on each of twenty objects. */
function yoloHead() {
  const { values, shape } = randomInput([84, ANCHORS]);
  values.forEach((value, i) => (values[i] = i < 4 * ANCHORS ? 320 + 300 * value : 0.005 + 0.005 * value));
  for (let n = 0; n < 200; n++) {
    const [object, column, jitter] = [n % 20, 41 * n, (n * 7) % 5];
    const box = [40 + 29 * object + jitter, 200 + 11 * object, 60 + jitter, 90];
    box.forEach((value, row) => (values[row * ANCHORS + column] = value));
    values[(4 + ((3 * object) % 80)) * ANCHORS + column] = 0.3 + n / 300;
  }
  return { values, shape };
}

const yolo = {
  name: 'a YOLO head of 84×8400 to boxes',
  required: 3,
  async prepare({ tl }) {
    const input = yoloHead();
    const output = { type: 'float32', dims: [1, ...input.shape], data: input.values };
    const image = randomPixels(1920, 1080, 4);
    const transform = tl.scope(() => tl.preprocess(image, tl.presets.yolo).transform);
    const run = () =>
      tl.scope(() => {
        const head = tl.fromOnnx(output).squeeze(0);
        const isLikely = head.slice(4).max(0).gt(THRESHOLDS.scoreThreshold);
        const [places, classScores] = head.T.compress(isLikely, 0).split([4], 1);
        const boxes = tl.convertBoxes(places, 'cxcywh', 'xyxy');
        const [scores, classes] = [classScores.max(1), classScores.argmax(1)];
        const kept = tl.nms(boxes, scores, { iouThreshold: THRESHOLDS.iouThreshold, classes });
        const edges = [image.width, image.height, image.width, image.height];
        return {
          boxes: transform.toSource(boxes.take(kept, 0)).clip(0, edges).toArray(),
          scores: scores.take(kept).toArray(),
          classes: classes.take(kept).toArray(),
        };
      });
    const toSource = (value, k) => Math.min(Math.max(3 * (value - 140 * (k % 2)), 0), k % 2 ? 1080 : 1920);
    const loop = () => yoloLoop(input.values, ANCHORS, THRESHOLDS, toSource);
    const read = ({ boxes, scores, classes }) => [...boxes.flat(), ...scores, ...classes];
    const python = await natively('oracles', input, {
      setUp: `import torch; from torchvision.ops import batched_nms, box_convert
def detect(head):
    rows = torch.from_numpy(head.T[head[4:].max(0) > 0.25])
    boxes, (scores, classes) = box_convert(rows[:, :4], 'cxcywh', 'xyxy'), rows[:, 4:].max(1)
    kept = batched_nms(boxes, scores, classes, 0.5)
    boxes = (3 * (boxes[kept].numpy() - [0, 140, 0, 140])).clip(0, [1920, 1080] * 2)
    return np.concatenate([boxes.ravel(), scores[kept].numpy(), classes[kept].numpy()])`,
      work: 'detect(x)',
    });
    const contenders = {
      tensorlane: { run, read },
      'plain loop': { run: loop, read },
      'native PyTorch': python,
    };
    return { expected: read(loop()), contenders, cleanUp: python?.close };
  },
};

/** As a model scores a scene: background and four objects, each fading out at its edge, over noise. */
function sceneLogits() {
  const { values, shape } = randomInput([21, 64, 64]);
  const objects = { 2: [14, 40, 11], 7: [45, 44, 15], 12: [30, 15, 8], 15: [33, 34, 13] };
  const score = (noise, i) => {
    const [label, y, x] = [i >> 12, (i >> 6) & 63, i & 63];
    if (!(label in objects)) return noise + (label === 0 ? 6 : 0);
    const [centreX, centreY, radius] = objects[label];
    return noise + 12 / (1 + Math.exp((Math.hypot(x - centreX, y - centreY) - radius) / 2));
  };
  return { values: values.map(score), shape };
}

const overlay = (kind, makeLogits) => ({
  name: `logits of 21×64×64 to a 1080p overlay, ${kind}`,
  job: 'overlay',
  required: 4,
  async prepare({ tl }) {
    const input = makeLogits();
    const output = { type: 'float32', dims: [1, ...input.shape], data: input.values };
    const size = { width: 1920, height: 1080 };
    const colors = randomInput([21, 4], { dtype: 'uint8' }).values;
    const palette = tl.tensor(colors, { shape: [21, 4] });
    const pixels = new Uint8ClampedArray(4 * size.width * size.height);
    const words = new Int32Array(pixels.buffer);
    const loop = filling(pixels, () =>
      overlayLoop(input.values, input.shape, new Int32Array(colors.buffer), size, words),
    );
    const python = await natively('oracles', input, {
      setUp: `import torch; palette = np.uint8([${colors}]).reshape(21, 4)`,
      work: "palette.take(torch.nn.functional.interpolate(torch.from_numpy(x)[None], (1080, 1920), mode='bilinear').max(1)[1], 0)",
    });
    const ours = filling(pixels, () =>
      tl.scope(() => {
        const labels = tl.resizeArgmax(tl.fromOnnx(output), { ...size, layout: 'NCHW' });
        palette.take(labels, 0).copyTo(pixels);
      }),
    );
    // Where two classes tie but for rounding, a pixel may go either way.
    const expected = loop.run().slice();
    const read = (bytes) => [bytes.reduce((wrong, byte, i) => wrong + (byte !== expected[i]), 0) / 100];
    const contenders = {
      tensorlane: { ...ours, read },
      'plain loop': { ...loop, read },
      'native PyTorch': python && { ...python, read },
    };
    return { expected: [0], tolerance: 1, contenders, cleanUp: () => (palette.dispose(), python?.close()) };
  },
});

const textBoxes = {
  name: 'a text map of 960² to rotated boxes',
  required: 4,
  async prepare({ tl, opencv }) {
    const { values: ink, shape } = textMap(960);
    const values = Float32Array.from(ink, (isInk) => (isInk ? 0.9 : 0.01));
    const output = { type: 'float32', dims: shape, data: values };
    const cv = await opencv();
    const run = () =>
      tl.scope(() =>
        tl.findContours(tl.fromOnnx(output).gt(0.3)).map((contour) => tl.minAreaRect(contour).toArray()),
      );
    const inOpenCv = () =>
      using([new cv.Mat(...shape, cv.CV_32F), new cv.Mat()], (map, mask) => {
        map.data32F.set(values);
        map.convertTo(mask, cv.CV_8U, 0.5 / 0.3); // Rounds what is below the threshold to 0.
        const cornersOf = (contour) =>
          cv.RotatedRect.points(cv.minAreaRect(contour)).map(({ x, y }) => [x, y]);
        return withContours(cv, mask, new cv.Mat(), (contours) =>
          Array.from({ length: contours.size() }, (_, i) => using([contours.get(i)], cornersOf)),
        );
      });
    const python = await natively(
      'opencv',
      { values, shape },
      {
        setUp: OPENCV,
        work: '[cv2.boxPoints(cv2.minAreaRect(c)) for c in cv2.findContours((x > 0.3).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]]',
      },
    );
    // Each has its own order of boxes and of corners.
    const read = (boxes) => Float32Array.from(Array.from(boxes).flat(2)).sort();
    const contenders = {
      tensorlane: { run, read },
      'plain loop': { run: () => textBoxesLoop(values, 960, 0.3), read },
      'OpenCV.js': { run: inOpenCv, read },
      'native OpenCV': python && { ...python, read },
    };
    return { expected: read(inOpenCv()), tolerance: 0.01, contenders, cleanUp: python?.close };
  },
};

export const jobs = [
  letterbox,
  clip,
  yolo,
  overlay('a scene', sceneLogits),
  overlay('noise', () => randomInput([21, 64, 64])),
  faceJob,
  textBoxes,
  ...soundJobs,
  ...searchJobs,
  fiveOpsJob,
];
