// The installed tarball through each bundler, with no configuration, and then in a browser.
const { readdirSync, readFileSync } = require('node:fs');
const esbuild = require('esbuild');
const { Tensor } = require('tensorlane');
const { EXPECTED_SUM, ROOT, SUM, tool, useProject } = require('../package/project.js');
const { useBrowser } = require('./harness.js');
const { outputOf, pageWith, show } = require('./output.js');
const { withViteServer } = require('./vite.js');

const project = useProject();
const browser = useBrowser('chromium');

beforeAll(() =>
  project.write({
    'index.html': pageWith('/src/index.js'),
    'src/index.js': `import * as tl from 'tensorlane'; ${show(SUM)}`,
    'src/both.js': `
      import { tensor } from 'tensorlane';
      import required from './required.cjs';
      ${show('JSON.stringify(tensor([1, 2]).add(required.tensor([3, 4])).toArray())')}`,
    'few/index.html': pageWith('./index.js'),
    'few/index.js': `
      import { zeros } from './barrel.js';
      const t = zeros([2]).add(3);
      ${show('JSON.stringify([t.sum().item(), Object.getOwnPropertyNames(Object.getPrototypeOf(t))])')}`,
    'vision/index.html': pageWith('./index.js'),
    'vision/index.js': `
      import { dilate, tensor } from 'tensorlane';
      ${show('JSON.stringify(dilate(tensor([[0, 1, 0, 0]]), { size: 3 }).toArray())')}`,
    'few/barrel.js': "export * from 'tensorlane';",
    'src/required.cjs': "module.exports = { tensor: require('tensorlane').tensor };",
  }),
);

/** Methods are put on Tensor as the module loads, and `sideEffects: false` must not cost any of them. */
const EVERY_METHOD = JSON.stringify([6, Object.getOwnPropertyNames(Tensor.prototype)]);

const DILATED = '[[1,1,1,0]]';

const PARTS = readdirSync(`${ROOT}/js/src/generated`)
  .filter((name) => name.endsWith('.wasm'))
  .map((name) => name.replace('.wasm', ''));

/** The wasm modules that a bundle holds, by the lengths that it states, and whether it has the inflater. */
function contentsOf(file) {
  const text = readFileSync(project.path(file), 'utf8');
  const holds = (part) =>
    new RegExp(`byteLength\\W+${readFileSync(`${ROOT}/js/src/generated/${part}.wasm`).length}\\b`).test(text);
  return [...PARTS.filter(holds), ...(text.includes('invalid distance') ? ['inflate'] : [])];
}

const viteScriptOf = (app) => `${app}/dist/assets/${readdirSync(project.path(app, 'dist/assets'))[0]}`;

const runBundle = (file, type) =>
  browser.withPage(
    { files: { '/index.html': pageWith(file, type) }, folders: { '/': project.folder } },
    outputOf,
  );

test('the package itself holds every part', () => {
  expect(contentsOf('node_modules/tensorlane/dist/index.mjs')).toEqual([...PARTS, 'inflate']);
});

describe('Vite, under a sub-path', () => {
  test('serves it in development', async () => {
    const visit = (address) => browser.visit(address, outputOf, { expectedErrors: /favicon\.ico/ });
    expect(await withViteServer(project.folder, ['--base=/app/'], visit)).toBe(EXPECTED_SUM);
  });

  test('builds it, with no warning but the hint on size', async () => {
    const { status, stderr } = project.attempt(tool('vite'), ['build', '--base=/app/', '--outDir=vite']);
    const warnings = stderr.replace(/^.*vite-reporter.*\n.*larger than 500 kB.*\n(- .*\n)+/m, '');
    expect({ status, warnings }).toEqual({ status: 0, warnings: '' });
    const site = { folders: { '/app/': project.path('vite') }, path: '/app/' };
    expect(await browser.withPage(site, outputOf)).toBe(EXPECTED_SUM);
  });

  test('keeps every method when one function is imported', async () => {
    project.run(tool('vite'), ['build', 'few']);
    expect(await browser.withPage({ folders: { '/': project.path('few/dist') } }, outputOf)).toBe(
      EVERY_METHOD,
    );
    expect(contentsOf(viteScriptOf('few'))).toEqual(['core']);
  });

  test('keeps only the family that is imported', async () => {
    project.run(tool('vite'), ['build', 'vision']);
    expect(contentsOf(viteScriptOf('vision'))).toEqual(['core', 'vision']);
    expect(await browser.withPage({ folders: { '/': project.path('vision/dist') } }, outputOf)).toBe(DILATED);
  });
});

describe('webpack 5', () => {
  function webpack(config) {
    const script = `
      require(${JSON.stringify(require.resolve('webpack'))})(${JSON.stringify(config)}, (error, stats) => {
        if (error) throw error;
        console.log(JSON.stringify(stats.toJson({ all: false, errors: true, warnings: true })));
      });`;
    const { errors, warnings } = JSON.parse(project.node('--eval', script));
    return [...errors, ...warnings].map(({ message }) => message);
  }

  test('builds it for production with no warning but the hints on size', async () => {
    const sizeHint = /^(asset size limit|entrypoint size limit|webpack performance recommendations):/;
    expect(webpack({ mode: 'production' }).filter((message) => !sizeHint.test(message))).toEqual([]);
    expect(await runBundle('/dist/main.js', 'text/javascript')).toBe(EXPECTED_SUM);
  });

  test('keeps every method when one function is imported', async () => {
    webpack({ mode: 'production', entry: { few: './few/index.js' } });
    expect(await runBundle('/dist/few.js', 'text/javascript')).toBe(EVERY_METHOD);
    expect(contentsOf('dist/few.js')).toEqual(['core']);
  });

  test('keeps only the family that is imported', async () => {
    webpack({ mode: 'production', entry: { vision: './vision/index.js' } });
    expect(contentsOf('dist/vision.js')).toEqual(['core', 'vision']);
    expect(await runBundle('/dist/vision.js', 'text/javascript')).toBe(DILATED);
  });

  test('builds it for development without a warning, and gives import and require one heap', async () => {
    expect(webpack({ mode: 'development', entry: { both: './src/both.js' } })).toEqual([]);
    expect(await runBundle('/dist/both.js', 'text/javascript')).toBe(EXPECTED_SUM);
  });
});

describe('esbuild', () => {
  test('keeps every method when one function is imported', async () => {
    const options = { entryPoints: ['few/index.js'], outfile: 'few.js', bundle: true, minify: true };
    await esbuild.build({ absWorkingDir: project.folder, ...options });
    expect(await runBundle('/few.js', 'text/javascript')).toBe(EVERY_METHOD);
  });

  test.each([
    ['esm', 'src/index.js', 'module'],
    ['iife', 'src/index.js', 'text/javascript'],
    ['esm', 'src/both.js', 'module'],
  ])('bundles and minifies it as %s, from %s', async (format, entry, type) => {
    const options = { entryPoints: [entry], outfile: 'esbuild.js', bundle: true, minify: true, format };
    const { warnings } = await esbuild.build({ absWorkingDir: project.folder, ...options });
    expect(warnings).toEqual([]);
    expect(await runBundle('/esbuild.js', type)).toBe(EXPECTED_SUM);
  });
});
