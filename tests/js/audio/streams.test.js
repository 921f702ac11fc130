// The whole-wave calls are compared with Python in the other files. Here a stream must give their bits.
const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const { FLOATS, PAD_MODES, noise, randomBatch, randomFrames, someOf } = require('./signals.js');

/** The axis of time in each function's input and result. */
const TIME = {
  resample: [-1, -1],
  stft: [-1, -2],
  istft: [-2, -1],
  melSpectrogram: [-1, -1],
  kaldiFbank: [-1, 0],
};

const padded = (random) => ({
  ...randomFrames(random),
  ...someOf(random, { padMode: random.pick(PAD_MODES.slice(0, -1)) }),
});
const wavesFor = (random, { fftSize, hop }) => [...randomBatch(random), fftSize + random.int(0, 9 * hop)];

/** Each draws options, and the shape of an input. */
const CASES = {
  resample(random) {
    const rate = () => random.pick([random.int(1, 9) * 4000, 16_001, 44_100]);
    const filter = someOf(random, {
      lowpassFilterWidth: random.int(1, 20),
      resamplingMethod: 'sincInterpKaiser',
    });
    return [{ from: rate(), to: rate(), ...filter }, [...randomBatch(random), random.pick([1, 30, 1500])]];
  },
  stft(random) {
    const options = { ...padded(random), ...someOf(random, { onesided: false, normalized: true }) };
    return [options, wavesFor(random, options)];
  },
  istft(random) {
    const options = randomFrames(random);
    const length = options.winLength ?? options.fftSize;
    const frames = random.int(1, 30);
    Object.assign(options, { window: random.floats(length, 0.2, 1), hop: Math.min(options.hop, length) });
    // Only a window as long as its frame gives weight to the samples at the ends.
    if (options.winLength) Object.assign(options, { center: true, hop: Math.min(options.hop, length >> 1) });
    else if (random.chance()) options.length = random.int(0, (frames + 2) * options.hop + length);
    return [options, [...randomBatch(random), (options.fftSize >> 1) + 1, frames, 2]];
  },
  melSpectrogram(random) {
    const options = {
      ...padded(random),
      sampleRate: 16_000,
      mels: random.int(1, 40),
      power: random.pick([1, 2, 1.5]),
    };
    return [options, wavesFor(random, options)];
  },
  kaldiFbank(random) {
    const frames = {
      frameLength: random.float(0.2, 25),
      frameShift: random.float(1, 30),
      snipEdges: random.chance(),
    };
    const more = someOf(random, { dither: 0.1, seed: 5, useEnergy: true, roundToPowerOfTwo: false });
    return [{ ...frames, ...more }, [...random.pick([[], [2]]), random.int(400, 2500)]];
  },
};

function inBlocks(stream, [inputAxis, resultAxis], input, nextSize) {
  const results = [];
  for (let at = 0; at < input.shape.at(inputAxis);)
    results.push(stream.push(input.slice(at, (at += nextSize()), { axis: inputAxis })));
  return tl.concat([...results, stream.flush()], resultAxis);
}

describe.each(Object.keys(CASES))('streams.%s', (name) => {
  test('gives the bits of the whole call however the input is cut, and again after a flush', () => {
    const random = new Random(name);
    for (let round = 0; round < 80; round++) {
      tl.scope(() => {
        const [options, shape] = CASES[name](random);
        const input = noise(random, shape, random.pick(FLOATS)).toTensor();
        const whole = tl[name](input, options);
        const stream = tl.streams[name](options);
        const length = shape.at(TIME[name][0]);
        for (const most of [Math.ceil(length / 40), length]) {
          const nextSize = () => random.pick([0, 1, random.int(0, most), most]);
          expectSameBits(
            inBlocks(stream, TIME[name], input, nextSize),
            whole,
            JSON.stringify([shape, options]),
          );
        }
      });
    }
  });

  test('outlives the scopes of its pushes, and leaves nothing once disposed', () => {
    const random = new Random(name);
    const [options, shape] = CASES[name](random);
    const before = tl.memory().usedBytes;
    const stream = tl.scope(() => tl.streams[name](options));
    for (let push = 0; push < 3; push++) tl.scope(() => void stream.push(noise(random, shape).toTensor()));
    stream.dispose();
    expect(tl.memory().usedBytes).toBe(before);
    expectRefusal(() => stream.flush(), 'disposed', `streams.${name}: the stream was disposed`);
  });

  test('of no input gives an empty result', () => {
    const [options] = CASES[name](new Random(name));
    expect(tl.streams[name]({ ...options, ...(options.length && { length: 0 }) }).flush().size).toBe(0);
  });
});

