// From a model's output to an answer.

import { race, randomInput } from '../contenders.mjs';

/** A race whose description needs the library. */
const raceWith = (name, describe) => ({
  name,
  prepare: (peers) => race({ name, ...describe(peers.tl) }).prepare(peers),
});

const COUNT = 8400;
const IOU = 0.5;

function detections() {
  const boxes = randomInput([COUNT, 4]);
  const { values } = boxes;
  for (let i = 0; i < values.length; i++) {
    values[i] = i % 4 < 2 ? 280 + 280 * values[i] : values[i - 2] + 80 + 40 * values[i];
  }
  return [boxes, randomInput([COUNT], { seed: 2 })];
}

function plainNms(boxes, scores, threshold) {
  const order = [];
  for (let i = 0; i < COUNT; i++) if (scores[i] > threshold) order.push(i);
  order.sort((a, b) => scores[b] - scores[a]);
  const area = (at) => (boxes[at + 2] - boxes[at]) * (boxes[at + 3] - boxes[at + 1]);
  const covers = (a, b) => {
    const width = Math.min(boxes[a + 2], boxes[b + 2]) - Math.max(boxes[a], boxes[b]);
    if (width <= 0) return false;
    const height = Math.min(boxes[a + 3], boxes[b + 3]) - Math.max(boxes[a + 1], boxes[b + 1]);
    return height > 0 && (width * height) / (area(a) + area(b) - width * height) > IOU;
  };
  const kept = [];
  for (const row of order) if (!kept.some((winner) => covers(4 * winner, 4 * row))) kept.push(row);
  return Int32Array.from(kept);
}

const nms = (share, scoreThreshold) =>
  raceWith(`nms, 8400 boxes, ${share} above the threshold`, (tl) => ({
    inputs: detections,
    ops: {
      tensorlane: (boxes, scores) => tl.nms(boxes, scores, { iouThreshold: IOU, scoreThreshold }),
      tfjs: (tf, boxes, scores) => tf.image.nonMaxSuppression(boxes, scores, COUNT, IOU, scoreThreshold),
      'plain loop': (boxes, scores) => plainNms(boxes, scores, scoreThreshold),
    },
  }));

/** `colors` has a word for each of 256 levels. */
function plainShade(values, colors) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  const words = new Uint32Array(values.length);
  for (let i = 0; i < values.length; i++)
    words[i] = colors[Math.min((((values[i] - low) / (high - low)) * 256) | 0, 255)];
  return new Uint8Array(words.buffer);
}

const shading = {
  name: 'a depth map of 1920×1080 in colour',
  prepare({ tl }) {
    const { values, shape } = randomInput([1080, 1920]);
    const [depth, options] = [tl.tensor(values, { shape }), { colormap: 'turbo' }];
    const colors = new Uint32Array(tl.toImageData(tl.arange(256).expandDims(0), options).data.buffer);
    return {
      expected: plainShade(values, colors),
      tolerance: 0,
      contenders: {
        tensorlane: { run: () => tl.toImageData(depth, options).data },
        'plain loop': { run: () => plainShade(values, colors) },
      },
      cleanUp: () => depth.dispose(),
    };
  },
};

export const outputs = [nms('5%', 0.9), nms('all', -2), shading];
