const { boxIou, concat, convertBoxes, nms, tensor, zeros } = require('tensorlane');
const { NdArray, opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectWithin, inAnyView } = require('./images.js');

const oracle = opencvPython('shapes');

function randomBoxes(random, count, dtype) {
  const box = () => [...random.floats(2, 0, 200), ...random.floats(2, 2, 90), random.float(-7, 7)];
  return tensor(Array.from({ length: count }, box), { dtype });
}

test.each([
  ['float32', 6e-8],
  ['float64', 1e-12],
])("boxIou of rotated %s boxes is Shapely's", async (dtype, tolerance) => {
  const random = new Random(dtype);
  const [a, b] = [randomBoxes(random, 60, dtype), randomBoxes(random, 45, dtype)];
  const iou = boxIou(inAnyView(random, NdArray.of(a)), inAnyView(random, NdArray.of(b)));
  expect(iou.dtype).toBe(dtype);
  expectWithin(iou, await oracle.rotated_iou(a, b), tolerance);
});

test('boxIou of so many boxes that it takes several pieces is that of each row by itself', () => {
  const boxes = randomBoxes(new Random(1), 401, 'float32');
  const rows = Array.from({ length: 401 }, (_, row) => boxIou(boxes.slice(row, row + 1), boxes));
  expect(boxIou(boxes, boxes).equals(concat(rows))).toBe(true);
});

test("the angle has OpenCV's sense", async () => {
  const [a, b] = [
    [0, 0, 100, 10, 0.5],
    [30, 15, 20, 20, 0.2],
  ];
  const shared = await oracle.opencv_overlap(a, b);
  expect(boxIou(tensor([a]), tensor([b])).item()).toBeCloseTo(shared / (1000 + 400 - shared), 5);
});

test('boxes that share sides or corners have their exact overlap', () => {
  const iou = (a, b) => boxIou(tensor([a], { dtype: 'float64' }), tensor([b], { dtype: 'float64' })).item();
  for (const angle of [0, 0.3, Math.PI / 4, Math.PI / 2, 1e-12]) {
    const box = [1e4, -3e4, 8, 2, angle];
    const along = (distance) => [
      box[0] + distance * Math.cos(angle),
      box[1] + distance * Math.sin(angle),
      8,
      2,
      angle,
    ];
    expect(iou(box, box)).toBeCloseTo(1, 12);
    expect(iou(box, [1e4, -3e4, 2, 8, angle + Math.PI / 2])).toBeCloseTo(1, 12);
    expect(iou(box, along(4))).toBeCloseTo(1 / 3, 11);
    expect(iou(box, along(8))).toBeCloseTo(0, 11);
    expect(iou(box, [1e4, -3e4, 1, 1, 1])).toBeCloseTo(1 / 16, 12);
  }
  expect(iou([0, 0, 2, 2, 0], [0, 0, 2, 2, Math.PI / 4])).toBeCloseTo(Math.SQRT1_2, 12);
  expect([iou([0, 0, 0, 0, 0], [0, 0, 2, 2, 1]), iou([0, 0, 2, 2, NaN], [0, 0, 2, 2, 0])]).toEqual([0, NaN]);
});

test('at an angle of zero they are upright boxes', () => {
  const random = new Random('upright');
  const sized = randomBoxes(random, 200, 'float64').slice(0, 4, { axis: 1 });
  const [upright, rotated] = [convertBoxes(sized, 'cxcywh', 'xyxy'), concat([sized, zeros([200, 1])], 1)];
  expectWithin(boxIou(rotated, rotated), NdArray.of(boxIou(upright, upright)), 1e-12);
  const scores = tensor(random.floats(200));
  const options = { iouThreshold: 0.2, classes: scores.mul(99).floor().mod(3), limit: 60 };
  expect(nms(rotated, scores, options).toArray()).toEqual(nms(upright, scores, options).toArray());
});

// OpenCV counts a box that lies wholly inside another as an overlap of 1, so all here are alike in size.
test.each([0.1, 0.3, 0.6])("nms at %p is OpenCV's NMSBoxesRotated", async (iouThreshold) => {
  const random = new Random(`nms ${iouThreshold}`);
  const boxes = randomBoxes(random, 300, 'float32');
  boxes.index(':', '2:4').assign(tensor([60, 20]));
  const scores = tensor(random.floats(300, 0, 1));
  const kept = nms(inAnyView(random, NdArray.of(boxes)), scores, { iouThreshold, scoreThreshold: 0.2 });
  expect(kept.toArray()).toEqual(await oracle.rotated_nms(boxes, scores, 0.2, iouThreshold));
});

test('no boxes give empty results, and the two kinds do not mix', () => {
  expect(boxIou(tensor([]), zeros([3, 5])).shape).toEqual([0, 3]);
  expect(boxIou(zeros([3, 5]), zeros([0, 5])).shape).toEqual([3, 0]);
  expect(nms(zeros([0, 5]), zeros([0]), { iouThreshold: 0.5 }).shape).toEqual([0]);
  expectRefusal(
    () => boxIou(zeros([2, 4]), zeros([2, 5])),
    'shape',
    'all be upright, [n, 4], or all rotated',
  );
});
