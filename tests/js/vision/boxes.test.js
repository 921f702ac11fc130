const { boxIou, convertBoxes, memory, nms, scope, tensor, zeros } = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const torchvision = python('detection');
const FORMATS = ['xyxy', 'xywh', 'cxcywh'];
const rows = (...values) => tensor(values, { shape: [values.length / 4, 4] });

/** Crowded xyxy boxes as a strided view. On a grid, many are equal, empty, or overlap by an exact fraction. */
function randomBoxes(random, count, dtype, onGrid = random.chance()) {
  const draw = (most) => (onGrid ? random.int(0, most) : random.float(0, most));
  const values = Array.from({ length: count }, () => {
    const [x, y] = [draw(8) - 2, draw(8)];
    return [x, y, x + draw(6), y + draw(6)];
  });
  return tensor(values.flat(), { dtype, shape: [count, 4] }).T.contiguous().T;
}

describe.each(['float32', 'float64'])('%s has the bits of torchvision', (dtype) => {
  const random = new Random(dtype);

  test('convertBoxes', async () => {
    const boxes = randomBoxes(random, 30, dtype, false).reshape([2, 15, 4]);
    const expected = await torchvision.convert_all(boxes);
    for (const from of FORMATS) {
      for (const to of FORMATS) expect(NdArray.of(convertBoxes(boxes, from, to))).toEqual(expected[from][to]);
    }
  });

  test('boxIou', async () => {
    const pairs = [0, 1, 2, 3, 4, 5, 7, 8, 9, 67].map((m) =>
      [11, m].map((n) => randomBoxes(random, n, dtype)),
    );
    const odd = rows(0, 0, 0, 0, 5, 5, 1, 1, 0, NaN, 4, 4, 0, 0, Infinity, 4, 0, 0, 4, 4).astype(dtype);
    pairs.push([odd, odd], [odd.slice(0, 0), odd]);
    expect(pairs.map(([a, b]) => NdArray.of(boxIou(a, b)))).toEqual(await torchvision.iou(pairs));
  });

  test('nms', async () => {
    const cases = Array.from({ length: 150 }, (_, i) => {
      const count = i < 12 ? i : random.int(1, 200);
      const column = (draw, type) => tensor(Array.from({ length: count }, draw), { dtype: type });
      const classCount = random.pick([1, 1, 3, 20]);
      return [
        randomBoxes(random, count, dtype),
        column(() => random.int(0, 50) / 50, dtype),
        column(() => random.int(1, classCount), random.pick(['int32', 'int64', 'float32'])),
        random.pick([0, 0.1, 0.2, 0.25, 1 / 3, 0.5, 0.6, 1]),
        random.pick([-1, 0.3, 0.5]),
      ];
    });
    const expected = await torchvision.nms(cases);
    cases.forEach(([boxes, scores, classes, iouThreshold, scoreThreshold], i) => {
      const options = { classes, iouThreshold, scoreThreshold };
      expect(nms(boxes, scores, options).toArray()).toEqual(expected[i]);
      expect(nms(boxes, scores, { ...options, limit: i % 7 }).toArray()).toEqual(expected[i].slice(0, i % 7));
    });
  });
});

test('the dtype of a result follows the dtypes of the boxes', () => {
  const box = (dtype) => rows(0, 0, 255, 255).astype(dtype);
  const converted = convertBoxes(box('uint8'), 'xyxy', 'cxcywh');
  expect([converted.dtype, converted.toArray()]).toEqual(['float32', [[127.5, 127.5, 255, 255]]]);
  expect(convertBoxes(box('int32'), 'xywh', 'xywh').dtype).toBe('float32');
  expect(boxIou(box('int64'), box('float64')).dtype).toBe('float64');
  // The sum of the two areas is past the largest float16.
  const overlap = boxIou(box('float16'), box('float16'));
  expect([overlap.dtype, overlap.item()]).toEqual(['float16', 1]);
});

describe('nms', () => {
  const boxes = () => rows(0, 0, 10, 10, 1, 1, 11, 11, 20, 20, 30, 30);

  test('drops the worse of two boxes that overlap by 81/119, unless their classes differ', () => {
    const scores = tensor([0.9, 0.8, 0.7]);
    expect(boxIou(boxes(), boxes()).get([0, 1])).toBe(Math.fround(81 / 119));
    expect(nms(boxes(), scores, { iouThreshold: 0.5 }).toTypedArray()).toEqual(Int32Array.of(0, 2));
    expect(nms(boxes(), scores, { iouThreshold: 0.5, classes: tensor([0, 1, 0]) }).toArray()).toEqual([
      0, 1, 2,
    ]);
  });

  test('drops a NaN score, and keeps an infinite one', () => {
    expect(nms(boxes(), tensor([NaN, -Infinity, Infinity]), { iouThreshold: 0.5 }).toArray()).toEqual([2, 1]);
  });

  test('takes integer scores, and a limit of Infinity', () => {
    const options = { iouThreshold: 1, scoreThreshold: 1.5, limit: Infinity };
    expect(nms(boxes(), tensor(Uint8Array.of(1, 2, 200)), options).toArray()).toEqual([2, 1]);
  });

  test('gives an empty result for no detections, which take() accepts', () => {
    const none = nms(boxes(), tensor([0.1, 0.2, 0.3]), { iouThreshold: 0.5, scoreThreshold: 0.3 });
    expect([none.dtype, none.shape, boxes().take(none, 0).shape]).toEqual(['int32', [0], [0, 4]]);
    expect(nms(tensor([]), tensor([]), { iouThreshold: 0.5 }).shape).toEqual([0]);
    expect(convertBoxes(tensor([]), 'xywh', 'xyxy').shape).toEqual([0, 4]);
  });
});

