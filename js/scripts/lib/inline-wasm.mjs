// Inlines a wasm module as printable text, which js/src/runtime/binary.ts reads back.
//
// Base64 spreads each byte over two characters in three different ways, which hides repeats from a server's
// compression and costs a third more. Inflating in JavaScript would double the time to start. So each byte gets a
// code of its own: one character for the commonest, and two for the rest.
import { readFileSync } from 'node:fs';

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
function encode(binary) {
  const counts = new Uint32Array(256);
  for (const byte of binary) counts[byte]++;
  const bytesByRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const codes = Array.from(counts.keys(), (byte) => codeOf(bytesByRank.indexOf(byte)));
  return {
    firstCharacter: FIRST_CHARACTER,
    radix: RADIX,
    shortCodes: SHORT_CODES,
    bytesByRank,
    byteLength: binary.length,
    text: Array.from(binary, (byte) => codes[byte]).join(''),
  };
}

/** @type {import('esbuild').Plugin} */
export const inlineWasm = {
  name: 'inline-wasm',
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: JSON.stringify(encode(readFileSync(path))),
      loader: 'json',
    }));
  },
};
