// Drives the machine's own Chromium, Firefox and WebKitGTK from Jest. `npm test` finds them and passes their paths.
const { dirname, join } = require('node:path');
const playwright = require('playwright-core');
const { serve } = require('./server.js');
const { launchWebKit } = require('./webkit.js');

/** Those whose pages are Playwright's, with locators and input. */
const BROWSERS = ['chromium', 'firefox'];
/** For tests that only `evaluate`. WebKitGTK exists on Linux alone. */
const ENGINES = process.platform === 'linux' ? [...BROWSERS, 'webkit'] : BROWSERS;

/** A page that has the built package as the global `tl`. Its script is a file, so it works under a CSP. */
const LIBRARY_PAGE = {
  '/index.html': '<!doctype html><title>tensorlane</title><script type="module" src="/load.mjs"></script>',
  '/load.mjs': "import * as tl from '/tensorlane/index.mjs'; globalThis.tl = tl;",
};

function launch(name, { args = [], ...options }) {
  const variable = `TENSORLANE_${name.toUpperCase()}`;
  const executablePath = process.env[variable];
  if (!executablePath)
    throw new Error(`Run this file with npm test, or set ${variable} to the path of ${name}.`);
  if (name === 'webkit') return launchWebKit(executablePath, options);
  // Playwright drives an unpatched Firefox through WebDriver BiDi, which this channel selects.
  const specific =
    name === 'firefox'
      ? { channel: 'moz-firefox', args }
      : { args: ['--disable-gpu', '--disable-quic', ...args] };
  return playwright[name].launch({ executablePath, ...specific, ...options });
}

/** Rejects at the first thing that no test may cause: a console error, an exception, a request to another host. */
function firstProblem(page, origin, expectedErrors) {
  return new Promise((_, reject) => {
    const report = (problem) => expectedErrors?.test(problem) || reject(new Error(problem));
    page.on('console', (message) => {
      if (message.type() === 'error') report(`Console error: ${message.text()} (${message.location().url})`);
    });
    page.on('pageerror', (error) => report(`Uncaught: ${error.message}`));
    page.on('request', (request) => {
      const url = new URL(request.url());
      if (url.protocol.startsWith('http') && url.origin !== origin) report(`Request to ${url}`);
    });
  });
}

/**
 * Keeps a browser open for the tests of the enclosing file or `describe` block.
 * @param {'chromium' | 'firefox' | 'webkit'} name
 * @param {import('playwright-core').LaunchOptions} [launchOptions]
 */
function useBrowser(name, launchOptions = {}) {
  let browser;
  beforeAll(async () => {
    browser = await launch(name, launchOptions);
  });
  afterAll(() => browser?.close());

  /**
   * Opens a URL in a fresh context and returns what `use(page)` does, unless the page had a problem. The options
   * are Playwright's for a context, and `expectedErrors`, a pattern for errors that are no problem.
   */
  async function visit(url, use, { expectedErrors, ...contextOptions } = {}) {
    if (name === 'webkit') return browser.visit(url, use);
    const context = await browser.newContext(contextOptions);
    try {
      const page = await context.newPage();
      const problem = firstProblem(page, new URL(url).origin, expectedErrors);
      return await Promise.race([problem, page.goto(url).then(() => use(page))]);
    } finally {
      await context.close();
    }
  }

  /**
   * Serves a site, with the options of `serve`, and visits its `path`. The built package is under
   * /tensorlane/ and the files of ./pages under /pages/. With no folder at /, the page there has `tl`.
   */
  async function withPage({ path = '/', context, expectedErrors, files, folders = {}, ...site }, use) {
    const server = await serve({
      ...site,
      files: { ...(!folders['/'] && LIBRARY_PAGE), ...files },
      folders: {
        '/tensorlane/': dirname(require.resolve('tensorlane')),
        '/pages/': join(__dirname, 'pages'),
        ...folders,
      },
    });
    try {
      return await visit(server.origin + path, use, { ...context, expectedErrors });
    } finally {
      server.close();
    }
  }

  /** Runs a function in a fresh page that has `tl`, and returns its result. */
  const evaluate = (inPage, argument, site = {}) => withPage(site, (page) => page.evaluate(inPage, argument));

  return { visit, withPage, evaluate };
}

module.exports = { BROWSERS, ENGINES, useBrowser };