describe("TFLite Support's BoundingBoxUtil", () => {
  const inPixels = (ratios) => ratios.mul(tensor([400, 500, 400, 500])).toArray();
  const first = [100, 100, 300, 400];
  const second = [200, 0, 400, 500];
  const boundaries = () => rows(0.25, 0.2, 0.75, 0.8, 0.5, 0, 1, 1);

  test('ratios in each format', () => {
    expect(inPixels(convertBoxes(boundaries(), 'xyxy', 'xyxy'))).toEqual([first, second]);
    const upperLeft = rows(0.25, 0.2, 0.5, 0.6, 0.5, 0, 0.5, 1);
    expect(inPixels(convertBoxes(upperLeft, 'xywh', 'xyxy'))).toEqual([first, second]);
    const centre = rows(0.5, 0.5, 0.5, 0.6, 0.75, 0.5, 0.5, 1);
    expect(inPixels(convertBoxes(centre, 'cxcywh', 'xyxy'))).toEqual([
      first.with(1, Math.fround(99.99999)),
      second,
    ]);
  });

  test('centres in pixels', () => {
    expect(convertBoxes(rows(200, 250, 200, 300, 300, 250, 200, 500), 'cxcywh', 'xyxy').toArray()).toEqual([
      first,
      second,
    ]);
  });

  test('another order of the values', () => {
    const reordered = boundaries().take([1, 0, 3, 2], -1);
    expect(inPixels(reordered).flat()).toEqual([80, 125, 320, 375, 0, 250, 400, 500]);
  });

  test('boxes along a middle axis', () => {
    const values = [0, 100, 200].flatMap((base) =>
      [0, 1, 10, 11, 20, 21, 30, 31].map((value) => base + value),
    );
    const moved = tensor(values, { shape: [3, 4, 2] }).transpose([0, 2, 1]);
    expect(convertBoxes(moved, 'xyxy', 'xyxy').reshape([-1, 4]).toArray()).toEqual(
      [0, 1, 100, 101, 200, 201].map((left) => [left, left + 10, left + 20, left + 30]),
    );
  });
});

test('bad input is refused with its cause, and leaks nothing', () => {
  const before = memory().usedBytes;
  scope(() => {
    const [boxes, scores] = [zeros([50, 4]), zeros([50])];
    const quantized = zeros([50, 4], { dtype: 'uint8', quantization: { scale: 2 } });
    const suppress = (options) => () => nms(boxes, scores, { iouThreshold: 0.5, ...options });
    expectRefusal(
      () => convertBoxes(boxes.T, 'xyxy', 'xywh'),
      'shape',
      /^convertBoxes: .*\[4, 50\].*transpose/,
    );
    expectRefusal(() => convertBoxes(tensor(1), 'xyxy', 'xywh'), 'shape', 'last axis of 4');
    expectRefusal(() => convertBoxes(boxes, 'xyxy', 'yxyx'), 'invalid-argument', "'cxcywh', got 'yxyx'");
    expectRefusal(() => convertBoxes([[0, 0, 1, 1]], 'xyxy', 'xywh'), 'invalid-argument', 'tensor() makes');
    expectRefusal(() => convertBoxes(quantized, 'xyxy', 'xyxy'), 'dtype', 'dequantize()');
    expectRefusal(
      () => boxIou(boxes, zeros([4])),
      'shape',
      'the second boxes must have shape [n, 4], got [4]',
    );
    expectRefusal(() => boxIou(tensor([['a', 'b', 'c', 'd']]), boxes), 'dtype', 'string');
    expectRefusal(() => nms(boxes.expandDims(0), scores, { iouThreshold: 0.5 }), 'shape', '[1, 50, 4]');
    expectRefusal(
      () => nms(boxes, zeros([50, 80]), { iouThreshold: 0.5 }),
      'shape',
      'scores must have shape [50]',
    );
    expectRefusal(() => nms(boxes, scores), 'invalid-argument', 'iouThreshold must be a number');
    expectRefusal(() => nms(boxes, scores, 0.5), 'invalid-argument', 'options must be an object');
    for (const iouThreshold of [45, -0.1, NaN])
      expectRefusal(suppress({ iouThreshold }), 'invalid-argument', '0 to 1');
    expectRefusal(suppress({ scoreThreshold: NaN }), 'invalid-argument', 'scoreThreshold');
    expectRefusal(suppress({ limit: -1 }), 'invalid-argument', 'limit');
    expectRefusal(suppress({ maxOutputs: 3 }), 'invalid-argument', "'maxOutputs'");
    expectRefusal(suppress({ classes: zeros([49]) }), 'shape', 'classes must have shape [50]');
    expectRefusal(suppress({ classes: scores.add(0.5) }), 'invalid-argument', /classes.*0\.5/);
    suppress({ classes: scores })();
    boxIou(boxes, convertBoxes(boxes, 'xywh', 'xyxy'));
  });
  expect(memory().usedBytes).toBe(before);
});
