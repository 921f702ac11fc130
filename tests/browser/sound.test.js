// Streams in an AudioWorklet, and the recipes of docs/audio.md that need a browser.
const library = require('tensorlane');
const { recipeSource } = require('../js/support/doc-recipes.js');
const { Random } = require('../reference/random.js');
const { ENGINES, useBrowser } = require('./harness.js');

const recipe = (name) => recipeSource(name, 'audio.md').replace("'tensorlane'", "'/tensorlane/index.mjs'");

/** Runs the other streams on each block, and posts all that they gave once it has had `blocks`. */
const CHAIN = `
  import { concat, memory, scope, streams } from '/tensorlane/index.mjs';
  const frames = { fftSize: 512, hop: 128 };
  registerProcessor('chain', class extends AudioWorkletProcessor {
    stft = streams.stft(frames);
    istft = streams.istft(frames);
    mel = streams.melSpectrogram({ ...frames, sampleRate, mels: 8 });
    results = { wave: [], bands: [], usedBytes: [] };
    constructor({ processorOptions }) {
      super();
      this.left = processorOptions.blocks;
    }
    process([[block]]) {
      scope(() => {
        this.results.wave.push(...this.istft.push(this.stft.push(block)).toArray());
        this.results.bands.push(...this.mel.push(block).T.toArray());
      });
      this.results.usedBytes.push(memory().usedBytes);
      if (--this.left === 0) this.port.postMessage(this.results);
      return this.left > 0;
    }
  });`;

const FILES = {
  '/chain.mjs': CHAIN,
  '/fbank.mjs': recipe('registerFbank'),
  '/listen.mjs': recipe('listen'),
  '/decode.mjs': recipe('decodeSpeech'),
};

const BLOCKS = 200;
const wave = new Random('worklet').floats(128 * BLOCKS);

/** In a page: plays the samples through a processor, and gives its first `messages`. */
async function play({ samples, rate, name, messages }) {
  const context = new OfflineAudioContext(1, samples.length, rate);
  await context.audioWorklet.addModule(`/${name}.mjs`);
  const buffer = context.createBuffer(1, samples.length, rate);
  buffer.copyToChannel(Float32Array.from(samples), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  const node = new AudioWorkletNode(context, name, { processorOptions: { blocks: samples.length / 128 } });
  const posted = [];
  const done = new Promise((resolve, reject) => {
    node.onprocessorerror = (event) => reject(new Error(event.message));
    node.port.onmessage = ({ data }) =>
      posted.push(data.length ? [...data] : data) === messages && resolve(posted);
  });
  source.connect(node).connect(context.destination);
  source.start();
  await context.startRendering();
  return done;
}

describe.each(ENGINES)('in %s', (engine) => {
  const browser = useBrowser(engine);
  const played = (options) => browser.evaluate(play, { samples: [...wave], ...options }, { files: FILES });

  test.each([44_100, 48_000])(
    "the microphone's worklet gives the bits of Node's whole call, at %d Hz",
    async (rate) => {
      const whole = library.kaldiFbank(library.resample(wave, { from: rate, to: 16_000 }).mul(32_768), {
        mels: 80,
      });
      // No block completes two frames.
      expect(await played({ rate, name: 'fbank', messages: whole.shape[0] })).toEqual(whole.toArray());
    },
  );

  test('so do the other streams, and their memory stays flat', async () => {
    const [{ wave: back, bands, usedBytes }] = await played({ rate: 48_000, name: 'chain', messages: 1 });
    const frames = { fftSize: 512, hop: 128 };
    // All but what waits for later blocks.
    expect(back).toEqual(library.istft(library.stft(wave, frames), frames).slice(0, -384).toArray());
    expect(bands).toEqual(
      library
        .melSpectrogram(wave, { ...frames, sampleRate: 48_000, mels: 8 })
        .T.slice(0, -2)
        .toArray(),
    );
    expect(new Set(usedBytes.slice(10)).size).toBe(1);
  });
});

describe('in Chromium', () => {
  const browser = useBrowser('chromium', {
    args: [
      '--use-fake-device-for-media-stream',
      '--use-fake-ui-for-media-stream',
      '--autoplay-policy=no-user-gesture-required',
    ],
  });

  test('the page gets the frames of a live microphone', async () => {
    const hear = async () => {
      const { listen } = await import('/listen.mjs');
      const frames = [];
      const { promise, resolve } = Promise.withResolvers();
      // The browser's stand-in for a microphone beeps now and then.
      const stop = await listen(
        '/fbank.mjs',
        (values) => frames.push(values) >= 50 && Math.max(...values) > 10 && resolve(),
      );
      await promise;
      await stop();
      return frames.every((values) => values.length === 80 && values.every(Number.isFinite));
    };
    expect(await browser.evaluate(hear, undefined, { files: FILES })).toBe(true);
  });

  test('what decodeAudioData gives becomes one channel at 16 kHz', async () => {
    const stereo = library.tensor(wave, { shape: [2, wave.length / 2] });
    const file = [...library.writeWav(stereo, { sampleRate: 48_000, dtype: 'float32' })];
    const decode = async (bytes) => {
      const { decodeSpeech } = await import('/decode.mjs');
      return (await decodeSpeech(new Blob([Uint8Array.from(bytes)]))).toArray();
    };
    const expected = library.resample(stereo.mean(0), { from: 48_000, to: 16_000 });
    expect(await browser.evaluate(decode, file, { files: FILES })).toEqual(expected.toArray());
  });
});
