// Writes the TypeScript twins of the C++ tables, by asking the wasm module that was just built.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { families } from './lib/families.mjs';
import { inRoot } from './lib/paths.mjs';

const generated = new URL('../src/generated/', import.meta.url);

/** @typedef {{ describeTables(): number }} Core */

/** @type {(wasmMemory: WebAssembly.Memory) => Promise<Core>} */
async function startCore(wasmMemory) {
  /** @type {unknown} */
  const loaded = await import(new URL('core.mjs', generated).href);
  const createCore = /** @type {{ default(options: object): Core }} */ (loaded).default;
  const module = new WebAssembly.Module(readFileSync(new URL('core.wasm', generated)));
  /** @type {[WebAssembly.Imports, (instance: WebAssembly.Instance) => void][]} */
  const asked = [];
  const instantiateWasm = (/** @type {(typeof asked)[0]} */ ...request) => asked.push(request);
  const core = createCore({ wasmMemory, instantiateWasm });
  for (const [imports, receive] of asked) receive(new WebAssembly.Instance(module, imports));
  return core;
}

/**
 * The names that a family's bindings register.
 * @param {string} family
 */
function bindingsOf(family) {
  const folder = inRoot('cpp', family, 'bindings');
  const source = readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
  return Array.from(source.join('').matchAll(/\bexpose<[^;]*>\(\s*"(\w+)"\)/g), ([, name]) => name);
}

/** @param {string[]} names */
const union = (names) => names.map((name) => `'${name}'`).join(' | ');

/** @param {string[]} entries */
const braces = (entries) => `{\n${entries.map((entry) => `  ${entry}\n`).join('')}}`;

export async function generateTables() {
  const memory = new WebAssembly.Memory({ initial: 64, maximum: 1024, shared: true });
  const core = await startCore(memory);
  const address = core.describeTables();
  const text = Buffer.from(memory.buffer, address);
  const lines = text.toString('utf8', 0, text.indexOf(0)).trim().split('\n');
  const rows = (/** @type {string} */ table) =>
    lines.filter((line) => line.startsWith(`${table} `)).map((line) => line.split(' ').slice(1));
  const names = (/** @type {string} */ table) => rows(table).map(([name]) => String(name));
  const numbered = (/** @type {string} */ table) => braces(names(table).map((name, id) => `${name}: ${id},`));
  const ids = (/** @type {string} */ table) => braces(names(table).map((name, id) => `${name} = ${id},`));

  const dtypes = rows('dtype').map(
    ([name, bits, carrier, kind]) =>
      `{ name: '${name}', bits: ${bits}, carrier: '${carrier}', isFloat: ${kind === 'float'} },`,
  );
  const promotions = [...new Set(names('promote'))].map((left) => {
    const pairs = rows('promote').filter(([name]) => name === left);
    return `${left}: { ${pairs.map(([, right, common]) => `${right}: '${common}'`).join('; ')} };`;
  });
  const inParts = families.flatMap(bindingsOf);
  const functions = Object.entries(core).filter(
    ([name, value]) => typeof value === 'function' && !inParts.includes(name),
  );

  const declarations = [
    '// Generated from the C++ tables by js/scripts/generate-tables.mjs.',
    `export const dtypes = [\n${dtypes.map((row) => `  ${row}\n`).join('')}] as const;`,
    `export interface Promotions ${braces(promotions)}`,
    `export const errorCodes = ${JSON.stringify(names('errorCode'))} as const;`,
    `export const ops = ${numbered('op')} as const;`,
    `export const reductions = ${numbered('reduction')} as const;`,
    `/** @internal */\nexport const enum Tag ${ids('tag')}`,
    `/** @internal */\nexport const enum Origin ${ids('origin')}`,
    `export const tinyBytes = ${names('tinyBytes').join()};`,
    `export const maxRank = ${names('maxRank').join()};`,
    `export type Binding = ${union(functions.map(([name]) => name))};`,
    `export interface PartBindings ${braces(families.map((family) => `${family}: ${union(bindingsOf(family))};`))}`,
  ];
  writeFileSync(new URL('tables.ts', generated), `${declarations.join('\n\n')}\n`);
}
