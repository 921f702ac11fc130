// Holds includes and imports to the directions of docs/architecture.md.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';
import { families } from './families.mjs';
import { inRoot } from './paths.mjs';

/** Lowest first. Every other folder is a family, which may use all of these and which nothing else may use. */
const SHARED = {
  cpp: ['core', 'kernels', 'ops', 'bindings'],
  js: ['generated', 'runtime', 'tensor', 'files'],
};

/** @typedef {{ family?: string, layer: number }} Place */

/** @type {(path: string) => Place} */
function placeOf(path) {
  const isCpp = path.startsWith('cpp/');
  const [folder, inner] = path.replace(/^(cpp|js\/src)\//, '').split('/');
  const shared = isCpp ? SHARED.cpp : SHARED.js;
  const part = families.find((family) => path === `js/src/generated/${family}.wasm`);
  if (part) return { family: part, layer: shared.length };
  if (shared.includes(folder)) return { layer: shared.indexOf(folder) };
  if (!isCpp) return { family: folder, layer: shared.length };
  // A family has the same layers as the tensor, with its ops at the top of its folder.
  return { family: folder, layer: shared.indexOf(shared.includes(inner) ? inner : 'ops') };
}

/** @type {(file: string, text: string) => string[]} */
function namedIn(file, text) {
  if (file.startsWith('cpp/'))
    return Array.from(text.matchAll(/^#include ["<](.*\/.*|emscripten.h)[">]/gm), ([, path]) =>
      path.startsWith('emscripten') ? 'cpp/bindings/emscripten' : posix.join('cpp', path),
    );
  const paths = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  return paths
    .filter((path) => path.startsWith('.'))
    .map((path) => posix.join(posix.dirname(file), path).replace(/\.js$/, '.ts'));
}

/**
 * @param {Map<string, string>} sources the text of each file
 * @returns {string[]} each use that points upward or sideways, and each circle of imports that run
 */
export function wrongDirections(sources) {
  const faults = [];
  /** @type {Map<string, string[]>} */
  const running = new Map();
  for (const [file, text] of sources) {
    running.set(file, namedIn(file, text.replace(/^(import|export) type [^;]*;/gm, '')));
    if (file === 'js/src/index.ts') continue;
    const from = placeOf(file);
    for (const used of namedIn(file, text)) {
      const to = placeOf(used);
      if (to.layer > from.layer || (to.family && to.family !== from.family))
        faults.push(`${file} may not use ${used}`);
    }
  }
  /** @type {(path: string[]) => void} */
  function walk(path) {
    const file = path[path.length - 1];
    const start = path.indexOf(file);
    if (start < path.length - 1) faults.push(`a circle: ${path.slice(start).join(' → ')}`);
    const uses = running.get(file) ?? [];
    running.delete(file);
    for (const used of uses) walk([...path, used]);
  }
  for (const file of sources.keys()) walk([file]);
  return faults;
}

/** @param {string[]} files */
export function checkLayers(files) {
  const sources = files.filter((file) => /^(cpp|js\/src)\//.test(file));
  const faults = wrongDirections(new Map(sources.map((file) => [file, readFileSync(inRoot(file), 'utf8')])));
  for (const fault of faults) console.error(fault);
  return faults.length === 0;
}
