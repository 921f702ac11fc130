// npm test                          everything
// npm test -- tests/js/x.test.js    Jest, with any of its options
// npm test -- tests/cpp/x.cpp       one native test file, with any --gtest_ options
// npm test -- tests/cpp             every native test
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { findBrowsers, installBrowsers } from '../lib/browsers.mjs';
import { build } from '../lib/build.mjs';
import { buildTargets, nativeTree } from '../lib/cmake.mjs';
import { installPackages, packageBin } from '../lib/packages.mjs';
import { inRoot, root, userFolder } from '../lib/paths.mjs';
import { CommandError, progress, statusOf } from '../lib/process.mjs';
import { oraclePython, otherRuntime } from '../lib/toolchain.mjs';

/** @typedef {{ passed: number, failed: number }} Tally */

const BROWSER_TESTS = 'tests/browser';
const WORKERD_TESTS = 'tests/package/workerd';

/**
 * Runs a test runner and reads its report. One that fails without naming a test counts as one failure.
 * @param {string} report the file that the runner writes
 * @param {() => Promise<number>} runner
 * @param {(report: string) => Tally} count
 * @returns {Promise<Tally>}
 */
async function tally(report, runner, count) {
  rmSync(report, { force: true });
  const status = await runner();
  const { passed, failed } = existsSync(report)
    ? count(readFileSync(report, 'utf8'))
    : { passed: 0, failed: 0 };
  return { passed, failed: status === 0 ? failed : Math.max(failed, 1) };
}

/** @param {string} xml a JUnit report from CTest or GoogleTest */
function countJunit(xml) {
  const [tests, failed] = [/\btests="(\d+)"/, /\bfailures="(\d+)"/].map((name) =>
    Number(name.exec(xml)?.[1]),
  );
  return { passed: tests - failed, failed };
}

async function testAllNative() {
  const tree = await nativeTree();
  progress('Building the native tests');
  await buildTargets(tree, ['all']);
  const report = join(tree.folder, 'report.xml');
  const args = ['--test-dir', tree.folder, '--progress', '--output-on-failure', '--output-junit', report];
  return tally(report, () => statusOf('ctest', [...args, '--no-tests=error'], { env: tree.env }), countJunit);
}

/**
 * @param {string} file
 * @param {string[]} options
 */
async function testNativeFile(file, options) {
  const tree = await nativeTree();
  const target = relative('tests/cpp', file)
    .replace(/\.cpp$/, '')
    .replaceAll('/', '.');
  await buildTargets(tree, [target]);
  const report = join(tree.folder, 'report.xml');
  const env = { ...tree.env, GTEST_OUTPUT: `xml:${report}`, GTEST_BRIEF: '1' };
  return tally(report, () => statusOf(join(tree.folder, 'bin', target), options, { env }), countJunit);
}

/**
 * Whether Jest's arguments may select a test in this folder.
 * @param {string} folder
 * @param {string[]} args
 */
function mayRun(folder, args) {
  const paths = args.filter((arg) => arg.startsWith('tests'));
  return paths.length === 0 || paths.some((path) => path.startsWith(folder) || folder.startsWith(path));
}

/**
 * Gets the browsers if the tests asked for need them. Without them those tests are left out, except in CI.
 * @param {string[]} args
 * @returns {Promise<{ env: NodeJS.ProcessEnv, leftOut?: string }>}
 */
async function prepareBrowsers(args) {
  if (!mayRun(BROWSER_TESTS, args)) return { env: {} };
  await installBrowsers();
  const { env, advice } = findBrowsers();
  if (advice.length === 0) return { env };
  if (process.env.CI) throw new CommandError(`${BROWSER_TESTS} cannot run: ${advice.join('; ')}.`);
  return { env, leftOut: `${BROWSER_TESTS} was left out. To run it, ${advice.join('; ')}.` };
}

/** @param {string[]} args */
async function testPackage(args) {
  const needsTypes = ['tests/package', 'tests/promises'].some((folder) => mayRun(folder, args));
  await build(needsTypes ? { declarations: true } : {});
  const browsers = await prepareBrowsers(args);
  if (mayRun(WORKERD_TESTS, args)) await installPackages(inRoot(WORKERD_TESTS));
  const env = {
    ...process.env,
    ...browsers.env,
    // A file that runs only some of its tests cannot cover all its names.
    TENSORLANE_SOME_TESTS: args.find((arg) => /^(-t|--testNamePattern)/.test(arg)),
    TENSORLANE_PYTHON: await oraclePython(),
    TENSORLANE_OPENCV_PYTHON: await oraclePython('opencv'),
    TENSORLANE_PROCESSORS_PYTHON: await oraclePython('processors'),
    ...(mayRun('tests/package', args) && {
      TENSORLANE_BUN: await otherRuntime('bun'),
      TENSORLANE_DENO: await otherRuntime('deno'),
    }),
  };
  const report = inRoot('build/jest-report.json');
  // Without VM modules, a test could not use import().
  const node = ['--expose-gc', '--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
  const jest = [packageBin('jest'), '--json', `--outputFile=${report}`, ...args];
  if (browsers.leftOut) jest.push('--testPathIgnorePatterns', '/node_modules/', BROWSER_TESTS);
  const result = await tally(
    report,
    () => statusOf(process.execPath, [...node, ...jest], { env }),
    (json) => {
      const { numPassedTests, numFailedTests, numRuntimeErrorTestSuites } = JSON.parse(json);
      return { passed: numPassedTests, failed: numFailedTests + numRuntimeErrorTestSuites };
    },
  );
  if (browsers.leftOut) console.log(browsers.leftOut);
  return result;
}

/** @param {string} arg */
function relativeToRoot(arg) {
  const path = resolve(userFolder, arg);
  return existsSync(path) ? relative(root, path) : arg;
}

/** @param {string[]} typed */
export default async function test(typed) {
  const args = typed.map(relativeToRoot);
  const nativeOptions = args.filter((arg) => arg.startsWith('--gtest_'));
  const nativePaths = args.filter((arg) => arg.startsWith('tests/cpp'));
  const jestArgs = args.filter((arg) => !nativeOptions.includes(arg) && !nativePaths.includes(arg));

  const tallies = [];
  for (const path of args.length === 0 ? ['tests/cpp'] : nativePaths) {
    tallies.push(await (path.endsWith('.cpp') ? testNativeFile(path, nativeOptions) : testAllNative()));
  }
  if (nativePaths.length === 0 || jestArgs.length > 0) tallies.push(await testPackage(jestArgs));

  const passed = tallies.reduce((sum, each) => sum + each.passed, 0);
  const failed = tallies.reduce((sum, each) => sum + each.failed, 0);
  console.log(`${passed} passed, ${failed} failed`);
  return failed === 0 ? 0 : 1;
}
