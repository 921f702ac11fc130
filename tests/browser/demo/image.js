const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const sharp = require('sharp');
const { processorsPython } = require('../../reference/python.js');
const { NdArray } = require('../../reference/nd-array.js');
const { MARKUP, SAMPLES, SLOW, drop, factsOf, shows, siteFor, textsOf, useDemo } = require('./site.js');
const { runInBrowser, runInNode } = require('./copied-code.js');
const { withFlakyServer } = require('./flaky-server.js');
const { LARGE_TEXT, PHONE, gapBetween, pixelsOf, spilling, staleIn } = require('./looks.js');

const SAMPLE = join(__dirname, '../../../js/examples/sample.png');

/** A PNG whose pixel at (x, y) is `colourAt(x, y)`. */
function painted(width, height, colourAt) {
  const channels = colourAt(0, 0).length;
  const data = Buffer.alloc(width * height * channels);
  for (let at = 0; at < width * height; at++)
    data.set(colourAt(at % width, Math.floor(at / width)), at * channels);
  return sharp(data, { raw: { width, height, channels } }).png();
}

const orange = () => painted(40, 20, () => [255, 102, 0]).toBuffer();

/** The sample's heading, in black on nothing. */
async function blackText() {
  const [width, height] = [720, 120];
  const ink = await sharp(SAMPLE)
    .extract({ left: 0, top: 25, width, height })
    .extractChannel(0)
    .raw()
    .toBuffer();
  return painted(width, height, (x, y) => [0, 0, 0, ink[y * width + x] > 140 ? 255 : 0]).toBuffer();
}

const choose = (page, name, buffer, input = '#picture-file') =>
  page.setInputFiles(input, { name, mimeType: 'application/octet-stream', buffer: Buffer.from(buffer) });

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const pick = (page, name) => page.getByRole('radio', { name }).check();
const codeOf = (page) => page.textContent('#image-code pre');
const near = (values, digits = 5) => Array.from(values, (value) => expect.closeTo(value, digits));

/** The labels at the two ends of each channel's histogram. */
const endsOf = (page) => textsOf(page, '#channels .histogram figcaption > :is(:first-child, :last-child)');

