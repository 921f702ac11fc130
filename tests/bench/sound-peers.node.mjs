// The peers of the audio rows, on one thread each.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export const loadPffft = async () => (await import('@echogarden/pffft-wasm/simd')).default();

// Its own loader would fetch() a path.
export const loadKissfft = () =>
  require('kissfft-wasm/lib/kissfft.js')({
    wasmBinary: readFileSync(require.resolve('kissfft-wasm/lib/kissfft.wasm')),
  });

/** package.json gives it the wasm runtime that it has in a browser, in place of the native one. */
export async function loadTransformers() {
  const transformers = await import('@huggingface/transformers');
  transformers.env.allowRemoteModels = false;
  Object.assign(transformers.env.backends.onnx.wasm, { numThreads: 1, wasmPaths: undefined });
  return transformers;
}
