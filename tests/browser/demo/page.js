const { BROWSERS, ENGINES, useBrowser } = require('../harness.js');
const { withViteServer } = require('../vite.js');
const { SAMPLES, VIEWS, WEB, drop, shows, siteFor, textsOf, useDemo } = require('./site.js');

describe.each(BROWSERS)('in %s', (name) => {
  const browser = useBrowser(name);

  test('every view opens with a sample, and fits a phone', () =>
    browser.withPage(siteFor('', { context: { viewport: { width: 360, height: 740 } } }), async (page) => {
      for (const view of VIEWS) {
        await page.click(`nav a[href="#${view}"]`);
        await shows(page, ...SAMPLES[view]);
        const overflow = await page.evaluate(
          () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
        );
        expect({ view, overflow }).toEqual({ view, overflow: 0 });
        expect((await textsOf(page, '[role=alert]')).join('')).toBe('');
      }
    }));
});

describe.each(ENGINES.filter((name) => !BROWSERS.includes(name)))('in %s', (name) => {
  const browser = useBrowser(name);

  /** In a page: opens a view, and waits for its sample or an error. Gives the errors. */
  async function errorsOf({ view, selector, text, pattern }) {
    location.hash = view;
    const textsOf = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
    const isSample = (shown) => (pattern ? RegExp(pattern).test(shown) : shown.includes(text));
    const errors = () => textsOf('[role=alert]').join('');
    while (!errors() && !textsOf(selector).some(isSample)) await new Promise((wake) => setTimeout(wake, 20));
    return errors();
  }

  test('every view opens with a sample', () =>
    browser.withPage(siteFor(''), async (page) => {
      for (const [view, [selector, text]] of Object.entries(SAMPLES))
        expect([view, await page.evaluate(errorsOf, { view, selector, text, pattern: text.source })]).toEqual(
          [view, ''],
        );
    }));
});

describe('the demo', () => {
  const { browser, onView } = useDemo();

  test('runs from the development server too, workers included', () =>
    withViteServer(WEB, [], (address) =>
      browser.visit(address, async (page) => {
        await shows(page, ...SAMPLES.image);
        await page.click('nav a[href="#sound"]');
        await shows(page, '#sound-code', 'function makeTune');
        await page.click('nav a[href="#speed"]');
        await shows(page, ...SAMPLES.speed);
      }),
    ));

  test('says where a file belongs, and selects the code if it may not copy it', () =>
    onView(
      'memory',
      async (page) => {
        await drop(page, 'notes.txt', 'words');
        await shows(page, '#page-error', 'This view opens no files');
        await page.getByRole('button', { name: 'Copy' }).click();
        await shows(page, '#memory-code .error', 'The code is selected');
        expect(await page.evaluate(() => String(getSelection()))).toMatch(/^import/);
      },
      { context: { permissions: [] } },
    ));

  test('follows the colour scheme, and is navigated by keyboard', () =>
    onView('image', async (page) => {
      const brightness = () =>
        page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)));
      expect(await brightness()).toBeGreaterThan(200);
      await page.emulateMedia({ colorScheme: 'dark' });
      expect(await brightness()).toBeLessThan(50);
      for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
      await shows(page, '[aria-current=page]', 'Memory');
      await shows(page, ...SAMPLES.memory);
    }));
});
