const { join } = require('node:path');
const sharp = require('sharp');
const { Random } = require('../reference/random.js');
const { ENGINES, useBrowser } = require('./harness.js');
const { serve } = require('./server.js');

const [WIDTH, HEIGHT] = [6, 4];
const RGB = new Random('readPixels').bytes(WIDTH * HEIGHT * 3);
const picture = () => sharp(RGB, { raw: { width: WIDTH, height: HEIGHT, channels: 3 } });

/** What readPixels gives for a sharp pipeline's pixels. */
async function expected(pipeline) {
  const { data, info } = await pipeline.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: [...data] };
}

// Both a page and a worker can import this.
const HELPERS = `
  import { readPixels } from '/tensorlane/index.mjs';
  export const blobAt = async (url) => (await fetch(url)).blob();
  export const called = [];
  export const read = (source) => readPixels(source).finally(() => called.push('readPixels')).then(
    ({ width, height, data }) => ({ width, height, data: [...data] }),
    ({ code, message }) => ({ code, message }),
  );
  export function drawn(canvas, bitmap) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height }).getContext('2d').drawImage(bitmap, 0, 0);
    return canvas;
  }
  export async function playing(url) {
    const src = URL.createObjectURL(new Blob([await blobAt(url)], { type: 'video/mp4' }));
    const video = document.body.appendChild(Object.assign(document.createElement('video'), { src, muted: true, loop: true }));
    await Promise.all([new Promise((resolve) => video.requestVideoFrameCallback(resolve)), video.play()]);
    video.pause();
    return video;
  }
  /** The size, and in each quarter the first letter of its colour. */
  export function quarters({ width, height, data }) {
    const letterAt = (x, y) => {
      const at = 4 * (((y * height) / 4) * width + (x * width) / 4);
      return '?rg?b??w'[data.slice(at, at + 3).reduce((bits, value, i) => bits | ((value > 128) << i), 0)];
    };
    return [width, height, letterAt(1, 1) + letterAt(3, 1) + letterAt(1, 3) + letterAt(3, 3)];
  }
  export async function readCommonSources() {
    const blob = await blobAt('/picture.png');
    const bitmap = await createImageBitmap(blob);
    const frame = new VideoFrame(bitmap, { timestamp: 0 });
    const sources = [blob, new File([blob], 'a'), bitmap, drawn(new OffscreenCanvas(1, 1), bitmap), frame, bitmap, frame];
    const results = [];
    for (const source of sources) results.push(await read(source));
    frame.close();
    return results;
  }
`;

const refusal = (code, cause) => ({ code, message: expect.stringMatching(`^readPixels: .*${cause}`) });

// Each stores 64 x 32 pixels in VP9: red and green above blue and white. ffmpeg gave two of them a -display_rotation,
// as a phone does, and the third pixels twice as wide as high.
const VIDEOS = { '/videos/': join(__dirname, 'videos') };

