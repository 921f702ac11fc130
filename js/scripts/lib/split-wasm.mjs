// Cuts the linked module into the core and a part for each family.
//
// A function can run only by way of an export, a place in the table, or a direct call from another. A place in the
// table belongs to a family if only that family's objects define its function, since no other code may refer to
// those. Whatever a single family's places lead to, and nothing else does, is that family's part.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { families } from './families.mjs';
import { withOrderingNames } from './order-functions.mjs';
import { capture, CommandError } from './process.mjs';

/** @import { BuildTree } from './cmake.mjs' */

const CORE = 'core';
const FEATURES =
  'simd relaxed-simd threads bulk-memory exception-handling mutable-globals sign-ext nontrapping-float-to-int multivalue reference-types'
    .split(' ')
    .map((name) => `--enable-${name}`);

/** The link's passes again, now with the merging of equal functions. More inlining would undo what kernels keep apart. */
const SECOND_ROUND = ['-O3', '--low-memory-unused', '--skip-pass=inlining-optimizing'];

/** @type {(tree: BuildTree, program: string, args: string[]) => Promise<string>} */
async function outputOf({ env, folder }, program, args) {
  const { status, stdout, stderr } = await capture(program, args, { env, cwd: folder });
  if (status !== 0) throw new CommandError(`${program}: ${stderr}`);
  return stdout;
}

/** @type {(tree: BuildTree, root: string, path: string) => Promise<string>} */
const toolPath = async (tree, root, path) => join((await outputOf(tree, 'em-config', [root])).trim(), path);

/**
 * Notes that `owner` has a function. One that has several owners is the core's.
 * @type {(owners: Map<string, string>, name: string, owner: string) => void}
 */
const claim = (owners, name, owner) =>
  void owners.set(name, (owners.get(name) ?? owner) === owner ? owner : CORE);

/**
 * Whose objects define each function.
 * @param {BuildTree} tree
 */
async function definers(tree) {
  /** @type {{ file: string, output: string }[]} */
  const objects = JSON.parse(readFileSync(join(tree.folder, 'compile_commands.json'), 'utf8'));
  const listing = await outputOf(tree, await toolPath(tree, 'LLVM_ROOT', 'llvm-nm'), [
    '--defined-only',
    '--print-file-name',
    ...objects.map(({ output }) => output),
  ]);
  /** @type {Map<string, string>} */
  const owners = new Map();
  for (const [, folder, name] of listing.matchAll(/\.dir\/cpp\/(\w+)\/.*: \S+ \w (.*)/g))
    claim(owners, name, families.includes(folder) ? folder : CORE);
  return owners;
}

/**
 * The owner of each function that can run.
 * @param {string} graph the module's calls, as Binaryen prints them
 * @param {Map<string, string>} defined
 */
function ownersIn(graph, defined) {
  /** @type {Map<string, string[]>} */
  const callees = new Map();
  for (const [, from, to] of graph.matchAll(/^ *"(.*)" -> "(.*)"; \/\/ call/gm))
    callees.set(from, [...(callees.get(from) ?? []), to]);
  /** @type {Map<string, string>} */
  const owners = new Map();
  /** @type {(name: string, owner: string) => void} */
  function reach(name, owner) {
    const before = owners.get(name);
    claim(owners, name, owner);
    if (owners.get(name) !== before) for (const callee of callees.get(name) ?? []) reach(callee, owner);
  }
  const marked = (/** @type {string} */ mark) =>
    Array.from(graph.matchAll(new RegExp(`^ *"(.*)" \\[.*${mark}`, 'gm')), ([, name]) => name);
  // Imports are turquoise and exports gray. The linker's own functions include the one that starts the module.
  for (const name of marked('(turquoise|gray)')) reach(name, CORE);
  for (const name of marked('white')) if (name.startsWith('__wasm_')) reach(name, CORE);
  // embind registers every binding at start-up.
  for (const name of marked('rounded'))
    reach(name, name.includes('embind_init_') ? CORE : (defined.get(name) ?? CORE));
  return owners;
}

/**
 * Writes core.wasm, and a file for each family, into `folder`.
 * @param {BuildTree} tree
 * @param {string} linked
 * @param {string} folder
 * @param {boolean} development keeps the names of functions, and does not optimise
 */
export async function splitWasm(tree, linked, folder, development) {
  const binaryen = await toolPath(tree, 'BINARYEN_ROOT', 'bin');
  /** @type {(tool: string, ...args: string[]) => Promise<string>} */
  const run = (tool, ...args) => outputOf(tree, join(binaryen, tool), [...FEATURES, ...args]);
  const owners = ownersIn(
    await run('wasm-opt', linked, '--print-call-graph', '--quiet'),
    await definers(tree),
  );
  const blocks = families.map((family) => [
    family,
    ...[...owners.keys()].filter((name) => owners.get(name) === family),
  ]);
  const manifest = `${linked}.parts`;
  writeFileSync(manifest, blocks.map((lines) => `${lines.join('\n')}\n`).join('\n'));
  const names = development ? ['--debuginfo'] : [];
  await run(
    'wasm-split',
    linked,
    '--multi-split',
    '--manifest',
    manifest,
    '--out-prefix',
    `${folder}/`,
    '-o',
    join(folder, `${CORE}.wasm`),
    ...names,
  );
  if (development) return;
  for (const file of [CORE, ...families].map((name) => join(folder, `${name}.wasm`))) {
    await run('wasm-opt', file, ...SECOND_ROUND, '-o', file);
    writeFileSync(file, withOrderingNames(readFileSync(file)));
    await run('wasm-opt', file, '--reorder-functions-by-name', '-o', file);
  }
}
