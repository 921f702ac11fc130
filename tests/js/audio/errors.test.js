const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const wave = (length = 1000) => tl.zeros([length]);
const FRAMES = { fftSize: 16, hop: 4 };
const BANDS = { sampleRate: 16_000, fftSize: 400, mels: 8 };
const spectrum = () => tl.zeros([9, 10, 2]);

const REFUSALS = {
  'invalid-argument': [
    ['rfft', () => [wave(), { n: 0 }], 'n must be from 1 to 268435456, got 0'],
    ['irfft', () => [tl.zeros([1, 2])], 'n must be from 1'],
    ['rfft', () => [wave(), { norm: 'unit' }], /norm must be.*'ortho'/],
    ['rfft', () => [[1, 2, 3]], 'the input must be a tensor or a Float32Array'],
    ['hannWindow', () => [-1], 'n must be from 0'],
    ['hannWindow', () => [8, { alpha: 1 }], 'alpha'],
    ['hammingWindow', () => [8, { alpha: NaN }], 'alpha must be finite'],
    ['stft', () => [wave(), { fftSize: 16, hop: 0 }], 'hop must be from 1'],
    ['stft', () => [wave(), { fftSize: 0, hop: 1 }], 'fftSize must be from 1 to 1048576, got 0'],
    ['stft', () => [wave(), { fftSize: 16 }], 'hop must be an integer'],
    ['stft', () => [wave(), { ...FRAMES, winLength: 17 }], 'winLength must be from 1 to 16, got 17'],
    ['stft', () => [wave(), { ...FRAMES, hopLength: 4 }], /hopLength.*hop/],
    ['stft', () => [wave(), { ...FRAMES, window: 'hann' }], 'window must be'],
    ['stft', () => [new Int16Array(100), FRAMES], 'the wave must be a tensor or a Float32Array'],
    ['istft', () => [spectrum(), { fftSize: 16, hop: 17 }], /cannot be inverted.*17.*16/],
    ['istft', () => [spectrum(), { fftSize: 16, hop: 16 }], /cannot be inverted.*smaller hop/],
    ['istft', () => [spectrum(), { ...FRAMES, center: false }], /cannot be inverted.*center/],
    ['istft', () => [spectrum(), { ...FRAMES, length: -1 }], 'length must be from 0'],
    ['melFilters', () => [{ ...BANDS, sampleRate: 0 }], 'sampleRate must be positive'],
    ['melFilters', () => [{ ...BANDS, mels: 0 }], 'mels must be from 1'],
    ['melFilters', () => [{ ...BANDS, minHz: 8000 }], 'maxHz - minHz must be positive'],
    ['melFilters', () => [{ ...BANDS, norm: 0 }], 'norm must be positive'],
    ['melSpectrogram', () => [wave(), { ...BANDS, hop: 160, power: 0 }], 'power must be positive'],
    ['powerToDb', () => [wave(), { amin: 0 }], 'amin must be positive'],
    ['powerToDb', () => [wave(), { topDb: -1 }], 'topDb must be from 0'],
    ['powerToDb', () => [wave(), { ref: 'median' }], "ref must be a number or 'max'"],
    ['whisperFeatures', () => [wave(), { chunkLength: 0 }], 'chunkLength must be from 1'],
    ['whisperFeatures', () => [wave(), { sampleRate: 44_100 }], 'sampleRate'],
    ['whisperFeatures', () => [new ArrayBuffer(64)], 'the wave must be a tensor or a Float32Array'],
    ['kaldiFbank', () => [wave(), { sampleRate: 0 }], 'sampleRate must be positive'],
    ['kaldiFbank', () => [wave(), { frameShift: 0 }], 'frameShift, in samples, must be from 1'],
    ['kaldiFbank', () => [wave(), { frameLength: 0.025 }], 'frameLength, in samples, must be from 2'],
    ['kaldiFbank', () => [wave(), { highFreq: 9000 }], 'highFreq must be from -8000 to 8000'],
    ['kaldiFbank', () => [wave(), { dither: Infinity }], 'dither must be finite'],
    ['kaldiFbank', () => [wave(), { vtlnWarp: 1.1, vtlnLow: 10 }], 'vtlnLow - lowFreq must be positive'],
    ['kaldiFbank', () => [tl.zeros([2, 1000]), { channel: 2 }], 'channel must be from -1 to 1, got 2'],
    ['resample', () => [wave(), { from: 0, to: 16_000 }], 'from must be from 1'],
    ['resample', () => [wave(), { from: 44_100, to: 0 }], 'to must be from 1'],
    ['resample', () => [wave(), { from: 44_100, to: 5512.5 }], 'to must be an integer, got 5512.5'],
    ['resample', () => [wave(), { from: 2, to: 1, rolloff: 0 }], 'rolloff must be positive'],
    ['writeWav', () => [wave(), { sampleRate: 0 }], 'sampleRate must be from 1'],
    ['writeWav', () => [wave(), { sampleRate: 8000, dtype: 'int8' }], /dtype must be.*'int24'/],
    ['readWav', () => ['speech.wav'], 'the file must be bytes'],
  ],
  shape: [
    ['fft', () => [wave()], /last axis of 2, got shape \[1000\]; rfft\(\) takes real/],
    ['rfft', () => [tl.tensor(1)], /needs .*, got shape \[\]/],
    [
      'stft',
      () => [wave(), { ...FRAMES, window: tl.hannWindow(12) }],
      /window must have shape \[16\], got \[12\].*winLength/,
    ],
    ['stft', () => [wave(8), FRAMES], 'the wave has 8 samples, but a frame and its padding need 9'],
    ['stft', () => [wave(15), { ...FRAMES, center: false }], 'need 16'],
    ['stft', () => [tl.zeros([1, 1, 1, 1, 1, 1, 100]), FRAMES], /rank/],
    [
      'istft',
      () => [tl.zeros([10, 9, 2]), FRAMES],
      'fftSize 16 needs shape [..., 9, frames, 2], got [10, 9, 2]',
    ],
    ['istft', () => [tl.zeros([1, 9, 10]), FRAMES], 'last axis of 2'],
    ['kaldiFbank', () => [wave(399)], 'the wave has 399 samples'],
    ['kaldiFbank', () => [tl.zeros([1, 1, 1000])], '[samples] or [channels, samples]'],
    ['writeWav', () => [tl.zeros([16_000, 2]), { sampleRate: 8000 }], /\[channels, frames\].*\[16000, 2\]/],
  ],
  dtype: [
    ['rfft', () => [tl.tensor(['a'])], 'string'],
    ['resample', () => [tl.zeros([8], { dtype: 'int4' }), { from: 2, to: 1 }], 'int4'],
    ['hannWindow', () => [8, { dtype: 'int32' }], 'use float32 or float64'],
    ['writeWav', () => [tl.zeros([8], { dtype: 'int16' }), { sampleRate: 8000 }], 'floats from -1 to 1'],
  ],
  index: [
    ['fft', () => [tl.zeros([4, 2]), { axis: 1 }], 'axis 1'],
    ['powerToDb', () => [wave(), { axes: 2 }], 'axis 2'],
  ],
  limit: [
    ['resample', () => [wave(), { from: 2e9, to: 1 }], /the filter needs \d+ taps/],
    ['resample', () => [tl.tensor(1).broadcastTo([2 ** 40]), { from: 1, to: 2e9 }], 'too many'],
    ['writeWav', () => [tl.tensor(1).broadcastTo([2 ** 31]), { sampleRate: 8000 }], '4 GiB'],
    ['resample', () => [wave(), { from: 1, to: 2e9 }], 'more than the address space holds'],
    ['whisperFeatures', () => [wave(), { chunkLength: 1e6 }], 'more than the address space holds'],
    ['rfft', () => [tl.tensor(1).broadcastTo([2 ** 20, 2 ** 20])], 'more than the address space holds'],
  ],
};

const cases = Object.entries(REFUSALS).flatMap(([code, list]) =>
  list.map(([name, makeArguments, message]) => ({ code, name, makeArguments, message })),
);

test.each(cases)('$name: $message', ({ code, name, makeArguments, message }) => {
  tl.scope(() => {
    const values = makeArguments();
    const before = tl.memory().usedBytes;
    for (const text of [new RegExp(`^${name}: `), message])
      expectRefusal(() => tl[name](...values), code, text);
    expect(tl.memory().usedBytes).toBe(before);
  });
});
