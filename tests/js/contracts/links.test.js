// Every link within the repository must lead to a file that exists, and to a heading that it has.
const { execFileSync } = require('node:child_process');
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const MarkdownIt = require('markdown-it');

const root = join(__dirname, '../../..');
const read = (file) => readFileSync(join(root, file), 'utf8');
const tracked = (...patterns) =>
  execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns], {
    cwd: root,
    encoding: 'utf8',
  })
    .split('\0')
    .filter((file) => file && existsSync(join(root, file)));

const parse = (text) => new MarkdownIt({ html: true }).parse(text, {});

/** The anchors that GitHub gives to the headings of a page. */
async function anchorsOf(text) {
  const { default: Slugger } = await import('github-slugger');
  const slugger = new Slugger();
  const isText = ({ type }) => type === 'text' || type === 'code_inline';
  return parse(text)
    .filter((_, i, tokens) => tokens[i - 1]?.type === 'heading_open')
    .map(({ children }) => children.filter(isText).map(({ content }) => content))
    .map((pieces) => slugger.slug(pieces.join('')));
}

const linksOf = (text) =>
  parse(text)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((link) => link !== null && !URL.canParse(link));

/** Those of a page's links that lead nowhere. */
async function broken(page, links) {
  const anchors = new Map();
  const found = [];
  for (const link of links) {
    const [path, anchor] = link.split('#').map(decodeURIComponent);
    const file = path ? join(page, '..', path) : page;
    if (!existsSync(join(root, file))) found.push(link);
    else if (anchor !== undefined && file.endsWith('.md')) {
      if (!anchors.has(file)) anchors.set(file, await anchorsOf(read(file)));
      if (!anchors.get(file).includes(anchor)) found.push(link);
    }
  }
  return found;
}

test.each(tracked('*.md'))('the links of %s', async (page) => {
  expect(await broken(page, linksOf(read(page)))).toEqual([]);
});

test('the pages that comments, messages and the demo name', async () => {
  const sources = tracked('cpp', 'js', 'web', 'tests', '.ci').filter(
    (file) => !file.endsWith('links.test.js'),
  );
  const named = sources.flatMap(
    (file) => read(file).match(/\b(docs\/[\w-]+|README|CONTRIBUTING)\.md(#[\w-]+)?/g) ?? [],
  );
  expect(named).toContain('docs/accuracy.md');
  expect(await broken('README.md', new Set(named))).toEqual([]);
});

test('a missing file or heading is found, however the link is written', async () => {
  const text = `[a](#manual) [b](#nothing) [c
    d](docs/guide.md#nothing) ![e](nothing.png) [f][g] \`[h](code.md)\` [i](https://example.com/#x)\n\n[g]: nothing.md`;
  const expected = ['#nothing', 'docs/guide.md#nothing', 'nothing.png', 'nothing.md'];
  expect(await broken('README.md', linksOf(text))).toEqual(expected);
});