describe('Image to model', () => {
  const { browser, onView } = useDemo();

  test('applies the options to a dropped picture, and its code gives that tensor in a browser and in Node', () =>
    onView(
      'image',
      async (page) => {
        const name = `it's #1 100% ${MARKUP}.png`;
        await drop(page, name, await orange());
        await shows(page, '#source-name', `${name} · 40 × 20`);
        await page.getByLabel('Width').fill('8');
        await page.getByLabel('Height').fill('6');
        for (const label of ['Cover', 'NHWC', 'BGR']) await pick(page, label);
        await page.getByLabel('Filter').selectOption('pillow-bicubic');
        await page.getByLabel('Normalisation').selectOption('−1 to 1');

        expect(await factsOf(page, '#tensor-facts')).toEqual({
          Shape: '[1, 6, 8, 3]',
          Size: '576 B',
          Time: expect.stringMatching(/^≈[\d.]+ ms$/),
        });
        expect(await textsOf(page, '.preview + figcaption')).toEqual(['0 · blue', '1 · green', '2 · red']);
        const brightness = await page.$$eval('#channels canvas', (canvases) =>
          canvases.map((canvas) => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[1]),
        );
        expect(brightness).toEqual(brightness.toSorted((a, b) => a - b));
        expect(new Set(brightness).size).toBe(3);

        async function copyFor(host) {
          await pick(page, host);
          await press(page, 'Copy');
          await shows(page, '#image-code button', 'Copied');
          return page.evaluate(() => navigator.clipboard.readText());
        }
        const files = { [name]: await orange() };
        const expected = { shape: [1, 6, 8, 3], values: near(Array(48).fill([-1, -0.2, 1]).flat()) };
        expect(runInNode(await copyFor('Node'), files)).toEqual(expected);
        expect(await runInBrowser(browser, await copyFor('Browser'), files)).toEqual(expected);
      },
      { context: { permissions: ['clipboard-read', 'clipboard-write'] } },
    ));

  test('both forms of the code agree on turned photos with a colour profile, and on grey with alpha', () =>
    onView('image', async (page) => {
      const photo = painted(16, 8, (x) => (x < 8 ? [200, 40, 30] : [20, 90, 220]));
      const files = {
        'photo.jpg': await photo
          .withMetadata({ orientation: 6 })
          .withIccProfile('p3')
          .jpeg({ chromaSubsampling: '4:4:4' })
          .toBuffer(),
        'photo.webp': await photo.webp({ lossless: true }).toBuffer(),
        'grey.png': await painted(4, 4, (x, y) => [60 * x, y < 2 ? 255 : 0])
          .toColourspace('b-w')
          .toBuffer(),
      };
      for (const side of ['Width', 'Height']) await page.getByLabel(side).fill('4');
      for (const [name, bytes] of Object.entries(files)) {
        await choose(page, name, bytes);
        await shows(page, '#source-name', name);
        await pick(page, 'Browser');
        const { shape, values } = await runInBrowser(browser, await codeOf(page), files);
        await pick(page, 'Node');
        expect(runInNode(await codeOf(page), files)).toEqual({ shape, values: near(values) });
      }
    }));

  test('labels each channel with its own range', () =>
    onView('image', async (page) => {
      await pick(page, 'Stretch');
      await choose(page, 'halves.png', await painted(8, 8, (x) => Array(3).fill(x < 4 ? 0 : 255)).toBuffer());
      await shows(page, '#source-name', 'halves.png');
      // (0 - mean) / std and (1 - mean) / std, with ImageNet's statistics.
      const ends = (await endsOf(page)).map((label) => Number(/^≈(.*)/.exec(label)[1]));
      expect(ends).toEqual(near([-2.118, 2.249, -2.036, 2.429, -1.804, 2.64], 3));
    }));

  test('puts one background, of the visitor’s choice, behind the picture, the tensor and the reading', () =>
    onView('image', async (page) => {
      expect(await page.isVisible('#background')).toBe(false);
      await choose(page, 'ink.png', await blackText());
      await pick(page, 'Stretch');
      await page.getByLabel('Normalisation').selectOption('0 to 255');
      await page.getByLabel('Background').fill('#fac864');
      expect((await pixelsOf(page.locator('#picture'))).data.slice(0, 4)).toEqual([250, 200, 100, 255]);
      expect(await endsOf(page)).toEqual(['0', '250', '0', '200', '0', '100']);
      await pick(page, 'BGR');
      expect(await endsOf(page)).toEqual(['0', '100', '0', '200', '0', '250']);
      expect(await codeOf(page)).toContain('background: [100, 200, 250]');
      await pick(page, 'Grey');
      expect(await endsOf(page)).toEqual(['0', '204']);
      expect(await textsOf(page, '#blank-warning')).toEqual(['']);
      await press(page, 'Read the text');
      await shows(page, '#lines', /Harbour ?Night ?Ferry/, SLOW);

      await page.getByLabel('Background').fill('#000000');
      await shows(page, '#blank-warning', 'Nothing in the picture shows against this background');
      expect(await textsOf(page, '#lines li')).toEqual([]);
      await press(page, 'Read the text');
      await shows(page, '#ocr-status', 'Found no lines', SLOW);
    }));

  test('while a size is invalid, says so at the field, and dims a tensor and code that follow the picture', () =>
    onView(
      'image',
      async (page) => {
        await page.getByLabel('Normalisation').selectOption('0 to 255');
        await page.getByLabel('Width').fill('99999');
        await shows(page, '#size-error', 'Width must be a whole number from 1 to 2048');
        expect(await gapBetween(page.getByLabel('Width'), page.locator('#size-error'))).toBeLessThan(16);
        await choose(page, 'orange.png', await orange());
        await shows(page, '#image-code pre', 'orange.png');
        expect(await endsOf(page)).toEqual(['0', '255', '0', '102', '0', '0']);
        expect(await staleIn(page)).toEqual(['tensor-panel', 'image-code']);
        await page.locator('#image-code button').focus();
        expect(await page.locator('#image-code :focus').count()).toBe(0);

        await page.getByLabel('Width').fill('32');
        await shows(page, '#tensor-facts', '[1, 3, 480, 32]');
        expect(await textsOf(page, '#size-error')).toEqual(['']);
        expect(await staleIn(page)).toEqual([]);
      },
      { context: PHONE },
    ));

  test('shows a 12-megapixel photo and its channels with every pixel counted, at any width', () =>
    onView('image', async (page) => {
      // One column in three is white, so any picture that counts them all is an even grey of 85.
      const row = await painted(4000, 1, (x) => [x % 3 ? 0 : 255]).toBuffer();
      await choose(
        page,
        'fine.png',
        await sharp(row).resize(4000, 3000, { fit: 'fill', kernel: 'nearest' }).toBuffer(),
      );
      await shows(page, '#source-name', '4000 × 3000');
      /** Of the greens along the middle of what is on the screen. */
      async function greensOf(selector) {
        const shot = sharp(await page.locator(selector).first().screenshot());
        const { data, info } = await shot.extractChannel(1).raw().toBuffer({ resolveWithObject: true });
        const middle = data.subarray((info.height >> 1) * info.width).subarray(4, info.width - 4);
        return { low: Math.min(...middle), high: Math.max(...middle) };
      }
      for (const viewport of [page.viewportSize(), PHONE.viewport]) {
        await page.setViewportSize(viewport);
        await page.waitForFunction(() => {
          const { width, clientWidth } = document.querySelector('#picture');
          return Math.abs(width - clientWidth) <= 1;
        });
        const { low, high } = await greensOf('#picture');
        expect(85 - low).toBeLessThan(5);
        expect(high - 85).toBeLessThan(5);
      }
      // Every second column of those stripes is the same stripes, so the preview should be even too.
      await page.getByLabel('Filter').selectOption('nearest');
      await pick(page, 'Stretch');
      await page.getByLabel('Width').fill('2000');
      const { low, high } = await greensOf('#channels canvas');
      expect(high - low).toBeLessThan(25);
    }));

  test.each([
    ['ViT', { size: { height: 24, width: 32 }, resample: 3 }, /^$/],
    ['CLIP', { size: { shortest_edge: 20 }, crop_size: 16 }, /shorter side to 20, then cut to 16 × 16/],
    [
      'Sam',
      { size: { longest_edge: 32 }, pad_size: { height: 32, width: 32 } },
      /longer side to 32, then pad to 32 × 32/,
    ],
  ])(
    'a dropped config of %s sets the options, which give the values of transformers',
    (family, settings, rule) =>
      onView('image', async (page) => {
        const config = { image_processor_type: `${family}ImageProcessor`, ...settings };
        const picture = painted(45, 31, (x, y) => [5 * x, 8 * y, (x * y) % 256]);
        const files = { 'ramp.png': await picture.toBuffer() };
        const rgb = new NdArray('uint8', [31, 45, 3], new Uint8Array(await picture.raw().toBuffer()));
        const [{ shape, data }] = await processorsPython('processors').pixel_values(config, [rgb]);

        for (const label of ['NHWC', 'BGR', 'Node']) await pick(page, label);
        await drop(page, 'ramp.png', files['ramp.png']);
        await drop(page, 'preprocessor_config.json', `\ufeff${JSON.stringify(config)}`);
        await shows(page, '#tensor-facts', `[${shape.join(', ')}]`);
        await shows(page, '#source-name', 'ramp.png');
        expect((await textsOf(page, '#config-sizing:visible')).join('')).toMatch(rule);
        expect(await page.getByLabel('Width').inputValue()).toBe(String(shape[3]));
        expect(runInNode(await codeOf(page), files)).toEqual({ shape, values: near(data) });

        await pick(page, 'Cover');
        await page.getByLabel('Width').fill('10');
        await shows(page, '#tensor-facts', `[1, 3, ${shape[2]}, 10]`);
      }),
  );

  test('refuses a config with the reason, and leaves the options as they were', () =>
    onView('image', async (page) => {
      const vit = (settings) => JSON.stringify({ image_processor_type: 'ViTImageProcessor', ...settings });
      const before = await codeOf(page);
      for (const [text, reason] of [
        ['<!doctype html>', 'it is not valid JSON'],
        ['"words"', 'it holds no settings'],
        [' '.repeat(2e6), 'it is far too large'],
        ['{ "hidden_size": 768 }', 'it names no image processor. Look for preprocessor_config.json'],
        [vit({ image_processor_type: MARKUP }), `${MARKUP} cannot be reproduced`],
        [vit({ size: 100_000 }), 'it asks for a side of 100000 pixels'],
        [vit({ image_std: 0 }), 'std'],
      ]) {
        await choose(page, 'config.json', text, '#config-file');
        await shows(page, '#config-error', `Cannot use config.json: ${reason}`);
      }
      await choose(page, 'preprocessor_config.json', '{ "size": 224 }', '#config-file');
      await shows(page, '#config-error', "add the model's, such as 'ViTImageProcessor'");
      expect(await codeOf(page)).toBe(before);
    }));

  test('clears the tensor, with the reason, when a config would make it too large', () =>
    onView('image', async (page) => {
      await drop(page, 'tall.png', await painted(1, 4000, () => [0]).toBuffer());
      await drop(
        page,
        'a.json',
        '{ "image_processor_type": "CLIPImageProcessor", "do_center_crop": false, "size": 2000 }',
      );
      await shows(page, '#tensor-error', 'too large for this page');
      expect(await textsOf(page, '#tensor-facts dd, #channels > *')).toEqual([]);
    }));

  test('a wrong file leaves the camera running, and the camera’s code runs as it is', () =>
    onView(
      'image',
      async (page) => {
        await press(page, 'Start the camera');
        await shows(page, '#source-name', 'Camera');
        await choose(page, 'notes.png', 'words');
        await shows(
          page,
          '#source-error',
          'Cannot open notes.png. It is not a picture that this page can read, or it is damaged.',
        );
        await choose(page, 'nothing.png', '');
        await shows(page, '#source-error', 'The file is empty');
        await shows(page, '#camera', 'Stop the camera');
        const frame = await page.$eval('#picture', (canvas) => canvas.toDataURL());
        await page.waitForFunction(
          (frame) => document.querySelector('#picture').toDataURL() !== frame,
          frame,
        );

        await page.getByLabel('Width').fill('8');
        const code = await codeOf(page);
        await choose(page, 'orange.png', await orange());
        await shows(page, '#camera', 'Start the camera');
        const { shape, values } = await runInBrowser(browser, code, {}, { permissions: ['camera'] });
        expect(shape).toEqual([1, 3, 480, 8]);
        expect(new Set(values).size).toBeGreaterThan(3);
      },
      { context: { permissions: ['camera'] } },
    ));

  test('follows the camera, says when it goes away, and switches it off when the view is left', () =>
    onView(
      'image',
      async (page) => {
        await page.evaluate(() => {
          const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
          navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await open(wanted));
        });
        await press(page, 'Start the camera');
        await shows(page, '#source-name', 'Camera');
        const first = await page.evaluate(() => document.querySelector('#channels canvas').toDataURL());
        await page.waitForFunction(
          (first) => document.querySelector('#channels canvas').toDataURL() !== first,
          first,
        );
        await page.evaluate(() => window.stream.getTracks()[0].stop());
        await shows(page, '#source-error', 'The camera stopped');
        await press(page, 'Start the camera');
        await page.waitForFunction(() => window.stream.active);
        await page.click('nav a[href="#memory"]');
        await page.waitForFunction(() => !window.stream.active);
        expect(await textsOf(page, '#camera, #source-error')).toEqual(['Start the camera', '']);
      },
      { context: { permissions: ['camera'] } },
    ));

  /** Opens the view through a server that the test can make stall or fail. */
  const onFlakyView = (use, options) =>
    withFlakyServer(siteFor('image'), (address, server) =>
      browser.visit(
        address,
        async (page) => {
          await shows(page, ...SAMPLES.image);
          await use(page, server);
        },
        options,
      ),
    );

  test('a stalled download says so, and is dropped by Cancel or by another picture', () =>
    onFlakyView(async (page, server) => {
      let stall = server.stall(/det_infer.*\.onnx$/);
      await press(page, 'Read the text');
      await shows(page, '#ocr-status', 'The download has stalled');
      await press(page, 'Cancel');
      await stall.dropped;
      await shows(page, '#read-text[aria-disabled=false]:focus', 'Read');
      expect(await page.locator('#ocr-progress:visible, #ocr-cancel:visible').count()).toBe(0);

      stall = server.stall(/det_infer.*\.onnx$/);
      await press(page, 'Read the text');
      await stall.started;
      await drop(page, 'sample.png', readFileSync(SAMPLE));
      await stall.dropped;
      await shows(page, '#read-text[aria-disabled=false]', 'Read');
      expect(await textsOf(page, '#source-error')).toEqual(['']);
    }));

  test('reads the sample after a failed download, with progress, and outlines its lines at their angle', () =>
    onFlakyView(
      async (page, server) => {
        server.fail(/\.txt$/, 503);
        await press(page, 'Read the text');
        await shows(page, '#source-error', 'The server did not send the models (status 503)');
        // The middle of the heading, in the 960 x 540 picture.
        async function headingOnScreen() {
          await page.locator('#picture').scrollIntoViewIfNeeded();
          const { x, y, width, height } = await page.locator('#picture').boundingBox();
          const clip = {
            x: x + width * 0.1,
            y: y + height * 0.135,
            width: width * 0.5,
            height: height * 0.05,
          };
          return page.screenshot({ clip });
        }
        const unread = await headingOnScreen();

        await page.$eval('#ocr-progress', (bar) => {
          window.progress = [];
          new MutationObserver(() => window.progress.push(bar.value)).observe(bar, { attributes: true });
        });
        await press(page, 'Read the text');
        await shows(page, '#ocr-status', /^Found 3 lines of text in ≈(\d{1,3}(\.\d)? ms|\d+\.\d s)\.$/, SLOW);
        expect((await page.evaluate(() => window.progress)).some((value) => value > 0 && value < 1)).toBe(
          true,
        );
        const lines = (await textsOf(page, '#lines li > :first-child')).map((line) =>
          line.replaceAll(' ', ''),
        );
        expect(lines).toEqual([
          'HarbourNightFerry',
          'Boatsleaveevery20minutes',
          'Lastcrossingat23:45fromPier7',
        ]);

        expect((await headingOnScreen()).equals(unread)).toBe(true);
        await page.locator('#lines li').nth(1).hover();
        expect(await page.locator('#boxes .marked:nth-child(2)').count()).toBe(1);

        await press(page, 'Start the camera');
        await shows(page, '#source-error', 'The camera did not start');
        await shows(page, '#camera', 'Start the camera');
        await choose(page, 'notes.png', 'words');
        await shows(page, '#source-error', 'Cannot open');
        expect(await page.locator('#boxes div, #lines li').count()).toBe(6);

        // In the 960 x 540 picture, the heading is centred near (350, 86).
        const [picture, box] = [
          await page.locator('#picture').boundingBox(),
          await page.locator('#boxes div').first().boundingBox(),
        ];
        expect((box.x + box.width / 2 - picture.x) / picture.width).toBeCloseTo(350 / 960, 1);
        expect((box.y + box.height / 2 - picture.y) / picture.height).toBeCloseTo(86 / 540, 1);

        await drop(
          page,
          'turned.png',
          await sharp(SAMPLE).rotate(150, { background: '#123' }).png().toBuffer(),
        );
        await shows(page, '#source-name', 'turned.png');
        expect(await textsOf(page, '#boxes div, #lines li')).toEqual([]);

        await press(page, 'Read the text');
        await shows(page, '#ocr-status', 'Found 3 lines', SLOW);
        const turns = await page.$$eval('#boxes div', (boxes) =>
          boxes.map((each) => parseFloat(getComputedStyle(each).rotate)),
        );
        for (const degrees of turns) expect(Math.abs(degrees - 150)).toBeLessThan(2);
        // From the middle of the picture, the heading has turned from (-130, -184) to (205, 94), in 1101 x 948.
        const [turned, heading] = [
          await page.locator('#picture').boundingBox(),
          await page.locator('#boxes div').first().boundingBox(),
        ];
        expect((heading.x + heading.width / 2 - turned.x) / turned.width).toBeCloseTo(0.5 + 205 / 1101, 1);
        expect((heading.y + heading.height / 2 - turned.y) / turned.height).toBeCloseTo(0.5 + 94 / 948, 1);
      },
      { expectedErrors: /status of 503/ },
    ));

  test('fits a phone with large text, with a transparent picture and a config', () =>
    onView(
      'image',
      async (page) => {
        await page.addStyleTag(LARGE_TEXT);
        await drop(page, `${'long'.repeat(12)}.png`, await blackText());
        await drop(page, 'preprocessor_config.json', '{ "image_processor_type": "CLIPImageProcessor" }');
        await shows(page, '#tensor-facts', '[1, 3, 224, 224]');
        await shows(page, '#source-name', 'longlong');
        expect(await spilling(page)).toEqual([]);
      },
      { context: PHONE },
    ));
});
