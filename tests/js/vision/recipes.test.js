// Runs the code of docs/recipes.md. A stand-in model gives known outputs, and Python the answers.
const ort = require('onnxruntime-web');
const {
  fromOnnx,
  full,
  gaussianBlur,
  preprocess,
  rand,
  rotationMatrix,
  tensor,
  toImageData,
  toOnnx,
  transformPoints,
  zeros,
} = require('tensorlane');
const { NdArray, opencvPython, processorsPython, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { recipe, recipeSource } = require('../support/doc-recipes.js');
const { expectWithin, noise, packedRgb } = require('./images.js');

const oracle = python('detection');
const random = new Random('recipes');

/** A session that answers with `output`, and keeps its last `input`. */
function sessionGiving(output) {
  const session = {
    inputNames: ['images'],
    outputNames: ['output0'],
    async run({ images }) {
      session.input = images;
      return { output0: new ort.Tensor('float32', output.toTypedArray(), output.shape) };
    },
  };
  return session;
}

const randomImage = (width, height) => ({
  data: random.bytes(width * height * 3),
  width,
  height,
  format: 'rgb',
});
const randomFloats = (shape, most) =>
  tensor(
    random.floats(
      shape.reduce((a, b) => a * b),
      -most,
      most,
    ),
    { shape },
  );

test("classification feeds torchvision's input, and names the five best", async () => {
  const image = randomImage(333, 280);
  const logits = randomFloats([1, 1000], 9);
  const session = sessionGiving(logits);
  const labels = Array.from({ length: 1000 }, (_, index) => `class ${index}`);
  const answer = await recipe('classify')(session, image, labels);

  const input = await oracle.imagenet_input(tensor(image.data, { shape: [280, 333, 3] }));
  expect(session.input.dims).toEqual(input.shape);
  expect(input.data.every((value, i) => Math.abs(value - session.input.data[i]) < 1e-6)).toBe(true);
  const [indices, scores] = await oracle.top_classes(logits, 5);
  expect(answer).toEqual(
    indices.map((index, i) => ({ label: labels[index], index, score: expect.closeTo(scores[i], 7) })),
  );
});

describe('a YOLO head', () => {
  /** Each detection is its column, its box as centre and size, its class and its score. */
  function detect(image, detections) {
    const head = zeros([1, 84, 8400]);
    for (const [column, box, label, score] of detections) {
      head.index(0, ':4', column).assign(tensor(box));
      head.set([0, 4 + label, column], score);
    }
    return recipe('detect')(sessionGiving(head), image);
  }

  test('of three boxes, the two that do not overlap a better one remain', async () => {
    const answer = await detect(randomImage(640, 640), [
      [8399, [5, 5, 10, 10], 3, 0.9],
      [0, [6, 6, 10, 10], 3, 0.8],
      [77, [25, 25, 10, 10], 3, 0.7],
    ]);
    expect(answer.boxes.flat()).toEqual([0, 0, 10, 10, 20, 20, 30, 30]);
    expect([answer.scores, answer.classes]).toEqual([[0.9, 0.7].map(Math.fround), [3, 3]]);
  });

  test('boxes leave the letterbox, stay inside the image, and suppress only their own class', async () => {
    // The picture is twice its size, below 160 rows of padding.
    const answer = await detect(randomImage(320, 160), [
      [1, [100, 200, 40, 20], 0, 0.5],
      [2, [100, 200, 40, 20], 79, 0.75],
      [3, [630, 170, 40, 40], 5, 0.375],
      [4, [300, 300, 40, 40], 5, 0.125],
    ]);
    expect(answer.boxes.flat()).toEqual([40, 15, 60, 25, 40, 15, 60, 25, 305, 0, 320, 15]);
    expect(answer.classes).toEqual([79, 0, 5]);
  });

  test('no detections give empty lists', async () => {
    expect(await detect(randomImage(9, 9), [])).toEqual({ boxes: [], scores: [], classes: [] });
  });
});

test("segmentation paints PyTorch's labels at the size of the image", async () => {
  const logits = randomFloats([1, 21, 16, 16], 5);
  const palette = Array.from({ length: 21 }, (_, label) => [label, 2 * label, 255 - label, 128]);
  const painted = await recipe('segment')(sessionGiving(logits), randomImage(75, 50), palette);
  const labels = await oracle.label_map(logits, 75, 50);
  const data = Uint8ClampedArray.from([...labels.data].flatMap((label) => palette[label]));
  expect(painted).toEqual({ data, width: 75, height: 50 });
});

test('a patch of text gets its own tilted rectangle', () => {
  const map = zeros([1, 1, 20, 30]);
  for (let y = -3; y <= 3; y++)
    map.index(0, 0, 10 + y, `${12 + Math.abs(y)}:${19 - Math.abs(y)}`).assign(0.9);
  const [corners, ...others] = recipe('textBoxes')(toOnnx(map, ort));
  expect([corners.map(String).sort(), others]).toEqual([['12,10', '15,13', '15,7', '18,10'], []]);
});

/** A session that answers with these outputs, and keeps its last `feeds`. */
function sessionOf(outputs) {
  const session = {
    inputNames: ['pixel_values'],
    outputNames: Object.keys(outputs),
    async run(feeds) {
      session.feeds = feeds;
      return Object.fromEntries(Object.entries(outputs).map(([name, t]) => [name, toOnnx(t, ort)]));
    },
  };
  return session;
}

test('objects are outlined where they are in the picture', async () => {
  // The 400 by 200 picture lies in rows 160 to 480 of the input, and 2.5 of its pixels make a cell.
  const head = zeros([1, 116, 50]);
  head.index(0, ':4', 7).assign(tensor([320, 320, 400, 200]));
  head.set([0, 4 + 15, 7], 0.75);
  head.set([0, 84 + 2, 7], 1);
  const prototypes = full([1, 32, 160, 160], -1);
  prototypes.index(0, 2, '60:100', '20:120').assign(1);
  const session = sessionOf({ output0: head, output1: prototypes });
  const [found, ...others] = await recipe('outlineObjects')(session, randomImage(400, 200));
  expect([found.label, found.outlines.length, others]).toEqual([15, 1, []]);
  const outline = tensor(found.outlines[0]);
  // The box cuts off the left of the mask.
  expect([outline.min(0).toArray(), outline.max(0).toArray()]).toEqual([
    [75, 50],
    [299, 149],
  ]);
  head.assign(0);
  expect(await recipe('outlineObjects')(session, randomImage(400, 200))).toEqual([]);
});

describe('beside transformers', () => {
  const processors = processorsPython('processors');
  const picture = (height, width) => noise(random, [height, width, 3]);

  test('Segment Anything gets its input and its points, and gives its best mask', async () => {
    const [rgb, logits] = [picture(151, 263), randomFloats([1, 1, 3, 256, 256], 5)];
    const points = [
      [30, 40.5],
      [262, 0],
    ];
    const encoder = sessionOf({ image_embeddings: zeros([1, 2]) });
    const decoder = sessionOf({ iou_scores: tensor([[[0.1, 0.9, 0.5]]]), pred_masks: logits });
    const maskAt = await recipe('segmentAnything')(encoder, decoder, packedRgb(rgb));
    const mask = await maskAt(points, [1, 0]);

    const [input, prompt, enlarged] = await processors.sam_prompt_and_mask(rgb, points, logits);
    expectWithin(fromOnnx(encoder.feeds.pixel_values), input, 2e-6);
    expectWithin(fromOnnx(decoder.feeds.input_points), prompt, 1e-4);
    expect(fromOnnx(decoder.feeds.input_labels).toArray()).toEqual([[[1n, 0n]]]);
    expect(decoder.feeds.image_embeddings.dims).toEqual([1, 2]);
    const best = enlarged.toTensor().index(1);
    expect(mask.ne(best.gt(0)).and(best.abs().gt(1e-4)).any().item()).toBe(false);
  });

  test('a depth map has the size of the picture', async () => {
    const [rgb, predicted] = [picture(90, 141), randomFloats([1, 28, 42], 9)];
    const config = {
      image_processor_type: 'DPTImageProcessor',
      size: 28,
      keep_aspect_ratio: true,
      ensure_multiple_of: 14,
    };
    const session = sessionOf({ predicted_depth: predicted });
    const { depth, colors } = await recipe('estimateDepth')(session, config, packedRgb(rgb));
    const [input] = await processors.pixel_values(config, [rgb]);
    expectWithin(fromOnnx(session.feeds.pixel_values), input, 2e-6);
    expectWithin(depth, await processors.depth_map(predicted, 141, 90), 1e-4);
    expect(colors).toEqual(toImageData(depth, { colormap: 'inferno' }));
  });

  test.each([
    [70, 98], // Both sides lie halfway between two multiples.
    [301, 449],
    [9, 20],
    [700, 530],
    [30, 2000],
  ])("Qwen2-VL's patches of %i by %i pixels", async (height, width) => {
    const rgb = picture(height, width);
    const most = height === 30 ? 20_000 : 200_704;
    const limits =
      height % 2 === 0
        ? { size: { shortest_edge: 3136, longest_edge: most } }
        : { min_pixels: 6272, max_pixels: most };
    const [patches, grid] = await processors.qwen_patches(rgb, limits);
    const feeds = recipe('qwenPatches')(packedRgb(rgb), limits);
    expectWithin(feeds.pixel_values, patches, 2e-6);
    expect(NdArray.of(feeds.image_grid_thw)).toEqual(grid);
  });
});

test("a cut-out is Pillow's putalpha", async () => {
  const [rgb, matte] = [noise(random, [75, 131, 3]), rand([1, 1, 32, 32], { seed: 1 })];
  const { data } = await recipe('removeBackground')(sessionOf({ alphas: matte }), packedRgb(rgb));
  const expected = await python('images').cut_out(rgb, matte.index(0, 0));
  expect(Buffer.from(data).equals(expected.bytes)).toBe(true);
});

test('a face is aligned as InsightFace does it', async () => {
  const template = JSON.parse(/TEMPLATE = (.*);/.exec(recipeSource('alignFace'))[1]);
  const pixels = gaussianBlur(tensor(random.bytes(300 * 400 * 3), { shape: [300, 400, 3] }), { sigma: 2 });
  // A tilted face at the edge of the picture, whose landmarks are a little off.
  const pose = rotationMatrix({ x: -40, y: 30, degrees: 25, scale: 1.9 });
  const landmarks = transformPoints(template, pose).add(randomFloats([5, 2], 3));
  const face = recipe('alignFace')(
    { data: pixels.toTypedArray(), width: 400, height: 300, format: 'rgb' },
    landmarks,
  );
  // OpenCV rounds positions to 1/32 of a pixel, which at the picture's edge is worth 3 levels.
  expectWithin(face, await opencvPython('warps').aligned_face(pixels, landmarks, template), 3 / 127.5);
});

test("a mask gives OpenCV's polygons", async () => {
  const shapes = opencvPython('shapes');
  const mask = await shapes.blobs(3, 120, 160, 3, 0.25);
  const expected = await shapes.polygons_of(mask, 1.5, 20);
  expect(expected.length).toBeLessThan((await shapes.contours(mask)).length);
  expect(recipe('maskToPolygons')(mask.toTensor())).toEqual(expected);
  expect(recipe('maskToPolygons')(zeros([9, 9]))).toEqual([]);
});

test("keypoints are SciPy's local maxima, in the pixels of the image", async () => {
  const heatMaps = gaussianBlur(randomFloats([3, 16, 16], 3), { sigma: 1, layout: 'CHW' });
  const { transform } = preprocess(randomImage(640, 128), { width: 64, height: 64 });
  const peaks = await opencvPython('filters').peaks(heatMaps, 0.3);
  expect(peaks.flat().length).toBeGreaterThan(9);
  expect(recipe('keypoints')(heatMaps, transform)).toEqual({
    kinds: peaks.flatMap((found, kind) => found.map(() => kind)),
    points: peaks.flat().map(([x, y]) => [40 * x + 20, 8 * y + 4]),
    scores: peaks.flat().map(([, , score]) => score),
  });
  expect(recipe('keypoints')(zeros([3, 16, 16]), transform)).toEqual({ kinds: [], points: [], scores: [] });
});

test('boxes are matched for the largest total overlap, where the best single pair would strand one', () => {
  const boxesAt = (...lefts) => tensor(lefts.map((left) => [left, 0, left + 10, 10]));
  // The best pair is 0 with 1, at 9/11. Then the box at 3 would have none, since it meets -3 by only 1/4.
  const [before, after] = [boxesAt(0, 50, 3), boxesAt(90, 1, -3)];
  expect(recipe('matchBoxes')(before, after)).toEqual([
    [0, 2],
    [2, 1],
  ]);
  expect(recipe('matchBoxes')(zeros([0, 4]), after)).toEqual([]);
  expect(recipe('matchBoxes')(zeros([2, 4]), zeros([1, 4]))).toEqual([]);
  expect(
    recipe('matchBoxes')(
      tensor([[0, 0, 9, 2, 1]]),
      tensor([
        [0, 0, 9, 2, -1],
        [0, 0, 9, 2, 1.1],
      ]),
    ),
  ).toEqual([[0, 1]]);
});
