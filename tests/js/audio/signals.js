// What the tests of the audio ops share.

const { NdArray } = require('../../reference/nd-array.js');
const { expectWithin, inAnyView } = require('../vision/images.js');

const FLOATS = ['float32', 'float64'];
const PAD_MODES = ['constant', 'edge', 'reflect', 'symmetric', 'wrap'];

/** The most that one rounding changes a number by, as a share of it. */
const ROUNDING = { float32: 2 ** -24, float64: 2 ** -53 };

/** From -1 to 1. Noise has every frequency, and so hides no misplaced sample or bin. */
function noise(random, shape, dtype = 'float32') {
  const values = random.floats(shape.reduce((a, b) => a * b, 1));
  return new NdArray(dtype, shape, dtype === 'float32' ? values : Float64Array.from(values, Math.sin));
}

/** Harmonics that glide and swell over faint noise, at 16 kHz: as in speech, bands lie 60 dB apart. */
function voice(random, length) {
  return random.floats(length, -1e-3, 1e-3).map((hiss, i) => {
    const phase = 0.05 * i + 40 * Math.sin(i / 3000);
    return (
      hiss +
      Math.sin(i / 2500) ** 2 *
        (0.4 * Math.sin(phase) + 0.2 * Math.sin(3 * phase) + 0.02 * Math.sin(11 * phase))
    );
  });
}

const randomBatch = (random) => random.pick([[], [], [1], [2], [5], [2, 3]]);

/** Each of the options with even odds. */
const someOf = (random, options) => Object.fromEntries(Object.entries(options).filter(() => random.chance()));

/** The options that cut a wave into frames. The sizes have small and large prime factors. */
function randomFrames(random) {
  const fftSize = random.pick([random.int(2, 70), random.int(2, 70), 134, 256, 400, 401, 512]);
  const { winLength } = someOf(random, { winLength: random.int(2, fftSize) });
  const length = winLength ?? fftSize;
  return {
    fftSize,
    hop: random.int(Math.ceil(length / 8), random.chance(0.8) ? length : 2 * fftSize),
    ...(winLength && { winLength }),
    ...someOf(random, { window: [...random.floats(length, 0.2, 1)], center: random.chance() }),
  };
}

const largestOf = ({ data }) => data.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Every value must be within `share` of the largest that is expected. */
function expectClose(tensor, expected, share, context) {
  expectWithin(tensor, expected, share * largestOf(expected), context);
}

module.exports = {
  FLOATS,
  PAD_MODES,
  ROUNDING,
  expectClose,
  expectWithin,
  inAnyView,
  largestOf,
  noise,
  randomBatch,
  randomFrames,
  someOf,
  voice,
};
