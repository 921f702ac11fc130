// Users keep the result of toMessage() in IndexedDB, so what a release wrote must open for good. The record was
// written by commit 4ccae66, with buffers in hexadecimal. `values` are those that the tensor was made from.
const { fromMessage } = require('tensorlane');
const stored = require('./released/messages-1.json');
const { declarations } = require('./released/declarations.json');

function revive(_, value) {
  const [type] = Object.keys(Object(value));
  if (!type?.includes('Array')) return value;
  const { buffer } = Uint8Array.from(Buffer.from(value[type], 'hex'));
  return type === 'ArrayBuffer' ? buffer : new globalThis[type](buffer);
}

test('the record has every dtype of the release', () => {
  const released = Array.from(declarations.dtypes[0].matchAll(/ name: "(\w+)"/g), ([, name]) => name);
  expect(new Set(stored.map(({ message }) => message.dtype))).toEqual(new Set(released));
});

test.each(stored)('$name opens whole', ({ message: written, values }) => {
  const message = JSON.parse(JSON.stringify(written), revive);
  const t = fromMessage(message);
  expect({ dtype: t.dtype, shape: t.shape, quantization: t.quantization }).toEqual({
    dtype: message.dtype,
    shape: message.shape,
    quantization: message.quantization,
  });
  const elements = [(t.quantization ? t.dequantize() : t).toArray()].flat(Infinity);
  expect(elements.map(String)).toEqual(values);
});
