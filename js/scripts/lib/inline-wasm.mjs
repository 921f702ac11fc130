// Inlines a wasm module as printable text, which js/src/runtime/binary.ts reads back.
//
// Base64 spreads each byte over two characters in three different ways, which hides repeats from a server's
// compression and costs a third more. Inflating in JavaScript would double the time to start. So each byte gets a
// code of its own: one character for the commonest, and two for the rest. The parts use the core's code, which saves
// a table for each, and lets compression find what they have in common.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const CORE = 'core.wasm';
const FIRST_CHARACTER = '#'.charCodeAt(0);
const RADIX = '~'.charCodeAt(0) - FIRST_CHARACTER + 1;
const SHORT_CODES = RADIX - 2;

/** @param {number} rank */
function codeOf(rank) {
  const beyond = rank - SHORT_CODES;
  const digits = beyond < 0 ? [rank] : [SHORT_CODES + Math.floor(beyond / RADIX), beyond % RADIX];
  return String.fromCharCode(...digits.map((digit) => FIRST_CHARACTER + digit));
}

/** @param {Uint8Array} binary */
function rankBytes(binary) {
  const counts = new Uint32Array(256);
  for (const byte of binary) counts[byte]++;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
}

/**
 * @param {Uint8Array} binary
 * @param {number[]} bytesByRank
 */
function encode(binary, bytesByRank) {
  const codes = Array.from({ length: 256 }, (_, byte) => codeOf(bytesByRank.indexOf(byte)));
  return { byteLength: binary.length, text: Array.from(binary, (byte) => codes[byte]).join('') };
}

/**
 * Node loads a bundle whole, and takes milliseconds to scan each part. So with a `folder`, a part's text goes into a
 * CommonJS file there, which is required on first use. Bundlers follow that too.
 * @param {string} [folder]
 * @returns {import('esbuild').Plugin}
 */
export const inlineWasm = (folder) => ({
  name: 'inline-wasm',
  setup(bundler) {
    bundler.onResolve({ filter: /\.wasm\.cjs$/ }, () => ({ external: true }));
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => {
      const isCore = basename(path) === CORE;
      const bytesByRank = rankBytes(readFileSync(join(dirname(path), CORE)));
      const { byteLength, text } = encode(readFileSync(path), bytesByRank);
      const code = { firstCharacter: FIRST_CHARACTER, radix: RADIX, shortCodes: SHORT_CODES, bytesByRank };
      if (!folder || isCore)
        return { contents: JSON.stringify({ ...(isCore && { code }), byteLength, text }), loader: 'json' };
      const file = `${basename(path)}.cjs`;
      writeFileSync(join(folder, file), `module.exports = ${JSON.stringify(text)};\n`);
      return {
        contents: `export default { byteLength: ${byteLength}, get text() { return require('./${file}'); } };`,
      };
    });
  },
});
