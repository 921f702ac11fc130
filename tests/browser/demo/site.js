// Builds the demo as static files, serves them under a sub-path, and uses each view as a visitor would. The
// harness fails a test on any console error, and on any request to another host.
const { execFileSync } = require('node:child_process');
const { join } = require('node:path');
const tl = require('tensorlane');
const { ROOT, USER_ENV, tool, useProject } = require('../../package/project.js');
const { useBrowser } = require('../harness.js');

const WEB = join(ROOT, 'web');
const VIEWS = ['image', 'sound', 'memory', 'files', 'speed'];
const MARKUP = '<img src=x onerror=alert(1)>';
const SLOW = { timeout: 100_000 };

const scratch = useProject({ empty: true });

beforeAll(() => {
  const args = ['build', `--outDir=${scratch.path('site')}`, '--logLevel=error'];
  execFileSync(tool('vite'), args, { cwd: WEB, env: USER_ENV });
});

const siteFor = (view, options) => ({
  folders: { '/demo/': scratch.path('site') },
  path: `/demo/#${view}`,
  ...options,
});

/** Waits until an element's text holds a string or matches a pattern. */
const shows = (page, selector, text, options) =>
  page
    .locator(selector, { hasText: text })
    .first()
    .waitFor(options)
    .catch(async () => {
      const actual = await page.locator(selector).allTextContents();
      throw new Error(`${selector} should show ${text}, but shows ${JSON.stringify(actual)}`);
    });

const textsOf = (page, selector) => page.locator(selector).allTextContents();

/** The terms of a description list with their values. */
async function factsOf(page, selector) {
  const [terms, values] = [await textsOf(page, `${selector} dt`), await textsOf(page, `${selector} dd`)];
  return Object.fromEntries(terms.map((term, index) => [term, values[index]]));
}

const drop = (page, name, bytes) =>
  page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document
        .querySelector('main')
        .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...Buffer.from(bytes)]],
  );

/** Runs code that the page offers, with only what it imports and stand-ins for what Node lacks. */
function runCopied(code, result, standIns = {}) {
  const body = code.replace(/^import (.*) from 'tensorlane';/, 'const $1 = library;');
  const run = new Function('library', 'fetch', `return (async () => { ${body}\nreturn ${result}; })();`);
  return run({ ...tl, ...standIns }, standIns.fetch);
}

const SAMPLES = {
  image: ['#tensor-facts', '[1, 3, 480, 640]'],
  sound: ['#features-facts', '[80, 3000]'],
  memory: ['#view-note', '[3, 2, 2]'],
  files: ['#summary', 'Elements'],
  speed: ['#chart li', /letterbox.* ms.* ms/],
};

/** Keeps Chromium open, with a fake camera and microphone, for the tests of the enclosing file or block. */
function useDemo(args = []) {
  const browser = useBrowser('chromium', { args: ['--use-fake-device-for-media-stream', ...args] });

  /** Opens a view, and hands it over once its sample is there. */
  const onView = (view, use, options) =>
    browser.withPage(siteFor(view, options), async (page) => {
      await shows(page, ...SAMPLES[view]);
      await use(page);
    });
  return { browser, onView };
}

module.exports = {
  MARKUP,
  SAMPLES,
  SLOW,
  VIEWS,
  WEB,
  drop,
  factsOf,
  runCopied,
  scratch,
  shows,
  siteFor,
  textsOf,
  useDemo,
};
