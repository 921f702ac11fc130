import {
  convertBoxes,
  findContours,
  fromOnnx,
  minAreaRect,
  nms,
  preprocess,
  presets,
  resizeArgmax,
  tensor,
} from 'tensorlane';
import { clipLoop, overlayLoop, textBoxesLoop, yoloLoop } from '../../../tests/bench/workloads/job-loops.mjs';
import { plainFace, plainLetterbox } from '../../../tests/bench/workloads/pixel-loops.mjs';
import { type Job, noise, randomBytes } from './job.js';

const FULL_HD = { width: 1920, height: 1080 };

const picture = (size: typeof FULL_HD, channels = 4) => ({
  ...size,
  data: randomBytes(size.width * size.height * channels),
});

/** As a model's runtime returns it. */
const output = (data: Float32Array, dims: number[]) => ({ type: 'float32' as const, dims, data });

const letterbox: Job = {
  name: 'A detector’s input',
  detail: '1600 × 900 frame to a 640 × 640 letterbox',
  prepare() {
    // 1920 is exactly three times 640, which would leave nothing to blend.
    const frame = picture({ width: 1600, height: 900 });
    const [ours, plain] = [0, 1].map(() => new Float32Array(3 * 640 * 640));
    return {
      ours: () => (preprocess(frame, presets.yolo).tensor.copyTo(ours), ours),
      plain: () => plainLetterbox(frame, plain),
      tolerance: 3e-4,
    };
  },
};

const clip: Job = {
  name: 'CLIP’s input',
  detail: '1080p photo, resized as Pillow does',
  prepare() {
    const photo = { ...picture(FULL_HD, 3), format: 'rgb' as const };
    return {
      ours: () => preprocess(photo, presets.clip).tensor.toTypedArray(),
      plain: () => clipLoop(photo, presets.clip),
      tolerance: 1e-5,
    };
  },
};

const face: Job = {
  name: 'An aligned face',
  detail: '1080p frame to a turned 112 × 112 crop',
  prepare() {
    const frame = picture(FULL_HD);
    const warp = [
      [0.37, 0.1, -355],
      [-0.1, 0.37, -48],
    ];
    const options = { warp, width: 112, height: 112, scale: 1 / 255, mean: 0.5, std: 0.5 };
    return {
      ours: () => preprocess(frame, options).tensor.toTypedArray(),
      plain: () => plainFace({ values: frame.data, shape: [frame.height, frame.width] }, warp, 112),
      tolerance: 0.01,
    };
  },
};

const ANCHORS = 8400;

/** Twenty objects that ten anchors each have found, among scores that are next to nothing. */
function detections(): Float32Array {
  const head = noise(84 * ANCHORS).map((value) => 0.01 * Math.abs(value));
  for (let hit = 0; hit < 200; hit++) {
    const [object, anchor] = [hit % 20, 41 * hit];
    const box = [40 + 29 * object + (hit % 3), 200 + 11 * object, 60, 90];
    box.forEach((value, row) => (head[row * ANCHORS + anchor] = value));
    head[(4 + 3 * object) * ANCHORS + anchor] = 0.3 + hit / 300;
  }
  return head;
}

const yolo: Job = {
  name: 'A detector’s boxes',
  detail: 'YOLO’s 84 × 8400 output, with suppression',
  prepare() {
    const data = detections();
    const limits = { iouThreshold: 0.5, scoreThreshold: 0.25 };
    const { transform } = preprocess(picture(FULL_HD), presets.yolo);
    const edges = [1920, 1080, 1920, 1080];
    function ours() {
      const head = fromOnnx(output(data, [84, ANCHORS]));
      const rows = head.T.compress(head.slice(4).max(0).gt(limits.scoreThreshold), 0);
      const [centred, classScores] = rows.split([4], 1);
      const boxes = convertBoxes(centred, 'cxcywh', 'xyxy');
      const [scores, classes] = [classScores.max(1), classScores.argmax(1)];
      const kept = nms(boxes, scores, { iouThreshold: limits.iouThreshold, classes });
      const inFrame = transform.toSource(boxes.take(kept, 0)).clip(0, edges);
      return [inFrame, scores.take(kept), classes.take(kept)].map((each) => each.toArray());
    }
    const toSource = (value: number, i: number) =>
      Math.min(Math.max(3 * (value - 140 * (i % 2)), 0), edges[i]);
    return { ours, plain: () => yoloLoop(data, ANCHORS, limits, toSource), tolerance: 1e-5 };
  },
};

const overlay: Job = {
  name: 'A segmentation overlay',
  detail: '21 × 64 × 64 scores to 1080p pixels',
  prepare() {
    const [scores, colors] = [noise(21 * 64 * 64), randomBytes(21 * 4)];
    const palette = tensor(colors, { shape: [21, 4] });
    const [ours, plain] = [0, 1].map(() => new Uint8ClampedArray(4 * FULL_HD.width * FULL_HD.height));
    const [colorWords, plainWords] = [colors, plain].map(({ buffer }) => new Int32Array(buffer));
    return {
      ours() {
        const labels = resizeArgmax(fromOnnx(output(scores, [1, 21, 64, 64])), {
          ...FULL_HD,
          layout: 'NCHW',
        });
        palette.take(labels, 0).copyTo(ours);
        return ours;
      },
      plain: () => (overlayLoop(scores, [21, 64, 64], colorWords, FULL_HD, plainWords), plain),
      tolerance: 0,
      ties: 100,
    };
  },
};

/** The chance of text at each place of a page whose words run uphill. */
function textMap(side: number): Float32Array {
  return Float32Array.from({ length: side * side }, (_, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    const [along, down] = [x - y / 10 + 100, y + x / 10];
    const isOnPage = Math.min(x, side - x) > 40 && down > 108 && down < side - 24;
    return isOnPage && down % 36 < 13 && (along + 67 * Math.floor(down / 36)) % 240 < 215 ? 0.9 : 0.01;
  });
}

const textBoxes: Job = {
  name: 'Boxes around text',
  detail: '960 × 960 map to turned rectangles',
  prepare() {
    const map = textMap(960);
    return {
      ours: () =>
        findContours(fromOnnx(output(map, [960, 960])).gt(0.3)).map((contour) =>
          minAreaRect(contour).toArray(),
        ),
      plain: () => textBoxesLoop(map, 960, 0.3),
      tolerance: 1e-3,
      isUnordered: true,
    };
  },
};

export const PICTURE_JOBS = [letterbox, clip, face, yolo, overlay, textBoxes];
