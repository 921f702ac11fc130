const { readdirSync, readFileSync } = require('node:fs');
const esbuild = require('esbuild');
const { ROOT, tool, useProject } = require('./project.js');

const project = useProject();
const installed = (...parts) => project.path('node_modules/tensorlane', ...parts);

test('publint has no error, warning or suggestion', () => {
  expect(project.run(tool('publint'), ['run', project.tarball, '--strict'])).toContain('All good!');
});

test('arethetypeswrong finds no problem under any module resolution', () => {
  const { analysis } = JSON.parse(project.run(tool('attw'), [project.tarball, '--format=json']));
  expect(analysis.types).toEqual({ kind: 'included' });
  expect(analysis.problems).toEqual([]);
});

test('it holds the built library and its licences, and brings no other package', () => {
  const files = ['LICENSE', 'THIRD_PARTY_NOTICES.md', 'dist', 'package.json'];
  expect(
    readdirSync(installed())
      .filter((name) => name !== 'README.md')
      .sort(),
  ).toEqual(files);
  expect(readdirSync(project.path('node_modules')).filter((name) => name[0] !== '.')).toEqual(['tensorlane']);
});

test('every package bundled into it has a notice', () => {
  const sources = readdirSync(`${ROOT}/js/src`, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const text = sources.map((name) => readFileSync(`${ROOT}/js/src/${name}`, 'utf8')).join('');
  const imports = text.matchAll(/^[^*\n]* from '((?:@[^/]+\/)?\w[^/']*)/gm);
  const notices = readFileSync(installed('THIRD_PARTY_NOTICES.md'), 'utf8');
  const bundled = new Set(Array.from(imports, ([, name]) => name));
  expect(bundled).toContain('pako');
  expect([...bundled].filter((name) => !notices.includes(`\n## ${name}\n`))).toEqual([]);
});

test.each(['index.mjs', 'index.cjs'])('%s names no path of the machine that built it', (name) => {
  const source = readFileSync(installed('dist', name), 'latin1');
  const inlined = readdirSync(`${ROOT}/js/src/generated`)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => readFileSync(`${ROOT}/js/src/generated/${file}`, 'latin1'));
  expect([source, ...inlined].join('').includes(`${ROOT}/`)).toBe(false);
});

test('the ES module has no top-level await, no import.meta and no import', async () => {
  const { warnings, metafile } = await esbuild.build({
    entryPoints: [installed('dist/index.mjs')],
    bundle: true,
    external: ['*'],
    supported: { 'top-level-await': false, 'import-meta': false },
    logOverride: { 'empty-import-meta': 'warning' },
    format: 'esm',
    metafile: true,
    write: false,
  });
  expect(warnings).toEqual([]);
  expect(Object.values(metafile.outputs)[0].imports).toEqual([]);
});
