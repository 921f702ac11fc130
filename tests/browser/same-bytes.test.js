const { ENGINES, useBrowser } = require('./harness.js');

let inNode;
beforeAll(async () => {
  const { runSuite } = await import('./pages/op-suite.mjs');
  inNode = await runSuite(require('tensorlane'));
});

describe.each(ENGINES)('%s', (name) => {
  const browser = useBrowser(name);

  test("gives Node's bytes for every op", async () => {
    const inBrowser = await browser.evaluate(async () => (await import('/pages/op-suite.mjs')).runSuite(tl));
    expect(Object.keys(inBrowser).length).toBeGreaterThan(0);
    expect(inBrowser).toEqual(inNode);
  });
});
