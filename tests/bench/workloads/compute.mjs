// Ops against every peer that has them. Each is a function of its size, so that it runs off the round numbers too.

import { race, randomInput } from '../contenders.mjs';
import { ONNX_TYPES } from '../onnx-model.mjs';
import * as plain from './plain-loops.mjs';

const inputsOf =
  (...shapes) =>
  () =>
    shapes.map((shape, i) => randomInput(shape, { seed: i + 1 }));

const libraryAdds = {
  tensorlane: (a, b) => a.add(b),
  'numpy-ts': (np, a, b) => np.add(a, b),
  tfjs: (tf, a, b) => tf.add(a, b),
  'jax-js': (_, a, b) => a.add(b),
  onnxruntime: { op: 'Add' },
};

const addWithOpenCv = (cv, a, b, out) => cv.add(a, b, out);

const add = (n) =>
  race({
    name: `add, ${n}²`,
    required: 1,
    inputs: inputsOf([n, n], [n, n]),
    ops: { ...libraryAdds, 'OpenCV.js': addWithOpenCv, 'plain loop': plain.add },
  });

const addRow = (n) =>
  race({
    name: `add a row, ${n}² + ${n}`,
    required: 1,
    inputs: inputsOf([n, n], [n]),
    ops: { ...libraryAdds, 'plain loop': plain.add },
  });

const addFew = (n) =>
  race({
    name: `add, ${n} elements (libraries only)`,
    required: 3,
    inputs: inputsOf([n], [n]),
    reference: plain.add,
    ops: { ...libraryAdds, 'OpenCV.js': addWithOpenCv },
  });

const exp = (n) =>
  race({
    name: `exp, ${n}²`,
    required: 1.5,
    inputs: inputsOf([n, n]),
    ops: {
      tensorlane: (a) => a.exp(),
      'numpy-ts': (np, a) => np.exp(a),
      tfjs: (tf, a) => tf.exp(a),
      'jax-js': (jax, a) => jax.numpy.exp(a),
      onnxruntime: { op: 'Exp' },
      'OpenCV.js': (cv, a, out) => cv.exp(a, out),
      'plain loop': plain.exp,
    },
  });

const softmax = (n) =>
  race({
    name: `softmax, ${n}², last axis`,
    required: 1,
    inputs: inputsOf([n, n]),
    tolerance: 1e-7,
    ops: {
      tensorlane: (a) => a.softmax(),
      tfjs: (tf, a) => tf.softmax(a),
      'jax-js': (jax, a) => jax.nn.softmax(a),
      onnxruntime: { op: 'Softmax', opset: 13 },
      'plain loop': (a) => plain.softmax(a, n),
    },
  });

const sum = (n, axis) =>
  race({
    name: `sum, ${n}², axis ${axis}`,
    required: [2, 1.3][axis],
    inputs: inputsOf([n, n]),
    tolerance: 1e-3,
    ops: {
      tensorlane: (a) => a.sum(axis),
      'numpy-ts': (np, a) => np.sum(a, axis),
      tfjs: (tf, a) => tf.sum(a, axis),
      'jax-js': (_, a) => a.sum(axis),
      onnxruntime: { op: 'ReduceSum', attributes: { axes: [axis] } },
      'OpenCV.js': (cv, a, out) => cv.reduce(a, out, axis, cv.REDUCE_SUM ?? 0, cv.CV_32F),
      'plain loop': (a) => [plain.sumColumns, plain.sumRows][axis](a, n),
    },
  });

const argmax = (...shape) =>
  race({
    name: `argmax, ${shape.join('×')}, axis 0`,
    required: 8,
    inputs: inputsOf(shape),
    ops: {
      tensorlane: (a) => a.argmax(0),
      'numpy-ts': (np, a) => np.argmax(a, 0),
      tfjs: (tf, a) => tf.argMax(a, 0),
      'jax-js': (jax, a) => jax.numpy.argmax(a, 0),
      onnxruntime: { op: 'ArgMax', attributes: { axis: 0 }, output: 'int64' },
      'plain loop': (a) => plain.argmaxPlanes(a, shape[0]),
    },
  });

