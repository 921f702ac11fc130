// Exchanges with the real runtimes. The functions that take `tl` refer to nothing else, so a page can run them too.
const { BinaryWriter, WireType } = require('@bufbuild/protobuf/wire');

/** For each dtype, its number in onnx.proto and six values that show a wrong sign, width or order. */
const ONNX_DTYPES = {
  float32: [1, [-1.5, 2 ** -149, 2 ** 127, 0.25, -Infinity, 7]],
  uint8: [2, [0, 1, 127, 128, 254, 255]],
  int8: [3, [-128, -1, 0, 1, 2, 127]],
  uint16: [4, [0, 1, 256, 32768, 65534, 65535]],
  int16: [5, [-32768, -1, 0, 1, 256, 32767]],
  int32: [6, [-(2 ** 31), -1, 0, 1, 65536, 2 ** 31 - 1]],
  int64: [7, [-(2n ** 63n), -1n, 0n, 1n, 2n ** 53n + 1n, 2n ** 63n - 1n]],
  string: [8, ['cat', '', 'naïve', '猫', '🐈', 'two words']],
  bool: [9, [true, false, false, true, true, false]],
  float16: [10, [1, -2, 65504, 2 ** -24, Infinity, 0.5]],
  float64: [11, [0.1, -1e300, 5e-324, 1, 2, 3]],
  uint32: [12, [0, 1, 65536, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1]],
  uint64: [13, [0n, 1n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 63n, 2n ** 64n - 1n]],
  uint4: [21, [0, 1, 7, 8, 14, 15]],
  int4: [22, [-8, -1, 0, 1, 2, 7]],
};

/** A protobuf message from [field number, value] pairs. A value is an integer, a string or another message. */
function message(...fields) {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.tag(number, WireType.Varint).int32(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(Buffer.from(value));
  }
  return writer.finish();
}

const modelOf = (graph) => message([1, 10], [7, message([2, 'graph'], ...graph)], [8, message([2, 21])]);

/**
 * An ONNX model with an input named after each dtype. The output `<dtype>.wide` holds its values in a plain wide
 * type, which shows how the runtime read them, and `<dtype>.back` holds those in the first dtype again.
 * The runtime takes 4-bit tensors, but cannot return them.
 */
function castingModel() {
  const port = (field, name, type) => [field, message([1, name], [2, message([1, message([1, type])])])];
  const cast = (from, to, type) => [
    1,
    message([1, from], [2, to], [4, 'Cast'], [5, message([1, 'to'], [3, type], [20, 2])]),
  ];
  const graph = Object.entries(ONNX_DTYPES).flatMap(([dtype, [type]]) => {
    const wide = { string: 8, int64: 7, uint64: 13 }[dtype] ?? 11;
    return [
      port(11, dtype, type),
      cast(dtype, `${dtype}.wide`, wide),
      cast(`${dtype}.wide`, `${dtype}.back`, type),
      port(12, `${dtype}.wide`, wide),
      ...(dtype.endsWith('int4') ? [] : [port(12, `${dtype}.back`, type)]),
    ];
  });
  return modelOf(graph);
}

/** A model that passes on a float32 input for each shape. An extent is a number, a name or null; a shape may be absent. */
function passingModel(shapes) {
  const extent = (value) => [
    1,
    value === null ? message() : message([typeof value === 'string' ? 2 : 1, value]),
  ];
  const port = (field, name, shape) => [
    field,
    message(
      [1, name],
      [2, message([1, message([1, 1], ...(shape ? [[2, message(...shape.map(extent))]] : []))])],
    ),
  ];
  const graph = shapes.flatMap((shape, i) => [
    port(11, `x${i}`, shape),
    [1, message([1, `x${i}`], [2, `y${i}`], [4, 'Identity'])],
    port(12, `y${i}`, shape),
  ]);
  return modelOf(graph);
}

/** Runs castingModel() on each dtype's values as [2, 3]. Gives what the runtime saw, and what came back. */
async function throughOnnx(tl, ort, model, cases) {
  const session = await ort.InferenceSession.create(Uint8Array.from(model), {
    graphOptimizationLevel: 'disabled',
  });
  const feed = (dtype) =>
    tl.scope(() => tl.toOnnx(tl.tensor(cases[dtype][1], { dtype, shape: [2, 3] }), ort));
  const outputs = await session.run(
    Object.fromEntries(Object.keys(cases).map((dtype) => [dtype, feed(dtype)])),
  );
  await session.release();
  return Object.keys(cases).map((name) => {
    const back = tl.fromOnnx(name.endsWith('int4') ? feed(name) : outputs[`${name}.back`]);
    const seen = Array.from(outputs[`${name}.wide`].data);
    return { seen, dtype: back.dtype, shape: [...back.shape], values: back.toArray().flat() };
  });
}

const THROUGH_ONNX = Object.entries(ONNX_DTYPES).map(([dtype, [, values]]) => ({
  seen: dtype === 'bool' ? values.map(Number) : values,
  dtype,
  shape: [2, 3],
  values,
}));

/** Each of our dtypes that TensorFlow.js can hold, and the dtype that it has there. */
const TFJS_DTYPES = {
  bool: 'bool',
  int8: 'int32',
  int16: 'int32',
  int32: 'int32',
  uint8: 'int32',
  uint16: 'int32',
  float16: 'float32',
  float32: 'float32',
  string: 'string',
};
const TFJS_CASES = Object.keys(TFJS_DTYPES).map((dtype) => [dtype, ONNX_DTYPES[dtype][1]]);

/** Sends a transposed view of each case, which TensorFlow.js transposes back. */
function throughTfjs(tl, tf, cases) {
  return cases.map(([dtype, values]) =>
    tf.tidy(() => {
      const theirs = tl.toTfjs(tl.tensor(values, { dtype, shape: [2, 3] }).T, tf);
      const result = dtype === 'string' ? tf.stack(tf.unstack(theirs, 1)) : tf.transpose(theirs);
      const back = tl.fromTfjs(result);
      return { dtypes: [theirs.dtype, back.dtype], shape: [...back.shape], values: back.toArray().flat() };
    }),
  );
}

const THROUGH_TFJS = TFJS_CASES.map(([dtype, values]) => ({
  dtypes: [TFJS_DTYPES[dtype], TFJS_DTYPES[dtype]],
  shape: [2, 3],
  values,
}));

module.exports = {
  castingModel,
  message,
  ONNX_DTYPES,
  passingModel,
  TFJS_CASES,
  THROUGH_ONNX,
  THROUGH_TFJS,
  throughOnnx,
  throughTfjs,
};
