// Turns js/src into dist/.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { guardSurplus } from './guard-surplus.mjs';
import { inlineWasm } from './inline-wasm.mjs';
import { packageBin } from './packages.mjs';
import { inRoot, root } from './paths.mjs';
import { CommandError, run } from './process.mjs';
import { sealLibraries } from './seal-libraries.mjs';

/**
 * esbuild escapes all but comments. With one wide character, an engine holds and scans the whole file at two bytes each.
 * @param {string} source
 */
const inAscii = (source) =>
  source.replace(/[^\0-\x7f]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * The output is not minified: Node prints the whole source line of an uncaught error, and applications
 * minify for themselves.
 * @param {'esm' | 'cjs'} format
 * @param {string} outfile
 * @param {string[]} [exports] without them it writes nothing, and only finds them
 */
async function bundleAs(format, outfile, exports) {
  const { metafile, outputFiles, warnings } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: ['js/src/index.ts'],
    outfile,
    format,
    bundle: true,
    platform: 'browser',
    target: 'es2022',
    write: false,
    plugins: [
      inlineWasm(format === 'cjs' ? inRoot('dist') : undefined),
      sealLibraries,
      ...(exports ? [guardSurplus(exports)] : []),
    ],
    // Emscripten's loader would use this to find a .wasm file, and bundlers would go looking for one too.
    define: { 'import.meta.url': 'undefined' },
    banner: { js: '/*! tensorlane, MIT licence. THIRD_PARTY_NOTICES.md covers the code bundled here. */' },
    metafile: true,
    logLevel: 'silent',
  });
  if (warnings.length > 0) {
    throw new CommandError((await esbuild.formatMessages(warnings, { kind: 'warning' })).join(''));
  }
  if (exports) writeFileSync(inRoot(outfile), inAscii(outputFiles[0].text));
  return metafile.outputs[outfile];
}

export async function writeBundles() {
  mkdirSync(inRoot('dist'), { recursive: true });
  const { exports } = await bundleAs('esm', 'dist/index.mjs');
  await Promise.all([bundleAs('esm', 'dist/index.mjs', exports), bundleAs('cjs', 'dist/index.cjs', exports)]);
  const nodeEntry = [
    '// Node loads the library once, so that `import` and `require` share one heap.',
    "import holder from './node.cjs';",
    '',
    'export const {',
    ...exports.map((name) => `  ${name},`),
    '} = holder.library;',
    '',
  ];
  // Node scans a CommonJS file that is imported for its exports, and with it any that it plainly re-exports.
  writeFileSync(inRoot('dist/node.cjs'), "exports.library = require('./index.cjs');\n");
  writeFileSync(inRoot('dist/node.mjs'), nodeEntry.join('\n'));
}

/** Both module formats share one tree of declarations, so that they agree on the identity of `Tensor`. */
export async function writeDeclarations() {
  rmSync(inRoot('dist/types'), { recursive: true, force: true });
  const emit = ['--noEmit', 'false', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  await run(packageBin('tsc'), ['--project', 'js/src', ...emit]);
  writeFileSync(inRoot('dist/index.d.mts'), "export * from './types/index.js';\n");
}
