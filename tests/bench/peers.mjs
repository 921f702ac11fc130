// Loads the libraries on one thread each, as their manuals advise, and only when a workload asks.

import * as tl from '../../dist/index.mjs';
import { isNode } from './contenders.mjs';

// onnxruntime defines a global Worker in Node, after which jax-js compiles for a shared memory that it does not have.
if (isNode) Object.defineProperty(globalThis, 'Worker', { get: () => undefined, set() {} });

function once(load) {
  let loading;
  return () => (loading ??= load());
}

function addScript(src) {
  const { document } = globalThis;
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror })),
  );
}

export const peers = {
  tl,

  numpyTs: once(async () => {
    const np = await import('numpy-ts');
    // Its heap is fixed, and an array that does not fit takes a slower path in JavaScript.
    np.configureWasm({ maxMemory: 1536 * 2 ** 20 });
    return np;
  }),

  mlMatrix: once(async () => {
    // Its build for browsers is a script, since its module imports others by their bare names.
    if (isNode) return import('ml-matrix');
    await addScript('/peers/ml-matrix/matrix.umd.js');
    return globalThis.mlMatrix;
  }),

  tfjs: once(async () => {
    const tf = await import('@tensorflow/tfjs-core');
    const backend = await import('@tensorflow/tfjs-backend-wasm');
    if (!isNode) backend.setWasmPaths('/peers/@tensorflow/tfjs-backend-wasm/dist/');
    backend.setThreadsCount(1);
    tf.enableProdMode();
    if (!(await tf.setBackend('wasm'))) throw new Error('The wasm backend of TensorFlow.js did not start.');
    return tf;
  }),

  jax: once(async () => {
    const jax = await import('@jax-js/jax');
    await jax.init('wasm');
    jax.defaultDevice('wasm');
    return jax;
  }),

  ort: once(async () => {
    const ort = await import('onnxruntime-web');
    if (!isNode) ort.env.wasm.wasmPaths = '/peers/onnxruntime-web/dist/';
    ort.env.wasm.numThreads = 1;
    ort.env.logLevel = 'error';
    return ort;
  }),

  pffft: once(async () => {
    const path = isNode ? '@echogarden/pffft-wasm/simd' : '/peers/@echogarden/pffft-wasm/dist/simd/pffft.js';
    return (await import(path)).default();
  }),

  kissfft: once(async () => (await import('./kissfft.node.mjs')).loadKissfft()),

  // package.json gives it the wasm runtime in Node too. There it resizes with sharp, which is native.
  transformers: once(async () => {
    const name = '@huggingface/transformers';
    const path = isNode ? name : `/peers/${name}/dist/transformers.js`;
    const transformers = await import(path);
    transformers.env.allowRemoteModels = false;
    const wasmPaths = isNode ? undefined : '/peers/onnxruntime-web/dist/';
    Object.assign(transformers.env.backends.onnx.wasm, { numThreads: 1, wasmPaths });
    if (isNode)
      process
        .getBuiltinModule('module')
        .createRequire(import.meta.url)('sharp')
        .concurrency(1);
    return transformers;
  }),

  opencv: once(async () => {
    // Its exports are a promise, which an ES import cannot hold.
    if (isNode)
      return process.getBuiltinModule('module').createRequire(import.meta.url)('@techstark/opencv-js');
    await addScript('/peers/@techstark/opencv-js/dist/opencv.js');
    return globalThis.cv;
  }),
};
