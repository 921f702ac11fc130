// Reads the lines of text in a picture as PaddleOCR does. It runs unchanged in Node, a page and a worker.
// docs/reading-text.md explains the steps, and where each constant comes from.
import * as tl from 'tensorlane';
import {
  cornersOf,
  facing,
  inReadingOrder,
  joinedIntoLines,
  pageAngle,
  stripOf,
  widened,
} from './text-strips.mjs';

/** @import { InferenceSession } from 'onnxruntime-web' */
/** @import { PackedPixels, PixelRegion, Tensor } from 'tensorlane' */
/** @import { Strip } from './text-strips.mjs' */
/** @typedef {{ text: string, confidence: number, box: PixelRegion, corners: number[][] }} Line */

/**
 * @typedef {object} Models
 * @property {typeof import('onnxruntime-web')} ort
 * @property {InferenceSession} detector
 * @property {InferenceSession} recognizer
 * @property {string} characters those that the recognizer knows, one to a line
 */

/** The constants that are not PaddleOCR's own. */
export const TUNING = {
  /** The most looks that the detector gets. Each is turned and zoomed by what the last one found. */
  looks: 3,
  /** The thickness in pixels that a line is zoomed to, or 0 to keep the first zoom. */
  thickness: 32,
  /** Pieces of a line are joined across a gap of so many times their thickness. */
  gap: 0.5,
  /** The recognizer tends to miss spaces, so their probability counts so many times. */
  space: 4,
};

/**
 * @param {PackedPixels} image
 * @param {Models} models
 * @returns {Promise<Line[]>} in reading order. `corners` run from the top left of the text, and `box` holds them.
 */
export async function readText(image, models, tuning = TUNING) {
  // The detector is good only at level lines of an ordinary size, so it looks again until it sees them so.
  const longSide = Math.max(image.width, image.height);
  let [angle, zoom] = [0, 960 / longSide];
  let strips = await detect(image, models, angle, zoom);
  for (let look = 1; look < tuning.looks; look++) {
    const usual = strips.map(({ thickness }) => thickness).sort((a, b) => a - b)[strips.length >> 1];
    const nextAngle = usual ? pageAngle(strips) : angle + Math.PI / 4;
    const nextZoom = Math.min(tuning.thickness / usual || zoom, 1600 / longSide);
    if (Math.abs(Math.sin(nextAngle - angle)) < 0.05 && Math.abs(Math.log2(nextZoom / zoom)) < 0.5) break;
    [angle, zoom] = [nextAngle, nextZoom];
    const found = await detect(image, models, angle, zoom);
    if (found.length > 0) strips = found;
  }

  // The longest lines are read both ways, and vote on which way is up.
  const read = (/** @type {Strip} */ strip) => recognize(image, models, strip, tuning.space);
  let [direction, vote] = [pageAngle(strips), 0];
  for (const strip of strips.sort((a, b) => b.length - a.length).slice(0, 3))
    vote +=
      (await read(facing(strip, direction))).weight - (await read(facing(strip, direction + Math.PI))).weight;
  if (vote < 0) direction += Math.PI;

  const lines = [];
  for (const strip of inReadingOrder(joinedIntoLines(strips, direction, tuning.gap), direction)) {
    // A tall strip is one letter, or text that runs across the rest.
    let best = await read(strip);
    for (const turn of strip.thickness >= 1.5 * strip.length ? [Math.PI / 2, -Math.PI / 2] : []) {
      const turned = await read(facing(strip, direction + turn));
      if (turned.weight > best.weight + 0.5) best = turned;
    }
    const { text, confidence } = best;
    // The recognizer does best on a strip that cuts the tails off letters, but a box should hold them.
    const corners = cornersOf(widened(best.strip, best.strip.thickness / 5));
    if (confidence >= 0.5 && /[\p{L}\p{N}]/u.test(text))
      lines.push({ text, confidence, corners, box: boxAround(corners, image) });
  }
  return lines;
}

/** @type {(models: Models, session: InferenceSession, input: Tensor) => Promise<Tensor<'float32'>>} */
async function run({ ort }, session, input) {
  const outputs = await session.run({ x: tl.toOnnx(input, ort) });
  return tl.fromOnnx(outputs[session.outputNames[0]]).as('float32').squeeze(0);
}

/**
 * The options of `preprocess` that lay a strip of the source over the whole of a model's input.
 * @type {(strip: Strip, width: number, height: number) => tl.PreprocessOptions<'float32'>}
 */
