// cpp/ → js/src/generated/ (the wasm modules and the tables read from them) → dist/.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { generateTables } from '../generate-tables.mjs';
import { writeBundles, writeDeclarations } from './bundle.mjs';
import { buildTargets, wasmTree } from './cmake.mjs';
import { encodeModules } from './inline-wasm.mjs';
import { withLock } from './lock.mjs';
import { inRoot } from './paths.mjs';
import { progress } from './process.mjs';
import { splitWasm } from './split-wasm.mjs';
import { digestFiles, unlessCurrent } from './stamps.mjs';

/** A development build skips wasm-opt and the type declarations, and keeps function names in stack traces. */
const isDevelopment = process.env.TENSORLANE_DEV === '1';

/** @param {boolean} development */
async function generateCore(development) {
  const tree = await wasmTree();
  const flavour = development ? 'development' : 'release';
  progress(`Building the wasm module (${flavour})`);
  await buildTargets(tree, [`core_${flavour}`]);

  const generated = inRoot('js/src/generated');
  const [loader, linked] = ['core.mjs', 'core.wasm'].map((name) => join(tree.folder, flavour, name));
  const key = digestFiles([loader, linked, inRoot('js/scripts')]);
  await unlessCurrent(join(generated, '.generated'), key, async () => {
    mkdirSync(generated, { recursive: true });
    copyFileSync(loader, join(generated, 'core.mjs'));
    await splitWasm(tree, linked, generated, development);
    encodeModules(generated);
    await generateTables();
  });
}

/**
 * Brings dist/ up to date.
 * @param {{ development?: boolean, declarations?: boolean }} [options]
 */
export async function build({ development = isDevelopment, declarations = !development } = {}) {
  await withLock(inRoot('build/package'), async () => {
    await generateCore(development);
    const key = digestFiles(['js/src', 'tsconfig.json', 'package-lock.json'].map((path) => inRoot(path)));
    await unlessCurrent(inRoot('dist/.bundled'), key, () => {
      progress('Bundling');
      return writeBundles();
    });
    if (!declarations) return;
    await unlessCurrent(inRoot('dist/.declared'), key, () => {
      progress('Writing type declarations');
      return writeDeclarations();
    });
  });
}
