// A one-node ONNX model. The field numbers are those of onnx.proto.

import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

export const ONNX_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7, float16: 10 };

/** Fields are [number, value]: an integer, a string, or an array of further fields. */
function encode(fields) {
  const writer = new BinaryWriter();
  for (const [field, value] of fields) {
    if (typeof value === 'number') writer.tag(field, WireType.Varint).int64(value);
    else if (typeof value === 'string') writer.tag(field, WireType.LengthDelimited).string(value);
    else writer.tag(field, WireType.LengthDelimited).bytes(encode(value));
  }
  return writer.finish();
}

const numbered = (...values) => values.map((value, i) => [i + 1, value]);

function port(name, type, shape) {
  const dimensions = shape ? [shape.map((extent) => [1, numbered(extent)])] : [];
  return numbered(name, numbered(numbered(ONNX_TYPES[type], ...dimensions)));
}

function attribute([name, value]) {
  const [INT, INTS] = [2, 7];
  const values = Array.isArray(value) ? value.map((entry) => [8, entry]) : [[3, value]];
  return [[1, name], ...values, [20, Array.isArray(value) ? INTS : INT]];
}

/** The inputs are x0, x1, ... and the output is y. */
export function oneNodeModel({ op, attributes = {}, output = 'float32', opset = 11 }, inputs) {
  const node = [
    ...inputs.map((_, i) => [1, `x${i}`]),
    [2, 'y'],
    [4, op],
    ...Object.entries(attributes).map((entry) => [5, attribute(entry)]),
  ];
  const graph = [
    ...numbered(node, op),
    ...inputs.map(({ dtype, shape }, i) => [11, port(`x${i}`, dtype, shape)]),
    [12, port('y', output)],
  ];
  return encode([
    [1, 8],
    [7, graph],
    [8, numbered('', opset)],
  ]);
}
