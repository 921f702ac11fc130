// Inlines a wasm module as printable text, which js/src/runtime/binary.ts reads back.
//
// A server's compression is what makes the text small, since inflating in JavaScript would double the time to start.
// So the text is laid out for gzip to find repeats. Code repeats its operations far more often than their operands,
// and so each kind of operand goes into a stream of its own. The first stream has a *form* for each instruction: the
// bytes of the operation, and how many more to take from which stream. Forms and bytes are written by their rank, in
// one character for the commonest and two for the rest. (Base64 would spread a byte over two characters in three
// different ways.) All modules share the ranks, which saves a table for each.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { instructionsIn } from './wasm-code.mjs';

const CORE = 'core.wasm';
const FIRST_CHARACTER = '#'.charCodeAt(0);
const RADIX = '~'.charCodeAt(0) - FIRST_CHARACTER + 1;

const STREAMS = ['local', 'number', 'long number', 'offset', 'callee', 'label', 'vector', 'other'];

/** Bytes that are no instruction go in runs of these lengths. */
const RUNS = [255, 32, 8, 7, 6, 5, 4, 3, 2, 1];

/** A form that all modules together use less often costs more than it saves. */
const LEAST_USES = 8;

/**
 * @param {Buffer} binary
 * @param {(form: string) => boolean} isKept
 */
function takeApart(binary, isKept) {
  /** @type {string[]} */
  const forms = [];
  const streams = STREAMS.map(() => /** @type {number[]} */ ([]));
  let at = 0;
  /** @type {(form: string, stream: number, middle: number, end: number) => void} */
  function add(form, stream, middle, end) {
    forms.push(form);
    for (at = middle; at < end; at++) streams[stream].push(binary[at]);
  }
  /** @param {number} end */
  function addOthers(end) {
    const stream = STREAMS.indexOf('other');
    for (const run of RUNS) while (end - at >= run) add([stream, run].join(), stream, at, at + run);
  }
  for (const { start, middle, end, kind = 'local' } of instructionsIn(binary)) {
    const stream = STREAMS.indexOf(kind === 'number' && end - middle > 2 ? 'long number' : kind);
    const form = [stream, end - middle, ...binary.subarray(start, middle)].join();
    if (!isKept(form)) continue;
    addOthers(start);
    add(form, stream, middle, end);
  }
  addOthers(binary.length);
  return { forms, streams };
}

/**
 * @template T
 * @param {T[]} symbols
 */
function countsOf(symbols) {
  /** @type {Map<T, number>} */
  const counts = new Map();
  for (const symbol of symbols) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  return counts;
}

/**
 * A code for these symbols, with as many of one character as leave room for the rest.
 * @template T
 * @param {T[]} symbols
 */
function codeFor(symbols) {
  const byRank = [...countsOf(symbols)].sort(([, a], [, b]) => b - a).map(([symbol]) => symbol);
  const shortCodes = RADIX - Math.max(0, Math.ceil((byRank.length - RADIX) / (RADIX - 1)));
  const codes = new Map(
    byRank.map((symbol, rank) => {
      const beyond = rank - shortCodes;
      const digits = beyond < 0 ? [rank] : [shortCodes + Math.floor(beyond / RADIX), beyond % RADIX];
      return [symbol, String.fromCharCode(...digits.map((digit) => FIRST_CHARACTER + digit))];
    }),
  );
  return {
    byRank,
    shortCodes,
    write: (/** @type {T[]} */ some) => some.map((one) => codes.get(one)).join(''),
  };
}

/**
 * Writes the text of each module in a folder beside it.
 * @param {string} folder
 */
export function encodeModules(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.wasm'));
  const binaries = names.map((name) => readFileSync(join(folder, name)));
  const uses = countsOf(binaries.flatMap((binary) => takeApart(binary, () => true).forms));
  const modules = binaries.map((binary) => takeApart(binary, (form) => (uses.get(form) ?? 0) >= LEAST_USES));
  const forms = codeFor(modules.flatMap((module) => module.forms));
  const bytes = codeFor(modules.flatMap(({ streams }) => streams.flat()));
  const code = {
    firstCharacter: FIRST_CHARACTER,
    radix: RADIX,
    shortForms: forms.shortCodes,
    shortBytes: bytes.shortCodes,
    forms: forms.byRank.map((form) => form.split(',').map(Number)),
    bytes: bytes.byRank,
  };
  for (const [k, name] of names.entries()) {
    const texts = [forms.write(modules[k].forms), ...modules[k].streams.map(bytes.write)];
    const starts = STREAMS.map((_, stream) => texts.slice(0, stream + 1).join('').length);
    const inlined = {
      ...(name === CORE && { code }),
      byteLength: binaries[k].length,
      starts,
      text: texts.join(''),
    };
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(inlined));
  }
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
      const contents = readFileSync(`${path}.json`, 'utf8');
      if (!folder || basename(path) === CORE) return { contents, loader: 'json' };
      /** @type {{ byteLength: number, starts: number[], text: string }} */
      const { byteLength, starts, text } = JSON.parse(contents);
      const file = `${basename(path)}.cjs`;
      writeFileSync(join(folder, file), `module.exports = ${JSON.stringify(text)};\n`);
      const layout = `byteLength: ${byteLength}, starts: [${starts.join(', ')}]`;
      return { contents: `export default { ${layout}, get text() { return require('./${file}'); } };` };
    });
  },
});
