// Frames of a camera's size: how they reach the heap, on threads, and for a long time.

const tl = require('tensorlane');
const { NdArray } = require('../../reference/nd-array.js');
const { Random } = require('../../reference/random.js');
const { FILTERS, expectWithin, noise } = require('./images.js');

test('10,000 frames keep memory flat, and disposing is optional', () => {
  const frame = { data: new Random('camera').bytes(640 * 480 * 4), width: 640, height: 480 };
  const options = { ...tl.presets.imagenet, filter: 'bilinear', shortSide: 96, width: 96, height: 96 };
  const run = (frames, finish) => {
    for (let i = 0; i < frames; i++) finish(tl.preprocess(frame, options));
    return tl.memory();
  };
  const dispose = (result) => result.dispose();
  const warm = run(10, dispose);
  expect(run(10_000, dispose)).toEqual(warm);

  const forget = () => undefined;
  const full = run(1000, forget);
  expect(full.spills).toBeGreaterThan(0);
  expect(run(2000, forget).heapBytes).toBe(full.heapBytes);
});

describe('on large frames', () => {
  const random = new Random('frames');
  const [width, height] = [1101, 203];
  const misaligned = (length) => random.bytes(length + 3).subarray(3);
  const makeSources = (bytesOf) => {
    const chroma = () => ({ data: bytesOf(1104 * 102), rowStride: 1104, pixelStride: 2 });
    return [
      ...Object.entries({ rgba: 4, rgb: 3, gray: 1 }).map(([format, bytes]) => ({
        data: bytesOf(width * height * bytes),
        width,
        height,
        format,
      })),
      { y: { data: bytesOf(width * height), rowStride: width }, u: chroma(), v: chroma(), width, height },
    ];
  };
  const cases = FILTERS.flatMap((filter) =>
    [0, 90, 180, 270].map((rotate) => ({
      filter,
      rotate,
      crop: {
        x: random.int(0, 9),
        y: random.int(0, 9),
        width: random.int(1050, 1090),
        height: random.int(150, 190),
      },
      width: random.int(20, 400),
      height: random.int(20, 400),
      fit: random.pick(['stretch', 'letterbox', 'cover']),
    })),
  );
  afterAll(() => tl.setThreads(1));

  test.each([1, 3])(
    'an ordinary array on %i threads gives the bits of one on the heap, on one',
    async (threads) => {
      const arrays = [];
      const sources = makeSources((length) => arrays[arrays.push(misaligned(length)) - 1]);
      const onHeap = makeSources(() => tl.tensor(arrays.shift()).data);
      await tl.setThreads(1);
      const expected = onHeap.map((source) =>
        cases.map((options) => tl.scope(() => NdArray.of(tl.preprocess(source, options).tensor))),
      );
      expect(await tl.setThreads(threads)).toEqual({ threads });
      for (const list of [sources, onHeap]) {
        list.forEach((source, s) =>
          cases.forEach((options, c) =>
            tl.scope(() =>
              expectWithin(tl.preprocess(source, options).tensor, expected[s][c], 0, [s, options]),
            ),
          ),
        );
      }
    },
  );

  // Bytes have shorter routes than floats. A step of 5/3 has weights of 1, and one of 2 has no inexact ones.
  test.each([367, 368, 540, 648, 1000])('bytes shrink to %i columns with the bits of floats', (columns) => {
    const padded = { data: misaligned(4440 * height), rowStride: 4440, width, height };
    for (const source of [padded, ...makeSources(misaligned)]) {
      for (const rotate of [0, 180]) {
        tl.scope(() => {
          const crop = { x: 5, y: 1, width: 1080, height: 200 };
          const options = { crop, rotate, width: columns, height: 120, scale: 1 / 255, mean: [0, 0.4, 0.5] };
          const bits = (from) => tl.preprocess(from, options).tensor.bitcast('int32');
          expectWithin(bits(source), NdArray.of(bits(tl.fromPixels(source).astype('float32'))), 0, options);
        });
      }
    }
  });

  test('resize and resizeArgmax give the same bits on any number of threads', async () => {
    const size = { width: 211, height: 97, layout: 'NHWC' };
    const batches = ['uint8', 'float32'].map((dtype) => noise(random, [2, 130, 300, 5], dtype).toTensor());
    const run = () =>
      batches.flatMap((batch) => [
        tl.resizeArgmax(batch, size),
        ...FILTERS.map((filter) => tl.resize(batch, { ...size, filter })),
      ]);
    await tl.setThreads(1);
    const expected = run().map(NdArray.of);
    for (const threads of [2, 3]) {
      expect(await tl.setThreads(threads)).toEqual({ threads });
      run().forEach((result, i) => expectWithin(result, expected[i], 0, [threads, i]));
    }
  });
});
