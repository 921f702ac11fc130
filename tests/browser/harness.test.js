// The other browser tests rely on the harness to notice what goes wrong in a page.
const { BROWSERS, ENGINES, useBrowser } = require('./harness.js');
const { serve } = require('./server.js');

describe.each(BROWSERS)('the harness in %s', (name) => {
  const browser = useBrowser(name);

  test.each([
    ['a console error', "console.error('trouble')", /Console error: trouble/],
    ['an uncaught exception', "throw new Error('trouble')", /Uncaught: .*trouble/],
  ])('fails on %s', async (_, script, message) => {
    const site = { files: { '/load.mjs': script } };
    await expect(browser.withPage(site, (page) => page.title())).rejects.toThrow(message);
  });

  test('fails on a request to another origin', async () => {
    const other = await serve({ files: { '/file': 'contents' } });
    const request = (url) => fetch(url, { mode: 'no-cors' }).then(() => {});
    const visit = browser.evaluate(request, `${other.origin}/file`).finally(other.close);
    await expect(visit).rejects.toThrow(`Request to ${other.origin}/file`);
  });
});

describe.each(ENGINES)('a function evaluated in %s', (name) => {
  const browser = useBrowser(name);

  test('fails if it throws', async () => {
    const rejects = () => Promise.reject(new Error('trouble'));
    await expect(browser.evaluate(rejects)).rejects.toThrow('trouble');
  });

  test('fails on a console error', async () => {
    const logs = () => new Promise(() => console.error('trouble'));
    await expect(browser.evaluate(logs)).rejects.toThrow('Console error: trouble');
  });

  test.each([false, true])('has the library, with isolated: %s', async (isolated) => {
    const seen = await browser.evaluate(() => [typeof tl, crossOriginIsolated], undefined, { isolated });
    expect(seen).toEqual(['object', isolated]);
  });
});
