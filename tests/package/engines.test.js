// What the library needs of an engine, and what it says when something is missing. An older engine is
// played by wabt, whose validator can have any feature switched off.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { runInNewContext } = require('node:vm');
const loadWabt = require('wabt');
const { EXPECTED_SUM, ROOT, SUM } = require('./project.js');

/** The features that every engine in docs/hosts.md has, and those that some of them lack. */
const OLDEST_ENGINE = {
  bulk_memory: true,
  exceptions: true,
  multi_value: true,
  mutable_globals: true,
  reference_types: true,
  sat_float_to_int: true,
  sign_extension: true,
  simd: true,
  threads: true,
  extended_const: false,
  function_references: false,
  gc: false,
  memory64: false,
  relaxed_simd: false,
  tail_call: false,
};

let wabt;
beforeAll(async () => {
  wabt = await loadWabt();
});

/** A `WebAssembly` object that refuses modules which use a feature that it lacks. */
function engineWith(features) {
  function validate(bytes) {
    try {
      const module = wabt.readWasm(new Uint8Array(bytes), features);
      module.validate(features);
      module.destroy();
      return true;
    } catch {
      return false;
    }
  }
  function Module(bytes) {
    if (!validate(bytes)) throw new WebAssembly.CompileError('invalid opcode');
    return new WebAssembly.Module(bytes);
  }
  return Object.create(WebAssembly, { validate: { value: validate }, Module: { value: Module } });
}

/** Loads the package in a realm that has this engine and, like an AudioWorklet, no web API. */
function computeOn(engine, expression = SUM) {
  const path = require.resolve('tensorlane');
  const source = readFileSync(path, 'utf8');
  const realm = { WebAssembly: engine, module: {}, require: createRequire(path), console };
  return runInNewContext(`${source}; const tl = module.exports; ${expression}`, realm);
}

const unsupported = (message) =>
  expect.objectContaining({
    name: 'TensorError',
    code: 'unsupported',
    message: expect.stringMatching(message),
  });

test('it runs on the oldest engines, which have no relaxed SIMD', () => {
  expect(computeOn(engineWith(OLDEST_ENGINE))).toBe(EXPECTED_SUM);
});

test('useRelaxedSimd() is false on those, and matmul works as before', () => {
  const program = '`${tl.useRelaxedSimd()} ${tl.ones([9, 40]).matmul(tl.ones([40, 9])).getFlat(0)}`';
  expect(computeOn(engineWith(OLDEST_ENGINE), program)).toBe('false 40');
});

test.each([
  [{ simd: false }, /lacks WebAssembly SIMD\./],
  [{ exceptions: false }, /lacks WebAssembly exception handling\./],
  [{ threads: false }, /lacks WebAssembly shared memory\./],
  [{ simd: false, exceptions: false }, /lacks WebAssembly SIMD and exception handling\./],
])('an engine with %j is told what it lacks', (changes, message) => {
  expect(() => computeOn(engineWith({ ...OLDEST_ENGINE, ...changes }))).toThrow(unsupported(message));
});

test('an engine that refuses the module for another reason is quoted', () => {
  function Module(bytes) {
    if (bytes.byteLength > 4096) throw new RangeError('the buffer size is larger than 4KB');
    return new WebAssembly.Module(bytes);
  }
  const engine = Object.create(WebAssembly, { Module: { value: Module } });
  expect(() => computeOn(engine)).toThrow(unsupported(/larger than 4KB.*Chrome 115/));
});

test('Node without WebAssembly is told so', () => {
  const args = ['--eval', `delete globalThis.WebAssembly; const tl = require('tensorlane'); ${SUM}`];
  const { stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
  expect(stderr).toMatch(/TensorError: .*WebAssembly is missing or switched off/);
});

test('text needs no TextDecoder or TextEncoder, in a tensor, a file or an error', () => {
  const program = () => {
    const { tensor, readNpy, writeNpy, encodeExample, decodeExample } = module.exports;
    const texts = readNpy(writeNpy(tensor(['é', '日本😀']))).toArray();
    const keys = Object.keys(decodeExample(encodeExample({ größe: tensor([1]) })));
    try {
      tensor([1]).astype('flöat');
    } catch ({ message }) {
      return [...texts, ...keys, /flöat/.exec(message)].join(' ');
    }
  };
  expect(computeOn(WebAssembly, `(${program})()`)).toBe('é 日本😀 größe flöat');
});
