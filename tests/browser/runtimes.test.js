const { dirname } = require('node:path');
const cases = require('../js/interop/runtime-cases.js');
const { useBrowser } = require('./harness.js');

const browser = useBrowser('chromium');
const folderOf = (name) => dirname(require.resolve(name));

/** Calls `exchange(tl, runtime, ...args)` in the page, where the runtime is the global of that name. */
async function exchangeIn(page, exchange, runtime, ...args) {
  await page.evaluate(`globalThis.exchange = ${exchange}; null`);
  return page.evaluate(([name, rest]) => globalThis.exchange(tl, globalThis[name], ...rest), [runtime, args]);
}

// In proxy mode the runtime transfers its inputs to a worker. Chromium also has Float16Array, which Node 20 lacks.
test('onnxruntime-web in proxy mode reads every shared dtype as we do, and gives it back', async () => {
  const results = await browser.withPage(
    { folders: { '/ort/': folderOf('onnxruntime-web') } },
    async (page) => {
      await page.evaluate(`import('/ort/ort.wasm.min.mjs').then((ort) => {
      ort.env.wasm.proxy = true;
      globalThis.ort = ort;
    })`);
      return exchangeIn(page, cases.throughOnnx, 'ort', [...cases.castingModel()], cases.ONNX_DTYPES);
    },
  );
  expect(results).toEqual(cases.THROUGH_ONNX);
});

test('TensorFlow.js computes on every dtype that it can hold', async () => {
  const folders = {
    '/core/': folderOf('@tensorflow/tfjs-core'),
    '/cpu/': folderOf('@tensorflow/tfjs-backend-cpu'),
  };
  const results = await browser.withPage({ folders }, async (page) => {
    await page.addScriptTag({ url: '/core/tf-core.min.js' });
    await page.addScriptTag({ url: '/cpu/tf-backend-cpu.min.js' });
    return exchangeIn(page, cases.throughTfjs, 'tf', cases.TFJS_CASES);
  });
  expect(results).toEqual(cases.THROUGH_TFJS);
});

test('a tensor goes to a worker by transfer, and the answer comes back', async () => {
  const files = {
    '/double.mjs': `import { fromMessage } from '/tensorlane/index.mjs';
      onmessage = ({ data }) => {
        const { message, transfer } = fromMessage(data).mul(2).toMessage();
        postMessage(message, transfer);
      };`,
  };
  const inPage = async () => {
    const worker = new Worker('/double.mjs', { type: 'module' });
    const t = tl.tensor([1, 2, 3, 4]);
    const { message, transfer } = t.toMessage();
    const sizes = [transfer[0].byteLength];
    worker.postMessage(message, transfer);
    sizes.push(transfer[0].byteLength);
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    return { sizes, ours: t.toArray(), answer: tl.fromMessage(data).toArray() };
  };
  expect(await browser.evaluate(inPage, null, { files })).toEqual({
    sizes: [16, 0],
    ours: [1, 2, 3, 4],
    answer: [2, 4, 6, 8],
  });
});
