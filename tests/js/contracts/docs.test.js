// Runs every JavaScript block of the manual as a module of its own, in an empty folder. A statement that is
// followed by `// => value` must give that value. So must one in an `@example` of the TSDoc. A block that names a file,
// as `js file=main.js`, is part of an app, which has a test of its own.
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const ts = require('typescript');

const root = path.join(__dirname, '../../..');
// Inside the package, where a module can import it by name.
const scratch = path.join(root, 'build/doc-blocks');
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`),
]
  .filter((page) => page.endsWith('.md'))
  .map((page) => ({ page, text: fs.readFileSync(path.join(root, page), 'utf8') }));

const blocks = pages.flatMap(({ page, text }) =>
  [...text.matchAll(/^```js\n(.*?)^```$/gms)].map(({ 1: code, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    code,
  })),
);

function withAssertions(code) {
  const file = ts.createSourceFile('block.mjs', code, ts.ScriptTarget.Latest);
  let checked = code;
  const visit = (node) => {
    const claim = ts.isExpressionStatement(node) && /^\s*\/\/ => (.*)/.exec(code.slice(node.end));
    // From the end, so that the positions before stay right.
    if (!claim) return node.getChildren(file).toReversed().forEach(visit);
    const assertion = `claim(${node.expression.getText(file)}, ${claim[1]});`;
    checked = checked.slice(0, node.getStart(file)) + assertion + checked.slice(node.end + claim[0].length);
  };
  visit(file);
  if (checked.includes('// =>')) throw new Error('A "// =>" does not follow an expression statement.');
  return `import { deepStrictEqual as claim } from 'node:assert'; ${checked}`;
}

function run(name, code) {
  const cwd = path.join(scratch, name.replace(/\W/g, '-'));
  fs.mkdirSync(cwd, { recursive: true });
  fs.writeFileSync(path.join(cwd, 'block.mjs'), withAssertions(code));
  return promisify(execFile)(process.execPath, ['block.mjs'], { cwd, timeout: 100_000 });
}

afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

test.each(blocks)('the code at $place runs', async ({ place, code }) => {
  await expect(run(place, code)).resolves.toMatchObject({ stderr: '' });
});

// An example without a claim may use names that it does not define, such as `session`.
test('the examples in the TSDoc give the values that they claim', async () => {
  const sources = path.join(root, 'js/src');
  const examples = fs
    .readdirSync(sources, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => [
      ...fs.readFileSync(path.join(sources, name), 'utf8').matchAll(/@example\n(.*?)(?=\* @|\*\/)/gs),
    ])
    .map(([, example]) => example.replace(/^ *\* ?/gm, ''))
    .filter((example) => example.includes('// =>'));
  expect(examples).not.toEqual([]);
  const code = [
    "Object.assign(globalThis, await import('tensorlane'));",
    ...examples.map((example) => `{\n${example}}`),
  ];
  await expect(run('examples', code.join('\n'))).resolves.toMatchObject({ stderr: '' });
});

test('a wrong claim fails', async () => {
  await expect(run('wrong', '[1 + 1]; // => [3]\n')).rejects.toThrow(/AssertionError/);
});
