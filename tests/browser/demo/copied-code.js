// Runs the Image view's code where it says that it runs. Only a line that hands over the tensor is added.
const { mkdirSync, symlinkSync } = require('node:fs');
const { ROOT, useProject } = require('../../package/project.js');

const RESULT = '{ shape: tensor.shape, values: [...tensor.toTypedArray()] }';

const project = useProject({ empty: true });

beforeAll(() => {
  mkdirSync(project.path('node_modules'));
  symlinkSync(ROOT, project.path('node_modules/tensorlane'), 'junction');
  symlinkSync(`${ROOT}/node_modules/sharp`, project.path('node_modules/sharp'), 'junction');
});

/** @param {Record<string, Uint8Array>} files what lies beside the code, by name */
function runInNode(code, files) {
  project.write({ ...files, 'copied.mjs': `${code}\nconsole.log(JSON.stringify(${RESULT}));` });
  return JSON.parse(project.node('copied.mjs').split('\n').at(-1));
}

function runInBrowser(browser, code, files, context) {
  const imports = { tensorlane: '/tensorlane/index.mjs' };
  const beside = Object.entries(files).map(([name, bytes]) => [`/${encodeURIComponent(name)}`, bytes]);
  const site = {
    '/index.html': `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
      <script type="module" src="copied.mjs"></script>`,
    '/copied.mjs': `${code}\nglobalThis.result = ${RESULT};`,
    ...Object.fromEntries(beside),
  };
  return browser.withPage({ files: site, context }, async (page) =>
    (await page.waitForFunction(() => globalThis.result)).jsonValue(),
  );
}

module.exports = { runInBrowser, runInNode };
