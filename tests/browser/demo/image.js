const { join } = require('node:path');
const sharp = require('sharp');
const { MARKUP, SLOW, drop, factsOf, runCopied, shows, textsOf, useDemo } = require('./site.js');

describe('Image to model', () => {
  const { onView } = useDemo();

  const orange = () =>
    sharp({ create: { width: 40, height: 20, channels: 3, background: { r: 255, g: 102, b: 0 } } })
      .png()
      .toBuffer();

  test('applies the options to a dropped picture, and its code gives the same tensor', () =>
    onView(
      'image',
      async (page) => {
        await drop(page, `${MARKUP}.png`, await orange());
        await shows(page, '#source-name', `${MARKUP}.png · 40 × 20`);
        await page.getByLabel('Width').fill('8');
        await page.getByLabel('Height').fill('6');
        for (const label of ['Cover', 'NHWC', 'BGR']) await page.getByRole('radio', { name: label }).check();
        await page.getByLabel('Filter').selectOption('pillow-bicubic');
        await page.getByLabel('Normalisation').selectOption('−1 to 1');

        expect(await factsOf(page, '#tensor-facts')).toEqual({
          Shape: '[1, 6, 8, 3]',
          Size: '576 B',
          Time: expect.stringMatching(/^[\d.]+ ms$/),
        });
        const captions = ['0 · blue', '1 · green', '2 · red'].flatMap((name) => ['-1', name, '1']);
        expect(await textsOf(page, '#channels figcaption span')).toEqual(captions);
        const brightness = await page.$$eval('#channels canvas', (canvases) =>
          canvases.map((canvas) => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[1]),
        );
        expect(brightness).toEqual(brightness.toSorted((a, b) => a - b));
        expect(new Set(brightness).size).toBe(3);

        await page.getByRole('button', { name: 'Copy' }).click();
        await shows(page, '#image-code button', 'Copied');
        const code = await page.evaluate(() => navigator.clipboard.readText());
        const result = await runCopied(code, 'tensor', {
          fetch: async () => new Response(await orange()),
          readPixels: async (blob) => {
            const decoded = sharp(await blob.bytes())
              .ensureAlpha()
              .raw();
            const { data, info } = await decoded.toBuffer({ resolveWithObject: true });
            return { data, width: info.width, height: info.height };
          },
        });
        expect(result.shape).toEqual([1, 6, 8, 3]);
        expect(result.index(0, 0, 0).toArray()).toEqual(
          [-1, -0.2, 1].map((value) => expect.closeTo(value, 5)),
        );
      },
      { context: { permissions: ['clipboard-read', 'clipboard-write'] } },
    ));

  test('says what is wrong with a file, a size or the camera, and carries on', () =>
    onView('image', async (page) => {
      await page.setInputFiles('#picture-file', {
        name: 'notes.png',
        mimeType: 'image/png',
        buffer: Buffer.from('words'),
      });
      await shows(page, '#source-error', /Cannot open notes\.png.*no image/);
      await page.getByRole('button', { name: 'Start the camera' }).click();
      await shows(page, '#source-error', 'The camera did not start');
      await shows(page, '#camera', 'Start the camera');
      await page.getByLabel('Width').fill('99999');
      await shows(page, '#options-error', 'Width must be a whole number from 1 to 2048');
      await page.getByLabel('Width').fill('32');
      await shows(page, '#tensor-facts', '[1, 3, 480, 32]');
      expect(await textsOf(page, '#options-error')).toEqual(['']);
    }));

  test('follows the camera, and switches it off when the view is left', () =>
    onView(
      'image',
      async (page) => {
        await page.evaluate(() => {
          const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
          navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await open(wanted));
        });
        await page.getByRole('button', { name: 'Start the camera' }).click();
        await shows(page, '#source-name', 'Camera');
        const first = await page.evaluate(() => document.querySelector('#channels canvas').toDataURL());
        await page.waitForFunction(
          (first) => document.querySelector('#channels canvas').toDataURL() !== first,
          first,
        );
        expect(await page.evaluate(() => window.stream.active)).toBe(true);
        await page.click('nav a[href="#memory"]');
        await page.waitForFunction(() => !window.stream.active);
        expect(await textsOf(page, '#camera, #source-error')).toEqual(['Start the camera', '']);
      },
      { context: { permissions: ['camera'] } },
    ));

  test('gives up reading when another picture is dropped', () =>
    onView('image', async (page) => {
      await page.route('**/*.onnx', () => {});
      await page.getByRole('button', { name: 'Read the text' }).click();
      await shows(page, '#ocr-status', 'Loading');
      await drop(page, 'orange.png', await orange());
      await shows(page, '#read-text[aria-disabled=false]', 'Read');
      expect(await textsOf(page, '#source-error')).toEqual(['']);
    }));

  test('reads the sample after a failed download, with progress, and puts boxes over its lines at their angle', () =>
    onView(
      'image',
      async (page) => {
        await page.route('**/*.txt', (route) => route.fulfill({ status: 503 }));
        await page.getByRole('button', { name: 'Read the text' }).click();
        await shows(page, '#source-error', /could not be read.*503/);
        await page.unrouteAll();

        await page.$eval('#ocr-progress', (bar) => {
          window.progress = [];
          new MutationObserver(() => window.progress.push(bar.value)).observe(bar, { attributes: true });
        });
        await page.getByRole('button', { name: 'Read the text' }).click();
        await shows(page, '#ocr-status', 'Found 3 lines', SLOW);
        expect((await page.evaluate(() => window.progress)).some((value) => value > 0 && value < 1)).toBe(
          true,
        );
        const lines = (await textsOf(page, '#boxes span')).map((line) => line.replaceAll(' ', ''));
        expect(lines).toEqual([
          'HarbourNightFerry',
          'Boatsleaveevery20minutes',
          'Lastcrossingat23:45fromPier7',
        ]);

        // In the 960 x 540 picture, the heading is centred near (350, 86).
        const [picture, box] = [
          await page.locator('#picture').boundingBox(),
          await page.locator('#boxes div').first().boundingBox(),
        ];
        expect((box.x + box.width / 2 - picture.x) / picture.width).toBeCloseTo(350 / 960, 1);
        expect((box.y + box.height / 2 - picture.y) / picture.height).toBeCloseTo(86 / 540, 1);

        const sample = sharp(join(__dirname, '../../../js/examples/sample.png'));
        await drop(page, 'turned.png', await sample.rotate(150, { background: '#123' }).png().toBuffer());
        await shows(page, '#source-name', 'turned.png');
        expect(await textsOf(page, '#boxes span, #lines li')).toEqual([]);

        await page.getByRole('button', { name: 'Read the text' }).click();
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
});
