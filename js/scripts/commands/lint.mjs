import { build } from '../lib/build.mjs';
import { clangTidy } from '../lib/clang-tidy.mjs';
import { formatFiles } from '../lib/format.mjs';
import { checkLayers } from '../lib/layers.mjs';
import { packageBin } from '../lib/packages.mjs';
import { CommandError, progress, statusOf } from '../lib/process.mjs';
import { sourceFiles } from '../lib/sources.mjs';

/** Each TypeScript project, and the files that it checks. */
const PROJECTS = { 'js/src': /^js\/src\//, '.': /^js\/(scripts|examples)\//, web: /^web\// };

/**
 * @param {string} name
 * @param {string[]} args
 */
const passes = async (name, args) => (await statusOf(packageBin(name), args)) === 0;

/** @param {string[]} paths */
export default async function lint(paths) {
  const files = await sourceFiles(paths);
  const projects = Object.entries(PROJECTS)
    .filter(([, pattern]) => files.scripts.some((file) => pattern.test(file)))
    .map(([project]) => project);
  // The source needs its generated tables, and the other projects need the package's declarations.
  if (projects.length > 0) await build({ declarations: projects.some((project) => project !== 'js/src') });

  /** @type {Map<string, () => Promise<boolean>>} */
  const checks = new Map([['formatting', () => formatFiles(files, 'check')]]);
  checks.set('directions', () => Promise.resolve(checkLayers([...files.cpp, ...files.scripts])));
  for (const project of projects)
    checks.set(`tsc in ${project}`, () => passes('tsc', ['--project', project]));
  if (files.scripts.length > 0) {
    checks.set('ESLint', () => passes('eslint', ['--max-warnings=0', ...files.scripts]));
  }
  if (files.cpp.length > 0) checks.set('clang-tidy', () => clangTidy(files.cpp));

  const failed = [];
  for (const [name, check] of checks) {
    progress(`Checking: ${name}`);
    if (!(await check())) failed.push(name);
  }
  if (failed.length > 0) throw new CommandError(`Failed: ${failed.join(', ')}.`);
}
