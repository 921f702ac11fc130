const { python } = require('../../reference/python.js');
const { BROWSERS, useBrowser } = require('../harness.js');
const { LARGE_TEXT, PHONE, gapBetween, spilling, staleIn } = require('./looks.js');
const { MARKUP, SAMPLES, runCopied, shows, siteFor, textsOf, useDemo } = require('./site.js');

describe('Memory', () => {
  const { onView } = useDemo();

  const valuesOf = async (page, selector) =>
    (await textsOf(page, selector)).map((text) => Number(text.replace('≈', '')));

  test('shows where each element lies, for each layout', () =>
    onView('memory', async (page) => {
      expect(await valuesOf(page, '#view-cells .cell')).toEqual([
        4, 6, 8, 10, 16, 18, 20, 22, 28, 30, 32, 34,
      ]);
      expect((await valuesOf(page, '#heap-cells b')).slice(0, 7)).toEqual([0, 1, 2, 3, 0, 4, 5]);
      expect(await page.locator('#heap-cells .padding').count()).toBe(9);
      await page.getByTitle('view[1, 0, 1]').click();
      await shows(page, '#whereabouts', 'Bytes 44 to 45 hold t[0, 1, 1, 2], which is view[1, 0, 1]');

      await page.getByLabel('Pad right').fill('0');
      await page.getByLabel('channelsLast').check();
      expect((await valuesOf(page, '#heap-cells b')).slice(0, 6)).toEqual([0, 12, 24, 1, 13, 25]);
      await page.getByRole('radio', { name: 'NHWC' }).check();
      await page.getByLabel('slice').fill('[0, -1, ::-1, 0]');
      expect(await valuesOf(page, '#view-cells .cell')).toEqual([11, 10, 9, 8]);
      await shows(page, '#memory-code', "t.transpose([0, 2, 3, 1]).index(0, -1, '::-1', 0)");
    }));

  test('a write through the typed array, by keyboard, shows in every view', () =>
    onView('memory', async (page) => {
      await page.getByTitle('view[0, 0, 0]').focus();
      for (const key of ['ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
      await page.keyboard.type('-300');
      expect(await textsOf(page, '.cell[aria-pressed=true]')).toEqual(['-300', '-300', '+24-300d4 fe']);
      expect(await page.getByTitle('t[0, 0, 2, 2]').textContent()).toBe('-300');
    }));

  test('its code gives the view and the heap on show, edits included', () =>
    onView('memory', async (page) => {
      await page.getByRole('radio', { name: 'float32' }).check();
      await page.fill('#editor', '0.1');
      await page.getByLabel('channelsLast').check();
      await page.locator('#heap-cells .padding').first().click();
      await page.fill('#editor', '-7');
      const code = await page.textContent('#memory-code pre');
      expect(code).toContain('] = 0.1;');
      const [t, view] = await runCopied(code, '[t, view]');
      const near = (values) => values.map((value) => expect.closeTo(value, 6));
      expect([...t.rawData]).toEqual(near(await valuesOf(page, '#heap-cells b')));
      expect([...view.toTypedArray()]).toEqual(near(await valuesOf(page, '#view-cells .cell')));
    }));

  test.each(['uint8', 'float32'])(
    'a new slice or order of %s keeps the address, the edits and the selection',
    (dtype) =>
      onView('memory', async (page) => {
        await page.getByRole('radio', { name: dtype, exact: true }).check();
        await page.getByTitle('rawData[4]').click();
        await page.fill('#editor', '77');
        const heap = () => textsOf(page, '#heap-note, #heap-cells .cell, #editor-target');
        const before = await heap();
        for (const slice of ['0, 1', '0, 9', '..., ::-1']) {
          await page.getByLabel('slice').fill(slice);
          expect(await heap()).toEqual(before);
        }
        await page.getByRole('radio', { name: 'NHWC' }).check();
        for (const padding of ['', '1']) await page.getByLabel('Pad right').fill(padding);
        await shows(page, '#view-note', '[1, 3, 4, 3]');
        expect(await heap()).toEqual(before);
        await shows(page, '#memory-code', 't.rawData[4] = 77;');
      }),
  );

  test('shows NumPy’s strides, and none on an axis that is never stepped along', () =>
    onView('memory', async (page) => {
      expect(await page.isVisible('#stride-note')).toBe(false);
      for (const slice of ['0, :, 1::2, ::2', '0, None, ::-1, 2:', ':, 2:1:3, ::2', '0, +1, None:2, ::-3']) {
        const view = `__import__('numpy').zeros((1, 3, 3, 5), 'int16')[..., :4][${slice}]`;
        const [shape, strides] = await python('builtins').eval(`(${view}.shape, ${view}.strides)`, {});
        const shown = strides.map((stride, axis) => (shape[axis] > 1 ? stride : '–'));
        await page.getByLabel('slice').fill(slice);
        await shows(page, '#view-note', `[${shape.join(', ')}] · byte strides [${shown.join(', ')}]`);
        expect(await page.isVisible('#stride-note')).toBe(shown.includes('–'));
      }
    }));

  test('the editor says when another number was stored, and then shows that one', () =>
    onView('memory', async (page) => {
      for (const [dtype, typed, said, shown] of [
        ['int16', '40000', /^40000 is stored as -25536, because int16/, '-25536'],
        ['uint8', '-1.5', /^-1.5 is stored as 255/, '255'],
        ['float32', '16777217', /stored as 16777216/, '16777216'],
        ['float32', '0.1', /stored as ≈0\.10000000149,/, '0.1'],
        ['float32', '1e39', /stored as Infinity/, ''],
        ['float32', '2.5', /^$/, '2.5'],
        ['float32', '', /^$/, '2.5'],
      ]) {
        await page.getByRole('radio', { name: dtype, exact: true }).check();
        await page.fill('#editor', typed);
        expect(await page.textContent('#stored-note')).toMatch(said);
        await page.keyboard.press('Enter');
        expect(await page.inputValue('#editor')).toBe(shown);
      }
    }));

  test('on a phone with large text, all fits, and the editor is on the screen with any cell', () =>
    onView(
      'memory',
      async (page) => {
        await page.addStyleTag(LARGE_TEXT);
        await page.getByRole('radio', { name: 'float32' }).check();
        for (const title of ['t[0, 0, 0, 0]', 'view[1, 0, 1]', 'rawData[0]', 'rawData[44]']) {
          await page.getByTitle(title).click();
          const { y, width, height } = await page.locator('#editor').boundingBox();
          expect(width).toBeGreaterThan(150);
          expect(y).toBeGreaterThan(0);
          expect(y + height).toBeLessThan(PHONE.viewport.height);
          await page.fill('#editor', '-1.234567e-20');
        }
        expect(await spilling(page)).toEqual([]);
      },
      { context: PHONE },
    ));

  test('in forced colours, the kinds of cell and the chosen one still look different', () =>
    onView(
      'memory',
      async (page) => {
        const kinds = ['[aria-pressed=true]', '.in-view[aria-pressed=false]', '.outside', '.padding'];
        const looks = await page.evaluate(
          (kinds) =>
            kinds.map((kind) => {
              const style = getComputedStyle(document.querySelector(`#heap-cells ${kind}`));
              return [style.borderStyle, style.borderWidth, style.backgroundColor].join();
            }),
          kinds,
        );
        expect(new Set(looks).size).toBe(kinds.length);
      },
      { context: { forcedColors: 'active' } },
    ));

  test('a bad slice or padding is explained at its field, and the last good scene is dimmed', () =>
    onView('memory', async (page) => {
      for (const [slice, reason] of [
        ['0, 7', 'This slice does not work: index 7 is out of range for axis 1 of length 3.'],
        ['::0', 'This slice does not work: the step of a slice must not be zero.'],
        ['0,,1', 'Something is missing before a comma'],
        [MARKUP, `Cannot read “${MARKUP}”`],
      ]) {
        await page.getByLabel('slice').fill(slice);
        await shows(page, '#slice-error', reason);
      }
      await page.getByLabel('Pad right').fill('9');
      await shows(page, '#padding-error', 'Pad right must be a whole number from 0 to 4');
      expect(await gapBetween(page.getByLabel('Pad right'), page.locator('#padding-error'))).toBeLessThan(16);
      await shows(page, ...SAMPLES.memory);
      expect(await staleIn(page)).toEqual(['memory-panels']);

      await page.getByLabel('Pad right').fill('2');
      await page.getByLabel('slice').fill('t[…, −1:1]');
      await shows(page, '#view-cells', 'no elements');
      expect(await staleIn(page)).toEqual([]);
    }));
});

describe.each(BROWSERS)('Memory and Image to model, loaded again in %s', (name) => {
  const browser = useBrowser(name);

  /** Each view's controls, with what its panels make of them. */
  async function stateOf(page, view) {
    await shows(page, ...SAMPLES[view]);
    const section = `[data-view=${view}]`;
    return {
      controls: await page.$$eval(`${section} form`, (forms) =>
        forms.map((form) => [...new FormData(form)].join()),
      ),
      code: await textsOf(page, `${section} pre`),
      errors: (await textsOf(page, `${section} [role=alert]`)).join(''),
    };
  }

  test.each([
    ['memory', ['float32', 'channelsLast'], 'right', '2', 'padding: { right: 2'],
    ['image', ['cover', 'NHWC'], 'width', '20', 'width: 20'],
  ])(
    'the controls of %s agree with its panels after Back and after a reload',
    (view, radios, field, value, code) =>
      browser.withPage(
        siteFor(view, { files: { '/away.html': '<!doctype html><title>Away</title>' } }),
        async (page) => {
          const fresh = await stateOf(page, view);
          async function edit(text) {
            for (const radio of radios) await page.click(`[data-view=${view}] [value=${radio}]`);
            // In Firefox, fill() leaves a number field as it was.
            await page.locator(`[data-view=${view}] [name=${field}]`).selectText();
            await page.keyboard.type(text);
          }
          /** Waits for a new document, which has lost the mark that the old one was given. */
          async function loadAgain(navigate) {
            await page.evaluate(() => {
              window.isOld = true;
              // Keeps the page out of the back-forward cache, as a shortage of memory would.
              addEventListener('unload', () => {});
            });
            await navigate();
            await page.waitForFunction(
              () => !window.isOld && location.hash && document.readyState === 'complete',
            );
          }

          await edit(value);
          await shows(page, `[data-view=${view}] pre`, code);
          await loadAgain(async () => {
            await page.goto(new URL('/away.html', page.url()).href);
            await page.evaluate(() => void setTimeout(() => history.back()));
          });
          expect(await stateOf(page, view)).toEqual(fresh);

          await edit('9999');
          await shows(page, `[data-view=${view}] [role=alert]`, 'must be');
          await loadAgain(() => page.evaluate(() => void setTimeout(() => location.reload())));
          expect(await stateOf(page, view)).toEqual(fresh);
          await edit(value);
          await shows(page, `[data-view=${view}] pre`, code);
        },
      ),
  );
});