const transpose = (n, required) =>
  race({
    name: `transpose and copy, ${n}²`,
    required,
    inputs: inputsOf([n, n]),
    ops: {
      tensorlane: (a) => {
        const view = a.T;
        const copy = view.contiguous();
        view.dispose();
        return copy;
      },
      'numpy-ts': (np, a) => np.ascontiguousarray(np.transpose(a)),
      tfjs: (tf, a) => tf.transpose(a),
      'jax-js': (_, a) => a.transpose().add(0),
      onnxruntime: { op: 'Transpose' },
      'OpenCV.js': (cv, a, out) => cv.transpose(a, out),
      'plain loop': (a) => plain.transpose(a, n, n),
    },
  });

const bytesToFloats = (height, width) =>
  race({
    name: `uint8 to float32, ${height}×${width}×4`,
    inputs: () => [randomInput([height, width, 4], { dtype: 'uint8' })],
    ops: {
      tensorlane: (a) => a.astype('float32'),
      'numpy-ts': (_, a) => a.astype('float32'),
      tfjs: (tf, a) => tf.cast(a, 'float32'),
      onnxruntime: { op: 'Cast', attributes: { to: ONNX_TYPES.float32 } },
      'OpenCV.js': (cv, a, out) => a.convertTo(out, cv.CV_32F),
      'plain loop': (a) => new Float32Array(a),
    },
  });

const floatsToHalves = (n) =>
  race({
    name: `float32 to float16, ${n}²`,
    required: 3,
    inputs: inputsOf([n, n]),
    reference: (a) => a,
    tolerance: 2 ** -12,
    ops: {
      tensorlane: (a) => a.astype('float16'),
      'numpy-ts': (_, a) => a.astype('float16'),
      'jax-js': (jax, a) => a.astype(jax.numpy.float16),
      onnxruntime: { op: 'Cast', attributes: { to: ONNX_TYPES.float16 }, output: 'float16' },
      'plain loop': (a) => new globalThis.Float16Array(a),
    },
  });

const libraryProducts = {
  tensorlane: (a, b) => a.matmul(b),
  'numpy-ts': (np, a, b) => np.matmul(a, b),
  tfjs: (tf, a, b) => (b.rank === 1 ? tf.tidy(() => tf.dot(a, b)) : tf.matMul(a, b)),
  'jax-js': (jax, a, b) => jax.numpy.matmul(a, b),
  onnxruntime: { op: 'MatMul' },
  'OpenCV.js': (cv, a, b, out) => cv.gemm(a, b, 1, a, 0, out, 0),
};

const matmul = (n) =>
  race({
    name: `matmul, ${n}²`,
    required: 1.4,
    inputs: inputsOf([n, n], [n, n]),
    tolerance: 1e-3,
    ops: { ...libraryProducts, 'plain loop': (a, b) => plain.matmul(a, b, n) },
  });

const matrixTimesVector = (rows, depth) =>
  race({
    name: `matrix times vector, ${rows}×${depth}`,
    required: 1,
    inputs: inputsOf([rows, depth], [depth]),
    tolerance: 1e-3,
    ops: { ...libraryProducts, 'plain loop': plain.matrixTimesVector },
  });

const sort = (n) =>
  race({
    name: `sort, ${n} values`,
    required: 8,
    inputs: inputsOf([n]),
    tolerance: 0,
    ops: {
      tensorlane: (a) => a.sort(),
      'numpy-ts': (np, a) => np.sort(a),
      'jax-js': (jax, a) => jax.numpy.sort(a),
      'plain loop': (a) => a.toSorted(),
    },
  });

/** The same ops at a side near 1024, and the other sizes moved by `off`. */
const atSizes = (side, off) => [
  add(side),
  addRow(side),
  exp(side),
  softmax(side),
  sum(side, 0),
  sum(side, 1),
  argmax(21, 512 + off, 512 + off),
  transpose(side, off === 0 ? 2 : 1.2),
  bytesToFloats(1080 + off, 1920 + off),
  floatsToHalves(side),
  matmul(64 + off),
  matmul(side),
  matrixTimesVector(50_000 + off, 384 + off),
  sort(2 ** 20 + off),
  addFew(16 + off),
];

export const roundSizes = atSizes(1024, 0);
export const oddSizes = [...atSizes(1023, -1), argmax(19, 509, 521)];
