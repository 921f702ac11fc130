const { splitOps } = require('../js/runtime/split-ops.js');
const { ENGINES, useBrowser } = require('./harness.js');

/** Asks for three threads, and lists the ops whose bytes then differ from those on one. */
const CHECK = `
  import * as tl from '/tensorlane/index.mjs';
  ${splitOps}
  export async function check() {
    const alone = splitOps(tl);
    const outcome = await tl.setThreads(3);
    const differs = ([, bytes], op) => bytes.some((byte, i) => byte !== alone[op][1][i]);
    const different = splitOps(tl).filter(differs).map(([name]) => name);
    return { ...outcome, different, afterwards: await tl.setThreads(1) };
  }`;

const files = {
  '/check.mjs': CHECK,
  '/worker.mjs': "import { check } from '/check.mjs'; check().then(postMessage, reportError);",
};
const inPage = async () => (await import('/check.mjs')).check();
const inWorker = () =>
  new Promise((resolve, reject) => {
    const worker = new Worker('/worker.mjs', { type: 'module' });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });

const same = { different: [], afterwards: { threads: 1 } };

describe.each(ENGINES)('in %s', (name) => {
  const browser = useBrowser(name, name === 'webkit' ? { env: { JSC_useSharedArrayBuffer: '1' } } : {});

  test.each([
    ['the main thread', inPage],
    ['a worker', inWorker],
  ])('threads start from %s of an isolated page, and give the same bits', async (_, run) => {
    expect(await browser.evaluate(run, undefined, { files, isolated: true })).toEqual({
      threads: 3,
      ...same,
    });
  });

  test('a Content Security Policy must allow blob: workers, or the reason says so', async () => {
    const csp = "script-src 'self' 'unsafe-inline' 'unsafe-eval'; worker-src 'self'";
    const site = { files, isolated: true, expectedErrors: /Content.Security.Policy|worker/ };
    const reason = expect.stringContaining('worker-src');
    expect(await browser.evaluate(inPage, undefined, { ...site, csp })).toEqual({
      threads: 1,
      reason,
      ...same,
    });
    expect(await browser.evaluate(inPage, undefined, { ...site, csp: `${csp} blob:` })).toEqual({
      threads: 3,
      ...same,
    });
  });

  test('a page that is not isolated gets one thread and the headers to send', async () => {
    const reason = expect.stringContaining('Cross-Origin-Embedder-Policy');
    expect(await browser.evaluate(inPage, undefined, { files })).toEqual({ threads: 1, reason, ...same });
  });
});

if (ENGINES.includes('webkit')) {
  describe('in WebKitGTK as it comes', () => {
    const browser = useBrowser('webkit');

    test('an isolated page gets one thread and the variable to set', async () => {
      const reason = expect.stringContaining('JSC_useSharedArrayBuffer=1');
      const result = await browser.evaluate(inPage, undefined, { files, isolated: true });
      expect(result).toEqual({ threads: 1, reason, ...same });
    });
  });
}
