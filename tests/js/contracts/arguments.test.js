// How arguments are read, whichever op they go to.
const { runInNewContext } = require('node:vm');
const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const transfer = (buffer) => structuredClone(buffer, { transfer: [buffer] });

describe('options', () => {
  class Settings {
    #dtype = 'uint8';
    get dtype() {
      return this.#dtype;
    }
    describe() {}
  }

  test.each([
    ["a class's getters", new Settings()],
    ['a prototype', Object.create({ dtype: 'uint8' })],
    ['over a prototype', Object.assign(Object.create({ dtype: 'int8' }), { dtype: 'uint8' })],
    ['another realm', runInNewContext("({ dtype: 'uint8' })")],
    ['a proxy', new Proxy({ dtype: 'uint8' }, {})],
  ])('are read from %s', (_, options) => {
    expect(tl.zeros([1], options).dtype).toBe('uint8');
    expect(tl.preprocess({ data: new Uint8Array(4), width: 1, height: 1 }, options).tensor.dtype).toBe(
      'uint8',
    );
  });

  test('may call the library from a getter', () => {
    const t = tl.arange(100);
    const options = {
      get out() {
        return t.mul(0).add(t.sum().astype('int32'));
      },
    };
    expect(t.add(1, options).get(99)).toBe(100);
  });
});

describe('bytes that were transferred away', () => {
  test('are refused, and not taken for empty', () => {
    const values = new Float32Array(4);
    transfer(values.buffer);
    expectRefusal(() => tl.tensor(values), 'invalid-argument', /^tensor: .*transferred away/);
    expectRefusal(() => tl.ones([4]).load(values), 'invalid-argument', /^load: .*transferred away/);
    const options = { dtype: 'uint8', shape: [0] };
    expectRefusal(() => tl.fromBytes(values.buffer, options), 'invalid-argument', 'transferred away');
    expect(tl.fromBytes(new ArrayBuffer(0), options).shape).toEqual([0]);
  });

  test.each(['openNpy', 'openNpz', 'openSafetensors', 'openWav'])('are no file to %s', async (name) => {
    const view = new DataView(new ArrayBuffer(8));
    transfer(view.buffer);
    await expect(tl[name](view)).rejects.toThrow(tl.TensorError);
  });

  test('by a getter of the same call are missed', () => {
    const values = new Float32Array(4);
    const options = {
      get shape() {
        transfer(values.buffer);
        return [4];
      },
    };
    expectRefusal(() => tl.tensor(values, options), 'shape', 'tensor: ');
  });
});

test.each([
  ['a sparse shape', () => tl.zeros(new Array(2 ** 30))],
  ['shared lists', () => tl.ones([1]).pad(Array(2 ** 13).fill(Array(2 ** 13).fill(1)))],
  ['sparse values', () => tl.tensor(new Array(2 ** 27))],
  ['shared rows', () => tl.tensor(Array(2 ** 14).fill(Array(2 ** 14).fill([1])))],
  ['shared bigints', () => tl.tensor(Array(2 ** 14).fill(Array(2 ** 14).fill(1n)))],
  ['toArray of empty rows', () => tl.zeros([2 ** 31, 0]).toArray()],
  [
    'toArray of a broadcast',
    () =>
      tl
        .tensor(1)
        .broadcastTo([2 ** 28])
        .toArray(),
  ],
  [
    'toByteArrays of a broadcast',
    () =>
      tl
        .tensor('')
        .broadcastTo([2 ** 28])
        .toByteArrays(),
  ],
])('more entries than an engine survives are refused: %s', (_, action) => {
  expectRefusal(action, 'limit', 'the limit of 33554432 entries');
});

test('a value that has no text is named by its class', async () => {
  const bare = Object.create(null);
  expectRefusal(() => tl.configure({ cacheBytes: bare }), 'invalid-argument', 'an object of class Object');
  const port = { type: 'int8', shape: [bare] };
  expectRefusal(() => tl.TensorInfo.fromOnnx(port), 'invalid-argument', 'an object');
  await expect(tl.setThreads('2')).rejects.toThrow("got '2'");
});

// The texts are those of Python's '%.15g', or '%.0f' for a whole number.
test.each([
  [0.1 + 0.2, '0.3'],
  [-1.5e-7, '-1.5e-07'],
  [0.000123, '0.000123'],
  [5e-324, '4.94065645841247e-324'],
  [1234567.891, '1234567.891'],
  [2 ** 64, '18446744073709551616'],
  [-1e300, '-1e+300'],
])('a message prints %s as %s', (value, text) => {
  expect(() => tl.zeros([1], { dtype: value })).toThrow(new RegExp(`got ${text.replace('+', '\\+')}$`));
});