describe.each(ENGINES)('%s', (name) => {
  const browser = useBrowser(name);

  /** Runs `inPage(helpers)` on a site that has /picture.png. */
  async function run(inPage, files) {
    const site = { '/helpers.mjs': HELPERS, '/picture.png': await picture().png().toBuffer(), ...files };
    const script = `import('/helpers.mjs').then(async (helpers) => [await (${inPage})(helpers), helpers.called])`;
    const [result, called] = await browser.evaluate(script, undefined, { files: site, folders: VIDEOS });
    globalThis.noteCalls?.(called);
    return result;
  }

  test('readPixels reads every source of a page, and leaves it open', async () => {
    const results = await run(async ({ blobAt, drawn, read, readCommonSources }) => {
      // Neither loaded yet, nor shown at its natural size.
      const image = Object.assign(new Image(300, 150), { src: '/picture.png' });
      const bitmap = await createImageBitmap(await blobAt('/picture.png'));
      const canvas = drawn(document.createElement('canvas'), bitmap);
      return [await read(image), await read(canvas), ...(await readCommonSources())];
    });
    expect(results).toEqual(Array(9).fill(await expected(picture())));
  });

  test('readPixels reads every source of a worker', async () => {
    const results = await run(
      () =>
        new Promise(
          (resolve) => (new Worker('/worker.mjs', { type: 'module' }).onmessage = (e) => resolve(e.data)),
        ),
      {
        '/worker.mjs':
          "import { readCommonSources } from '/helpers.mjs'; readCommonSources().then(postMessage);",
      },
    );
    expect(results).toEqual(Array(7).fill(await expected(picture())));
  });

  test('readPixels reads the current frame of a video', async () => {
    const { width, height, data } = await run(async ({ read }) => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 32 });
      const context = Object.assign(canvas.getContext('2d'), { fillStyle: 'rgb(200, 100, 50)' });
      const paint = () => context.fillRect(0, 0, 64, 32);
      paint();
      const video = Object.assign(document.createElement('video'), {
        muted: true,
        srcObject: canvas.captureStream(),
      });
      document.body.append(video);
      setInterval(paint, 20);
      // The first frame has the colour, because a busy WebKitGTK may never report a second.
      await Promise.all([new Promise((resolve) => video.requestVideoFrameCallback(resolve)), video.play()]);
      return read(video);
    });
    expect([width, height]).toEqual([64, 32]);
    // A video may pass through YUV.
    [200, 100, 50, 255].forEach((value, c) =>
      expect(Math.abs(data.at(c - 4) - value)).toBeLessThanOrEqual(2),
    );
  });

  test('readPixels reads a video as it is shown: turned, or with wide pixels', async () => {
    const results = await run(async ({ playing, quarters, read }) => {
      const results = [];
      for (const file of ['turned-90', 'turned-180', 'wide-pixels'])
        results.push(quarters(await read(await playing(`/videos/${file}.mp4`))));
      return results;
    });
    expect(results).toEqual([
      [32, 64, 'brwg'],
      [64, 32, 'wbgr'],
      [128, 32, 'rgbw'],
    ]);
  });

  test("readPixels turns a VideoFrame where the engine keeps a frame's rotation", async () => {
    const result = await run(async ({ playing, quarters, read }) => {
      const frame = new VideoFrame(await playing('/videos/turned-90.mp4'), { timestamp: 0 });
      return quarters(await read(frame).finally(() => frame.close()));
    });
    expect(result).toEqual(name === 'chromium' ? [32, 64, 'brwg'] : [64, 32, 'rgbw']);
  });

  test('readPixels loads a lazy image that is out of sight, and leaves it lazy', async () => {
    const results = await run(async ({ read }) => {
      const lazy = (src) => `<img loading="lazy" src="${src}" style="position: absolute; top: 100000px">`;
      document.body.innerHTML = lazy('/picture.png') + lazy('/helpers.mjs');
      const detached = Object.assign(new Image(), { loading: 'lazy', src: '/picture.png?detached' });
      await new Promise((resolve) => setTimeout(resolve, 50));
      const images = [...document.images, detached];
      return [...(await Promise.all([...images, detached].map(read))), images.map((image) => image.loading)];
    });
    const pixels = await expected(picture());
    expect(results).toEqual([
      pixels,
      refusal('format', 'holds no image'),
      pixels,
      pixels,
      ['lazy', 'lazy', 'lazy'],
    ]);
  });

  test('readPixels keeps the colours under any alpha, or in WebKit how they look over a background', async () => {
    const rgba = new Random('alpha').bytes(16 * 16 * 4).map((value, i) => (i % 4 === 3 ? i >> 2 : value));
    const image = () => sharp(rgba, { raw: { width: 16, height: 16, channels: 4 } });
    const results = await run(
      async ({ blobAt, read }) => {
        const image = Object.assign(new Image(), { src: '/alpha.png' });
        return [
          await read(await blobAt('/alpha.png')),
          await read(image),
          await read(await blobAt('/turned.png')),
        ];
      },
      {
        '/alpha.png': await image().png().toBuffer(),
        '/turned.png': await image().withMetadata({ orientation: 3 }).png().toBuffer(),
      },
    );
    const stored = await expected(image());
    if (name !== 'webkit') expect(results.slice(0, 2)).toEqual([stored, stored]);
    // WebKitGTK ignores the orientation of a PNG.
    const shown = [stored, stored, name === 'webkit' ? stored : await expected(image().rotate(180))];
    const overWhite = (data) =>
      data.map((value, i) => (i % 4 === 3 ? value : 255 + ((value - 255) * data[i | 3]) / 255));
    results.forEach(({ data }, i) => {
      const wanted = overWhite(shown[i].data);
      expect(Math.max(...overWhite(data).map((value, at) => Math.abs(value - wanted[at])))).toBeLessThan(1.5);
    });
  });

  test('readPixels ignores the Display P3 profile of a JPEG file, and still turns it', async () => {
    const red = sharp({ create: { width: 16, height: 8, channels: 3, background: '#dc1e1e' } });
    const file = await red
      .withMetadata({ orientation: 6 })
      .withIccProfile('p3')
      .jpeg({ quality: 100 })
      .toBuffer();
    const { width, height, data } = await run(({ blobAt, read }) => blobAt('/p3.jpg').then(read), {
      '/p3.jpg': file,
    });
    const stored = await expected(sharp(file, { ignoreIcc: true }));
    expect(stored.data[1]).toBeGreaterThan(50);
    expect([width, height]).toEqual([8, 16]);
    stored.data.slice(0, 4).forEach((value, c) => expect(Math.abs(data[c] - value)).toBeLessThanOrEqual(1));
  });

  test("readPixels converts a YUV VideoFrame by the frame's own matrix", async () => {
    const results = await run(({ read }) => {
      const planes = new Uint8Array(384).fill(120).fill(90, 256).fill(180, 320);
      const init = { format: 'I420', codedWidth: 16, codedHeight: 16, timestamp: 0 };
      const readAs = async (matrix) => {
        const colorSpace = { matrix, primaries: 'bt709', transfer: 'iec61966-2-1', fullRange: false };
        const frame = new VideoFrame(planes, { ...init, colorSpace });
        return (await read(frame).finally(() => frame.close())).data.slice(0, 3);
      };
      return Promise.all(['smpte170m', 'bt709'].map(readAs));
    });
    // By the formulas of BT.601 and BT.709. Browsers use short fixed-point coefficients.
    const exact = [204.1, 93.7, 44.4, 214.3, 101.5, 40.8];
    results.flat().forEach((value, i) => expect(Math.abs(value - exact[i])).toBeLessThan(6));
  });

  test('a bitmap larger than a default canvas is read whole', async () => {
    const result = await run(async () => {
      const white = new ImageData(new Uint8ClampedArray(400 * 200 * 4).fill(255), 400, 200);
      const { width, height, data } = await tl.readPixels(await createImageBitmap(white));
      return [width, height, data.length, [...new Set(data)]];
    });
    expect(result).toEqual([400, 200, 320_000, [255]]);
  });

  test('readPixels turns a photo upright, and ignores its colour profile', async () => {
    const halves = Uint8Array.from({ length: 32 * 16 }, (_, i) => (i % 32 < 16 ? 0 : 255));
    const turned = sharp(halves, { raw: { width: 32, height: 16, channels: 1 } }).withMetadata({
      orientation: 6,
    });
    const wideGamut = await picture().withIccProfile('p3').png().toBuffer();
    const [upright, stored] = await run(
      ({ blobAt, read }) => Promise.all(['/turned.jpg', '/p3.png'].map((url) => blobAt(url).then(read))),
      { '/turned.jpg': await turned.jpeg({ quality: 100 }).toBuffer(), '/p3.png': wideGamut },
    );
    expect([upright.width, upright.height, upright.data[15 * 4], upright.data.at(-16 * 4)]).toEqual([
      16, 32, 0, 255,
    ]);
    expect(stored).toEqual(await expected(sharp(wideGamut, { ignoreIcc: true })));
  });

  test('readPixels names the cause when there is nothing to read', async () => {
    const results = await run(async ({ blobAt, read }) => {
      const closed = await createImageBitmap(await blobAt('/picture.png'));
      closed.close();
      const broken = Object.assign(new Image(), { src: '/helpers.mjs' });
      const empty = [closed, document.createElement('video'), new OffscreenCanvas(0, 0)];
      return Promise.all([new Blob(['text']), broken, ...empty, '/picture.png', null].map(read));
    });
    expect(results).toEqual([
      refusal('format', 'Blob holds no image'),
      refusal('format', 'HTMLImageElement holds no image'),
      refusal('invalid-argument', 'ImageBitmap has no pixels'),
      refusal('invalid-argument', 'HTMLVideoElement has no pixels'),
      refusal('invalid-argument', 'OffscreenCanvas has no pixels'),
      refusal('invalid-argument', 'got String'),
      refusal('invalid-argument', 'got Null'),
    ]);
  });

  test('readPixels names the remedy for a picture from another origin', async () => {
    const other = await serve({ files: { '/picture.png': await picture().png().toBuffer() } });
    const result = await browser
      .withPage({ files: { '/helpers.mjs': HELPERS }, expectedErrors: /^Request to/ }, (page) => {
        const image = `Object.assign(new Image(), { src: '${other.origin}/picture.png' })`;
        return page.evaluate(`import('/helpers.mjs').then(({ read }) => read(${image}))`);
      })
      .finally(other.close);
    expect(result).toEqual(refusal('invalid-argument', 'crossOrigin'));
  });

  test('a canvas takes what toImageData gives, and ImageData takes exported bytes', async () => {
    const result = await run(() => {
      const context = new OffscreenCanvas(2, 1).getContext('2d');
      const t = tl.tensor([1, 2, 3, 4, 5, 6], { dtype: 'uint8', shape: [1, 2, 3] });
      context.putImageData(tl.toImageData(t), 0, 0);
      const exported = tl.zeros([8, 8, 4], { dtype: 'uint8' }).toTypedArray();
      return [
        [...context.getImageData(0, 0, 2, 1).data],
        new ImageData(new Uint8ClampedArray(exported.buffer), 8).height,
      ];
    });
    expect(result).toEqual([[1, 2, 3, 255, 4, 5, 6, 255], 8]);
  });

  test('preprocess takes a real ImageData, and names readPixels for a canvas', async () => {
    const result = await run(() => {
      // Wide enough for its rows to be copied in one by one.
      const canvas = new OffscreenCanvas(400, 2);
      const context = Object.assign(canvas.getContext('2d'), { fillStyle: 'rgb(10, 20, 30)' });
      context.fillRect(200, 0, 200, 2);
      const { tensor } = tl.preprocess(context.getImageData(0, 0, 400, 2), {
        width: 2,
        height: 1,
        filter: 'area',
      });
      try {
        return tl.preprocess(canvas);
      } catch ({ message }) {
        return [[...tensor.toTypedArray()], message];
      }
    });
    expect(result).toEqual([[0, 10, 0, 20, 0, 30], expect.stringContaining('await readPixels()')]);
  });
});

describe('Firefox that resists fingerprinting', () => {
  const browser = useBrowser('firefox', { firefoxUserPrefs: { 'privacy.resistFingerprinting': true } });

  test('readPixels refuses, rather than give noise', async () => {
    const reading = () =>
      tl.readPixels(new ImageData(2, 2)).catch(({ code, message }) => ({ code, message }));
    const result = await browser.evaluate(reading, undefined, { expectedErrors: /extracting canvas data/ });
    expect(result).toEqual(refusal('unsupported', 'fingerprinting'));
  });
});
