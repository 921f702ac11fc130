// Says why the wasm module cannot start on this host.

import { TensorError } from './errors.js';

const oldestEngines = 'Chrome 115, Firefox 105, Safari 16.5 or Node 20.16, or newer';

const moduleHeader = [0, 97, 115, 109, 1, 0, 0, 0];
/** The type and function sections of a module that has one function, without parameters or results. */
const oneFunction = [1, 4, 1, 96, 0, 0, 3, 2, 1, 0];

const acceptsSections = (sections: number[]): boolean =>
  typeof WebAssembly !== 'undefined' && WebAssembly.validate(Uint8Array.of(...moduleHeader, ...sections));

/** Whether the engine knows these few instructions. */
export function acceptsCode(code: number[]): boolean {
  const body = [0, ...code, 11];
  return acceptsSections([...oneFunction, 10, body.length + 2, 1, body.length, ...body]);
}

/** For each feature, whether the engine takes the smallest module that uses it. */
const probes = {
  // (func (drop (i8x16.splat (i32.const 0))))
  SIMD: () => acceptsCode([65, 0, 253, 15, 26]),
  // (func (try (do) (catch_all)))
  'exception handling': () => acceptsCode([6, 64, 25, 11]),
  // (memory 0 0 shared)
  'shared memory': () => acceptsSections([5, 4, 1, 3, 0, 0]),
};

function findObstacle(): string | undefined {
  if (typeof WebAssembly === 'undefined') return 'WebAssembly is missing or switched off in this engine.';

  const missing = Object.entries(probes)
    .filter(([, isPresent]) => !isPresent())
    .map(([feature]) => feature);
  if (missing.length > 0)
    return `this engine lacks WebAssembly ${missing.join(' and ')}. Use ${oldestEngines}.`;

  try {
    new WebAssembly.Module(Uint8Array.from(moduleHeader));
  } catch {
    if ((globalThis as { navigator?: { userAgent?: string } }).navigator?.userAgent === 'Cloudflare-Workers')
      return 'Cloudflare Workers compiles WebAssembly only at the top level of a module, and from compatibility date 2025-06-01. Make the first call of each function there.';
    return "this host forbids compiling WebAssembly. Add 'wasm-unsafe-eval' to script-src in its Content Security Policy.";
  }
  return undefined;
}

/**
 * Runs the module's start-up, and turns a failure into an error that names what the host lacks. An engine's
 * own message names an opcode at best. Nothing is probed unless start-up fails.
 */
export function explainingFailure<T>(start: () => T): T {
  try {
    return start();
  } catch (cause) {
    const obstacle = findObstacle();
    if (obstacle === undefined && cause instanceof TensorError) throw cause;
    const reason = obstacle ?? `${String(cause)}. It needs ${oldestEngines}.`;
    throw new TensorError('unsupported', `tensorlane cannot start: ${reason}`, { cause });
  }
}
