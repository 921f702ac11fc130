// Turns one op, spelled in each library's own way, into contenders. Inputs are made once, in the library's memory.

import { oneNodeModel } from './onnx-model.mjs';

/** Seeded values from -1 to 1, or bytes. */
export function randomInput(shape, { dtype = 'float32', seed = 1 } = {}) {
  const values = new (dtype === 'uint8' ? Uint8Array : Float32Array)(shape.reduce((a, b) => a * b, 1));
  let state = Math.imul(seed, 0x9e3779b9) | 1;
  for (let i = 0; i < values.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[i] = dtype === 'uint8' ? state >>> 24 : state / 2 ** 31;
  }
  return { values, shape, dtype };
}

const dispose = (result) => result.dispose();

/** Ours. `more` adds to the contender. */
export function tensorlane(run, more) {
  return { run, read: (result) => result.toTypedArray('float64'), free: dispose, ...more };
}

/** One whose `work` fills an array that is kept from call to call. */
export const filling = (array, work, more) => ({
  before: () => array.fill(0),
  run: () => (work(), array),
  ...more,
});

export const isNode = globalThis.process?.versions?.node !== undefined;

/** Native Python as a contender (see native.node.mjs), to be closed after use. A browser has none. */
export async function natively(python, { values, shape }, { setUp = '', work }) {
  if (!isNode) return undefined;
  const { inPython } = await import('./native.node.mjs');
  return { ...(await inPython(python, { values, shape, setUp, work })), isNative: true };
}

const libraries = {
  async tensorlane({ tl }, op, inputs, owned) {
    const tensors = inputs.map(({ values, shape }) => tl.tensor(values, { shape }));
    owned.push(...tensors);
    return tensorlane(() => op(...tensors));
  },

  async 'numpy-ts'({ numpyTs }, op, inputs, owned) {
    const np = await numpyTs();
    const arrays = inputs.map(({ values, shape, dtype }) => {
      const array = np.zeros(shape, dtype);
      array.data.set(values);
      return array;
    });
    owned.push(...arrays);
    return { run: () => op(np, ...arrays), read: (result) => result.data, free: dispose };
  },

  async tfjs({ tfjs }, op, inputs, owned) {
    const tf = await tfjs();
    const tensors = inputs.map(({ values, shape }) => tf.tensor(values, shape));
    owned.push(...tensors);
    return { run: () => op(tf, ...tensors), read: (result) => result.dataSync(), free: dispose };
  },

  // Compiled with jit, which also makes it compute at once: its eager arrays are lazy.
  async 'jax-js'({ jax: load }, op, inputs, owned) {
    const jax = await load();
    const arrays = inputs.map(({ values, shape }) => jax.numpy.array(values, { shape }));
    const compiled = jax.jit((...operands) => op(jax, ...operands));
    owned.push(compiled, ...arrays);
    return {
      run: () => compiled(...arrays.map((array) => array.ref)).blockUntilReady(),
      read: (result) => result.ref.data(),
      free: dispose,
    };
  },

  async onnxruntime({ ort: load }, node, inputs, owned) {
    const ort = await load();
    const session = await ort.InferenceSession.create(oneNodeModel(node, inputs));
    const feeds = Object.fromEntries(
      inputs.map(({ dtype, values, shape }, i) => [`x${i}`, new ort.Tensor(dtype, values, shape)]),
    );
    owned.push({ dispose: () => session.release() });
    return { run: () => session.run(feeds), read: ({ y }) => y.data, free: ({ y }) => y.dispose() };
  },

  // The op writes into its last argument.
  async 'OpenCV.js'({ opencv }, op, inputs, owned) {
    const cv = await opencv();
    const matrices = inputs.map(({ values, shape, dtype }) => {
      const isBytes = dtype === 'uint8';
      const matrix = new cv.Mat(shape[0], values.length / shape[0], isBytes ? cv.CV_8U : cv.CV_32F);
      matrix[isBytes ? 'data' : 'data32F'].set(values);
      owned.push({ dispose: () => matrix.delete() });
      return matrix;
    });
    const run = () => {
      const result = new cv.Mat();
      op(cv, ...matrices, result);
      return result;
    };
    return { run, read: (result) => result.data32F, free: (result) => result.delete() };
  },

  async 'plain loop'(_, op, inputs) {
    const arrays = inputs.map(({ values }) => values);
    return { run: () => op(...arrays) };
  },
};

/**
 * A workload in which each library in `ops` does the same op. The right answer is that of `reference`, or else of
 * the plain loop.
 */
export function race({ name, required, inputs: makeInputs, reference, tolerance, ops }) {
  async function prepare(peers) {
    const inputs = makeInputs();
    const owned = [];
    const contenders = {};
    for (const [library, op] of Object.entries(ops)) {
      if (op) contenders[library] = await libraries[library](peers, op, inputs, owned);
    }
    const expected = (reference ?? ops['plain loop'])(...inputs.map(({ values }) => values));
    return { expected, tolerance, contenders, cleanUp: () => Promise.all(owned.map(dispose)) };
  }
  return { name, required, prepare };
}
