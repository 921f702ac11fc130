const { dirname } = require('node:path');
const { recipeSource } = require('../js/support/doc-recipes.js');
const { useBrowser } = require('./harness.js');

const browser = useBrowser('chromium');

test('the camera loop of docs/recipes.md paints each frame, and its memory stays flat', async () => {
  const source = recipeSource('greenScreen')
    .replace("'tensorlane'", "'/tensorlane/index.mjs'")
    .replace("'onnxruntime-web'", "'/ort/ort.wasm.min.mjs'");
  const site = {
    files: { '/recipe.mjs': source },
    folders: { '/ort/': dirname(require.resolve('onnxruntime-web')) },
  };

  const inPage = async () => {
    const { greenScreen } = await import('/recipe.mjs');
    // The camera sees red on the left and green on the right.
    const scene = Object.assign(document.createElement('canvas'), { width: 64, height: 48 });
    const paint = (fillStyle, x) =>
      Object.assign(scene.getContext('2d'), { fillStyle }).fillRect(x, 0, 32, 48);
    setInterval(() => ['#f00', '#0f0'].forEach((colour, i) => paint(colour, 32 * i)), 10);
    const video = Object.assign(document.createElement('video'), {
      muted: true,
      srcObject: scene.captureStream(),
    });
    document.body.append(video);
    await video.play();

    // The model takes red for background, and green for a person.
    const stop = new AbortController();
    const usedBytes = [];
    const run = async ({ x }) => {
      if (usedBytes.push(tl.memory().usedBytes) === 20) stop.abort();
      return { y: { type: 'float32', dims: [1, 2, 256, 256], data: x.data.subarray(0, 2 * 256 * 256) } };
    };
    const canvas = document.createElement('canvas');
    await greenScreen({ inputNames: ['x'], outputNames: ['y'], run }, video, canvas, stop.signal);
    const pixel = (x) => [...canvas.getContext('2d').getImageData(x, 47, 1, 1).data];
    const sizes = [...new Set(usedBytes), tl.memory().usedBytes];
    return { size: [canvas.width, canvas.height], left: pixel(28), right: pixel(36), sizes };
  };
  expect(await browser.evaluate(inPage, null, site)).toEqual({
    size: [64, 48],
    left: [0, 255, 0, 255],
    right: [0, 0, 0, 0],
    sizes: [0, 0],
  });
});