function cutOut(strip, width, height) {
  const frame = cornersOf({ x: width / 2, y: height / 2, length: width, thickness: height, angle: 0 });
  // Strips count from the corner of the first pixel, and a warp from its centre.
  const warp = tl.estimateTransform(
    tl.tensor(cornersOf(strip)).sub(0.5),
    tl.tensor(frame).sub(0.5),
    'affine',
  );
  return { warp, width, height, border: 'edge', channels: 'bgr', scale: 1 / 255 };
}

/**
 * The strips of text that the detector finds when it looks along `angle`.
 * @type {(image: PackedPixels, models: Models, angle: number, zoom: number) => Promise<Strip[]>}
 */
async function detect(image, models, angle, zoom) {
  // A warp skips pixels when it shrinks, so the zoom is a resize of its own.
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * zoom));
  const small = tl.preprocess(image, {
    width,
    height,
    filter: 'pillow-bilinear',
    layout: 'NHWC',
    dtype: 'uint8',
  });
  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
  const [length, thickness] = [width * cos + height * sin, width * sin + height * cos].map(
    (side) => 32 * Math.max(Math.ceil(side / 32), 2),
  );
  const view = cutOut({ x: width / 2, y: height / 2, length, thickness, angle }, length, thickness);
  const { mean, std } = tl.presets.imagenet;
  const input = tl.preprocess(small.tensor.squeeze(0), { ...view, mean, std });
  const map = (await run(models, models.detector, input.tensor)).squeeze(0);

  const stripsAround = (/** @type {Tensor} */ contour) => {
    // A contour runs through the centres of its pixels, and the core reaches their edges.
    const core = widened(stripOf(tl.minAreaRect(contour).add(0.5)), 0.5);
    if (core.thickness < 4) return [];
    const inside = tl.fillPolygon(contour, { width: length, height: thickness });
    if (map.compress(inside.flatten()).mean().item() < 0.6) return [];
    // The detector marks only the core of a line. Widen it by 1.5 times its area over its perimeter.
    const margin = (1.5 * core.length * core.thickness) / (2 * (core.length + core.thickness));
    const corners = cornersOf(widened(core, margin));
    return [stripOf(small.transform.toSource(input.transform.toSource(corners)))];
  };
  return tl
    .findContours(map.gt(0.3))
    .slice(0, 1000)
    .flatMap((contour) => tl.scope(() => stripsAround(contour)));
}

/**
 * The text on a strip. `weight` is the sum of its letters' probabilities.
 * @param {PackedPixels} image
 * @param {Models} models
 * @param {Strip} strip
 * @param {number} spaceWeight
 */
async function recognize(image, models, strip, spaceWeight) {
  const width = Math.min(Math.ceil((48 * strip.length) / strip.thickness), 4096);
  const crop = tl.preprocess(image, { ...cutOut(strip, width, 48), filter: 'bicubic', mean: 0.5, std: 0.5 });
  const input = tl.concat([crop.tensor, tl.zeros([1, 3, 48, Math.max(320 - width, 0)])], 3);
  const probabilities = await run(models, models.recognizer, input); // [steps, classes]

  // Take the likeliest class at each step, and drop repeats and the blank, which is class 0.
  const alphabet = ['', ...models.characters.split('\n'), ' '];
  const weights = tl.ones([alphabet.length]);
  weights.set(-1, spaceWeight);
  const best = probabilities.mul(weights).argmax(1);
  const isLetter = best.ne(0).and(best.ne(best.pad([[1, 0]]).slice(0, -1)));
  const letters = Array.from(best.compress(isLetter).toTypedArray(), (index) => alphabet[index]);
  const isInk = isLetter.and(best.ne(alphabet.length - 1));
  const certainties = probabilities.takeAlongAxis(best.expandDims(1), 1).compress(isInk);
  const text = letters.join('').replace(/ +/g, ' ').trim();
  return {
    text,
    confidence: certainties.mean().item(),
    weight: certainties.sum().item(),
    strip,
  };
}

/** @type {(corners: number[][], image: PackedPixels) => PixelRegion} */
function boxAround(corners, { width, height }) {
  const inside = tl.tensor(corners).clip(0, tl.tensor([width, height]));
  const [[x, y], [right, bottom]] = [inside.min(0).floor(), inside.max(0).ceil()].map((end) =>
    end.toTypedArray('int32'),
  );
  return { x, y, width: right - x, height: bottom - y };
}
