// For work that has no public entry, such as a checksum: a second copy of the library that exports io's `callAs` too.

import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { inlineWasm } from '../../js/scripts/lib/inline-wasm.mjs';
import { inRoot } from '../../js/scripts/lib/paths.mjs';

export async function loadInternals() {
  const outfile = inRoot('build/internals.mjs');
  const contents = "export * from './index.js'; export { callAs } from './io/call.js';";
  await build({
    stdin: { contents, resolveDir: inRoot('js/src') },
    bundle: true,
    format: 'esm',
    plugins: [inlineWasm()],
    outfile,
  });
  return import(pathToFileURL(outfile));
}