test('a result comes as soon as its last sample has', () => {
  const stream = tl.streams.stft({ fftSize: 8, hop: 4 });
  const frames = [4, 1, 2, 1, 3, 1].map((length) => stream.push(new Float32Array(length)).shape[1]);
  // The first frame mirrors sample 4. Frame i ends with sample 4i + 3.
  expect([...frames, stream.flush().shape[1]]).toEqual([0, 1, 0, 1, 0, 1, 1]);
});

test('a chain from 48 kHz through a spectrum and back takes blocks of 128 in one array that is used again', () => {
  const wave = new Random('chain').floats(128 * 150);
  const [rates, frames] = [
    { from: 48_000, to: 16_000 },
    { fftSize: 512, hop: 256 },
  ];
  const stages = [tl.streams.resample(rates), tl.streams.stft(frames), tl.streams.istft(frames)];
  const through = (from, block) => stages.slice(from).reduce((signal, stage) => stage.push(signal), block);
  const block = new Float32Array(128);
  const results = [];
  for (let at = 0; at < wave.length; at += 128) {
    block.set(wave.subarray(at, at + 128));
    results.push(through(0, block));
  }
  stages.forEach((stage, i) => results.push(through(i + 1, stage.flush())));
  expectSameBits(tl.concat(results), tl.istft(tl.stft(tl.resample(wave, rates), frames), frames));
});

test('the options and the window are copied', () => {
  const wave = tl.randn([64], { seed: 1 });
  for (const window of [tl.hammingWindow(16), tl.hammingWindow(16).toTypedArray()]) {
    const options = { fftSize: 16, hop: 4, window };
    const [whole, stream] = [tl.stft(wave, options), tl.streams.stft(options)];
    options.hop = 5;
    if (window.dispose) window.dispose();
    else window.fill(0);
    expectSameBits(
      inBlocks(stream, TIME.stft, wave, () => 10),
      whole,
    );
  }
});

test('a refused block changes nothing', () => {
  const [wave, options] = [tl.randn([2, 100], { seed: 1 }), { from: 3, to: 2 }];
  const stream = tl.streams.resample(options);
  const first = stream.push(wave.index(':', ':50'));
  expectRefusal(() => stream.push(tl.zeros([3, 5])), 'shape', /^streams.resample: .*\[3, 5\].*\[2, 5\]/);
  expectRefusal(() => stream.push(tl.zeros([5])), 'shape', /\[5\].*\[2, 5\]/);
  expectRefusal(() => stream.push(tl.zeros([2, 5], { dtype: 'float64' })), 'dtype', /float64.*float32/);
  for (const block of [undefined, null, false, true, 3, [1, 2], new Int16Array(4)])
    expectRefusal(
      () => stream.push(block),
      'invalid-argument',
      'the block must be a tensor or a Float32Array',
    );
  const rest = [stream.push(wave.index(':', '50:')), stream.flush()];
  expectSameBits(tl.concat([first, ...rest], -1), tl.resample(wave, options));
});

test('flush refuses a block, and the signal goes on', () => {
  const [wave, options] = [tl.randn([40], { seed: 1 }), { from: 3, to: 2 }];
  const stream = tl.streams.resample(options);
  const first = stream.push(wave);
  expectRefusal(() => stream.flush(wave), 'invalid-argument', 'flush() takes no block; push() it first');
  expectSameBits(tl.concat([first, stream.flush()]), tl.resample(wave, options));
});

test('a signal that is too short for its padding is refused by flush, which still ends it', () => {
  const [wave, options] = [tl.randn([40], { seed: 1 }), { fftSize: 16, hop: 4 }];
  const stream = tl.streams.stft(options);
  stream.push(tl.ones([3]));
  expectRefusal(() => stream.flush(), 'shape', 'the wave has 3 samples');
  expectSameBits(
    inBlocks(stream, TIME.stft, wave, () => 40),
    tl.stft(wave, options),
  );
});

test.each([
  ['resample', { from: 0, to: 1 }, 'from must be'],
  ['resample', undefined, 'from must be'],
  ['stft', { fftSize: 8, hop: 0 }, 'hop must be'],
  ['stft', { fftSize: 8, hop: 2, padMode: 'wrap' }, "cannot pad with 'wrap'"],
  ['stft', { fftSize: 8, hop: 2, window: [1, 2] }, 'window must have shape [8]'],
  ['istft', { fftSize: 8, hop: 9 }, 'cannot be inverted'],
  ['istft', { fftSize: -8, hop: 2 }, 'fftSize must be'],
  ['melSpectrogram', { fftSize: 8, hop: 2, mels: 3 }, 'sampleRate must be'],
  ['kaldiFbank', { subtractMean: true }, 'subtractMean'],
  ['kaldiFbank', 5, 'options must be'],
])('streams.%s checks %j at once', (name, options, message) => {
  expect(() => tl.streams[name](options)).toThrow(`streams.${name}: `);
  expect(() => tl.streams[name](options)).toThrow(message);
});
