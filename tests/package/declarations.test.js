// The public names: that each is documented and real, and that the reference lists today's.
const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const tl = require('tensorlane');
const { ROOT } = require('./project.js');

let exported, reference;

beforeAll(() => {
  // The compiler is several times slower inside Jest's sandbox.
  const script = `
    import { readPublicNames } from './js/scripts/docs/declarations.mjs';
    import { apiReference } from './js/scripts/docs/reference.mjs';
    const exported = readPublicNames('dist/types');
    console.log(JSON.stringify({ exported, reference: await apiReference(exported) }));`;
  const args = ['--input-type=module', '--eval', script];
  ({ exported, reference } = JSON.parse(
    execFileSync(process.execPath, args, { cwd: ROOT, maxBuffer: 2 ** 24 }),
  ));
});

const namesAndMembers = () =>
  exported.flatMap((entry) => [
    entry,
    ...entry.members.map((member) => ({ ...member, name: `${entry.name}.${member.name}` })),
  ]);

test('every public name has TSDoc', () => {
  const entries = namesAndMembers();
  const names = entries.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['zeros', 'Tensor.reshape', 'CastOptions.rounding']));
  expect(entries.filter(({ description }) => description === '').map(({ name }) => name)).toEqual([]);
});

// An editor shows one comment at a time, so each must say what its name is before any default or unit.
test('no TSDoc leans on its neighbour', () => {
  const fragment = /^(As|Of|Its|By default|In (pixels|hertz|bytes|\w*seconds))\b/;
  // The comments of overloads are joined by line breaks.
  const backReference = /^The same (as|for|with)\b|\b([Ll]ikewise|[Aa]s above|Otherwise as)\b/m;
  const leaning = namesAndMembers().filter(
    ({ description }) => fragment.test(description) || backReference.test(description),
  );
  expect(leaning.map(({ name }) => name)).toEqual([]);
});

test('the values that are declared are those that are exported', () => {
  const values = exported.filter(({ kind }) => kind !== 'interface' && kind !== 'type');
  expect(values.map(({ name }) => name).sort()).toEqual(Object.keys(tl).sort());
});

test('the members that Tensor declares are those that a tensor has', () => {
  const { members } = exported.find(({ name }) => name === 'Tensor');
  const declared = members.map(({ name }) => name).filter((name) => !name.startsWith('['));
  expect(['constructor', ...declared].sort()).toEqual(Object.getOwnPropertyNames(tl.Tensor.prototype).sort());
});

test('docs/api.md is what `npm run docs` writes', () => {
  expect(readFileSync(join(ROOT, 'docs/api.md'), 'utf8')).toBe(reference);
});
