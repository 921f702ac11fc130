// Runs the code of docs/recipes.md. A stand-in model gives known outputs, and Python the answers.
const { transformSync } = require('esbuild');
const ort = require('onnxruntime-web');
const { preprocess, presets, tensor, zeros } = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { recipeSource } = require('../support/doc-recipes.js');

const oracle = python('detection');
const random = new Random('recipes');

function recipe(name) {
  const loaded = { exports: {} };
  new Function('module', 'require', transformSync(recipeSource(name), { format: 'cjs' }).code)(
    loaded,
    require,
  );
  return loaded.exports[name];
}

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

describe('instance masks', () => {
  const [width, height] = [200, 100];
  const prototypes = () => randomFloats([32, 160, 160], 1);
  const transform = () => preprocess(randomImage(width, height), presets.yolo).transform;

  test("are PyTorch's, inside their boxes", async () => {
    const corners = [
      [0, 0, width, height],
      [20.5, 10, 90, 60.2],
    ];
    const inputs = [randomFloats([2, 32], 1), prototypes()];
    const masks = recipe('instanceMasks')(...inputs, tensor(corners), transform());
    const { shape, data } = await oracle.mask_probabilities(...inputs, [0, 40, 160, 120], width, height);
    expect([masks.dtype, masks.shape]).toEqual(['bool', shape]);
    const wrong = masks.toTypedArray().filter((isSet, i) => {
      const [x, y] = [i % width, Math.floor(i / width) % height];
      const [left, top, right, bottom] = corners[Math.floor(i / (width * height))];
      if (x < left || x >= right || y < top || y >= bottom) return isSet;
      // Rounding may take a probability of one half either way.
      return Math.abs(data[i] - 0.5) > 1e-5 && Boolean(isSet) !== data[i] > 0.5;
    });
    expect(wrong).toHaveLength(0);
  });

  test('are empty without detections', () => {
    const masks = recipe('instanceMasks')(zeros([0, 32]), prototypes(), zeros([0, 4]), transform());
    expect(masks.shape).toEqual([0, height, width]);
  });
});
