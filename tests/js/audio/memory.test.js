const { inNewProcess } = require('../support/new-process.js');

const HOUR = 3600 * 16_000;

/** Runs `call(tl, wave)` in a heap that holds the wave, a result of `shape`, and 4 MiB, of which 2 are the library's. */
async function expectRoomEnough(samples, shape, call) {
  const program = `({ tl, input }) => {
    tl.configure({ maxHeapBytes: input.bytes });
    // The heap grows in steps, of which the last might not fit.
    tl.release(tl.allocate('uint8', input.bytes - 2 ** 21));
    const wave = tl.full([input.samples], 0.25);
    const result = (${call})(tl, wave);
    return [result.shape, Number.isFinite(result.get(result.shape.map(() => -1))), wave.get(-1)];
  }`;
  const bytes = 4 * (samples + shape.reduce((a, b) => a * b)) + 4 * 2 ** 20;
  expect((await inNewProcess(program, { input: { samples, bytes } })).result).toEqual([shape, true, 0.25]);
}

test.each([
  [
    'melSpectrogram',
    [80, 360_001],
    (tl, wave) => tl.melSpectrogram(wave, { sampleRate: 16_000, fftSize: 400, hop: 160, mels: 80 }),
  ],
  ['whisperFeatures', [120, 80, 3000], (tl, wave) => tl.whisperFeatures(wave.reshape([120, -1]))],
  [
    'whisperFeatures in one piece',
    [80, 360_000],
    (tl, wave) => tl.whisperFeatures(wave, { chunkLength: 3600 }),
  ],
  ['kaldiFbank', [359_998, 80], (tl, wave) => tl.kaldiFbank(wave, { mels: 80, subtractMean: true })],
])('%s of an hour needs room for its input and result only', (_, shape, call) =>
  expectRoomEnough(HOUR, shape, call),
);

test('so does resampling five minutes between rates with no common factor', () =>
  expectRoomEnough(300 * 44_100, [300 * 16_001], (tl, wave) =>
    tl.resample(wave, { from: 44_100, to: 16_001 }),
  ));

test('a WAV file need not fit in the heap beside its samples', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 48 * 2 ** 20 });
    const file = Buffer.alloc(40e6, 0x40);
    file.set(tl.writeWav(new Float32Array(0), { sampleRate: 8000, dtype: 'int32' }));
    const { samples } = tl.readWav(file);
    return [samples.shape, samples.get([0, -1])];
  });
  expect(result).toEqual([[1, (40e6 - 44) / 4], Math.fround(0x40404040 / 2 ** 31)]);
});

test('streams stay flat for two hours, and count every sample', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    const frames = { fftSize: 256, hop: 128 };
    const [resample, stft, istft, mel, fbank] = [
      tl.streams.resample({ from: 11_025, to: 8000 }),
      tl.streams.stft(frames),
      tl.streams.istft(frames),
      tl.streams.melSpectrogram({ ...frames, sampleRate: 8000, mels: 20 }),
      tl.streams.kaldiFbank({ sampleRate: 8000 }),
    ];
    const second = new Float32Array(11_025).fill(0.25);
    const counts = [0, 0, 0];
    const mostUsed = [0, 0];
    const heaps = [];
    for (let time = 0; time < 7200; time++) {
      tl.scope(() => {
        const wave = resample.push(second);
        counts[0] += istft.push(stft.push(wave)).size;
        counts[1] += mel.push(wave).shape[1];
        counts[2] += fbank.push(wave).shape[0];
      });
      const { usedBytes, heapBytes } = tl.memory();
      mostUsed[Number(time >= 60)] = Math.max(mostUsed[Number(time >= 60)], usedBytes);
      if (time === 60 || time === 7199) heaps.push(heapBytes);
    }
    return { counts, mostUsed, heaps };
  });
  // All but what waits for later samples.
  expect(result.counts).toEqual([7200 * 8000 - 256, 7200 * 62.5 - 1, 7200 * 100 - 2]);
  expect(result.mostUsed[1]).toBeLessThanOrEqual(result.mostUsed[0]);
  expect(result.mostUsed[0]).toBeLessThan(10_000);
  expect(result.heaps[1]).toBe(result.heaps[0]);
});

test('blocks of 128 whose results are forgotten do not fill the heap', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ cacheBytes: 2 ** 20, maxHeapBytes: 8 * 2 ** 20 });
    const stream = tl.streams.resample({ from: 16_000, to: 48_000 });
    const block = new Float32Array(128).fill(0.25);
    let last;
    for (let push = 0; push < 40_000; push++) last = stream.push(block);
    return [last.shape, last.get(-1)];
  });
  expect(result).toEqual([[384], expect.closeTo(0.25, 3)]);
});
