const { ENGINES, useBrowser } = require('./harness.js');

/** Doubles its input, and reports what an error and a string tensor read like where there is no TextDecoder. */
const PROCESSOR = `
  import { tensor, scope } from '/tensorlane/index.mjs';
  registerProcessor('double', class extends AudioWorkletProcessor {
    constructor() {
      super();
      try {
        tensor([1]).astype('flöat');
      } catch ({ code, message }) {
        this.port.postMessage([code, /flöat/.test(message), ...tensor(['日本']).toArray()]);
      }
    }
    process([[input]], [[output]]) {
      if (input) output.set(scope(() => tensor(input).mul(2).toTypedArray()));
      return true;
    }
  });`;

describe.each(ENGINES)('in %s', (name) => {
  const browser = useBrowser(name);

  test('an AudioWorklet computes on each block of sound', async () => {
    const render = async () => {
      const context = new OfflineAudioContext(1, 1280, 16_000);
      await context.audioWorklet.addModule('/processor.mjs');
      const buffer = context.createBuffer(1, 1280, 16_000);
      buffer.copyToChannel(
        Float32Array.from({ length: 1280 }, (_, i) => i / 4096),
        0,
      );
      const source = new AudioBufferSourceNode(context, { buffer });
      const node = new AudioWorkletNode(context, 'double');
      const text = new Promise((resolve) => (node.port.onmessage = ({ data }) => resolve(data)));
      source.connect(node).connect(context.destination);
      source.start();
      return { samples: [...(await context.startRendering()).getChannelData(0)], text: await text };
    };
    expect(await browser.evaluate(render, undefined, { files: { '/processor.mjs': PROCESSOR } })).toEqual({
      samples: Array.from({ length: 1280 }, (_, i) => i / 2048),
      text: ['dtype', true, '日本'],
    });
  });
});
