const tf = require('@tensorflow/tfjs-core');
require('@tensorflow/tfjs-backend-cpu');
const ort = require('onnxruntime-web');
const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');
const cases = require('./runtime-cases.js');

const { fromOnnx, fromTfjs, tensor, toOnnx, toTfjs, zeros } = tl;
const oneToSix = () => tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
const quantized = () => tensor([1, -2], { dtype: 'int8', quantization: { scale: 0.5 } });

function disposed(value) {
  value.dispose();
  return value;
}

describe('ONNX Runtime', () => {
  test('reads every shared dtype as we do, and gives it back', async () => {
    ort.env.wasm.numThreads = 1;
    const results = await cases.throughOnnx(tl, ort, cases.castingModel(), cases.ONNX_DTYPES);
    expect(results).toEqual(cases.THROUGH_ONNX);
  });

  test("a real session's ports take what the session takes", async () => {
    const shapes = [['batch', 3], [null, 3], [2, 3], undefined];
    const session = await ort.InferenceSession.create(cases.passingModel(shapes));
    const feeds = (t) => Object.fromEntries(session.inputNames.map((name) => [name, toOnnx(t, ort)]));
    const outputs = await session.run(feeds(oneToSix()));
    for (const ports of [session.inputMetadata, session.outputMetadata]) {
      const infos = ports.map((port) => tl.TensorInfo.fromOnnx(port));
      expect(infos.map(({ shape }) => shape)).toEqual([[null, 3], [null, 3], [2, 3], []]);
      for (const [i, info] of infos.entries()) {
        info.check(fromOnnx(outputs[`y${i}`]));
        expectRefusal(() => info.check(oneToSix().astype('int32')), 'dtype', 'int32');
        if (shapes[i]) expectRefusal(() => info.check(oneToSix().T), 'shape', '[3, 2]');
        else for (const t of [oneToSix().T, tensor(1)]) info.check(t);
      }
    }
    await expect(session.run(feeds(oneToSix().T))).rejects.toThrow(/invalid dimensions/);
    await session.release();
  });

  test('gets a view in row-major order', () => {
    const { data, dims } = toOnnx(oneToSix().T.flip(0), ort);
    expect([dims, [...data]]).toEqual([
      [3, 2],
      [3, 6, 2, 5, 1, 4],
    ]);
    const words = tensor(['a', 'b', 'c', 'd'], { shape: [2, 2] });
    expect(toOnnx(words.T, ort).data).toEqual(['a', 'c', 'b', 'd']);
  });

  test.each([[[]], [[0]], [[2, 0, 3]], [[3]]])('exchanges shape %j', (shape) => {
    for (const dtype of ['float32', 'int64', 'string', 'int4']) {
      const original = zeros(shape, { dtype });
      const back = fromOnnx(toOnnx(original, ort));
      expect([back.dtype, back.shape, back.toArray()]).toEqual([dtype, shape, original.toArray()]);
    }
  });

  test('may transfer its input away, as its proxy mode does', () => {
    const t = oneToSix();
    const { buffer } = toOnnx(t, ort).data;
    expect(structuredClone(buffer, { transfer: [buffer] }).byteLength).toBe(24);
    expect(buffer.byteLength).toBe(0);
    expect([...t.toTypedArray()]).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('shares no memory with what fromOnnx gives, and may hold part of a buffer', () => {
    const values = Float32Array.from({ length: 40 }, (_, i) => i);
    const t = fromOnnx(new ort.Tensor('float32', values.subarray(3, 35), [32]));
    values.fill(0);
    expect([t.get(0), t.get(-1)]).toEqual([3, 34]);
  });

  test('gets the stored integers of a quantized tensor', () => {
    expect(toOnnx(quantized(), ort).data).toEqual(Int8Array.of(1, -2));
  });

  test('bad input is refused with its cause', () => {
    const theirs = () => new ort.Tensor('float32', [1, 2], [2]);
    expectRefusal(() => toOnnx(oneToSix()), 'invalid-argument', 'toOnnx(t, ort)');
    expectRefusal(() => toOnnx(theirs(), ort), 'invalid-argument', 'toOnnx: expected a tensorlane tensor');
    expectRefusal(() => toOnnx(disposed(oneToSix()), ort), 'disposed', 'toOnnx');
    expectRefusal(() => toOnnx(zeros([1], { dtype: 'bfloat16' }), ort), 'dtype', /no bfloat16.*astype/);
    expectRefusal(() => fromOnnx(undefined), 'invalid-argument', 'outputNames');
    expectRefusal(() => fromOnnx({ logits: theirs() }), 'invalid-argument', 'one entry of');
    expectRefusal(() => fromOnnx(disposed(theirs())), 'disposed', 'fromOnnx');
    expectRefusal(() => fromOnnx({ ...theirs(), data: new Float32Array(3) }), 'shape', /^fromOnnx/);
    const onGpu = ort.Tensor.fromGpuBuffer({}, { dataType: 'float32', dims: [2] });
    expectRefusal(() => fromOnnx(onGpu), 'unsupported', 'getData()');
  });

  test('an input that the runtime has transferred away is refused', () => {
    const theirs = toOnnx(oneToSix(), ort);
    structuredClone(theirs.data.buffer, { transfer: [theirs.data.buffer] });
    expectRefusal(() => fromOnnx(theirs), 'invalid-argument', /^fromOnnx.*transferred away/);
  });
});

describe('TensorFlow.js', () => {
  beforeAll(() => tf.env().set('PROD', true));

  test('computes on every dtype that it can hold', () => {
    expect(cases.throughTfjs(tl, tf, cases.TFJS_CASES)).toEqual(cases.THROUGH_TFJS);
    expect(toTfjs(tensor([1.5, -256], { dtype: 'bfloat16' }), tf).arraySync()).toEqual([1.5, -256]);
  });

  test.each([[[]], [[0]], [[2, 0, 3]], [[1]]])('exchanges shape %j', (shape) => {
    for (const dtype of ['float32', 'bool', 'string']) {
      const original = zeros(shape, { dtype });
      const back = fromTfjs(toTfjs(original, tf));
      expect([back.dtype, back.shape, back.toArray()]).toEqual([dtype, shape, original.toArray()]);
    }
  });

  test('is read by value, whichever array holds it', () => {
    const t = fromTfjs(tf.tensor(Uint8Array.of(1, 200), [2], 'int32'));
    expect(t.toTypedArray()).toEqual(Int32Array.of(1, 200));
    expect(fromTfjs(tf.greater(tf.tensor([1, 3]), 2)).toArray()).toEqual([false, true]);
  });

  test('a bool that arithmetic has made 2 is true', () => {
    const mask = tf.tensor([true, false]);
    const sum = tf.add(mask, mask);
    expect([[...sum.dataSync()], fromTfjs(sum).toArray()]).toEqual([
      [2, 0],
      [true, false],
    ]);
  });

  test('strings keep a byte order mark, and bytes that are not text', () => {
    expect(fromTfjs(tf.tensor(['\uFEFFa', 'b'])).toArray()).toEqual(['\uFEFFa', 'b']);
    const bytes = [Uint8Array.of(0xff, 0, 0xfe)];
    expect(fromTfjs(tf.tensor(bytes, [1], 'string')).toByteArrays()).toEqual(bytes);
  });

  test('keeps its values when ours change, and gains only the one tensor', () => {
    const before = tf.memory().numTensors;
    const t = oneToSix();
    const theirs = toTfjs(t, tf);
    t.assign(0);
    expect(fromTfjs(theirs).get([1, 2])).toBe(6);
    expect(tf.memory().numTensors).toBe(before + 1);
  });

  test('bad input is refused with its cause', () => {
    for (const dtype of ['int64', 'uint32', 'uint64', 'float64']) {
      expectRefusal(() => toTfjs(zeros([1], { dtype }), tf), 'dtype', `no ${dtype}; convert it with astype`);
    }
    expectRefusal(() => toTfjs(quantized(), tf), 'dtype', /^toTfjs.*dequantize/);
    expectRefusal(() => toTfjs(oneToSix()), 'invalid-argument', 'toTfjs(t, tf)');
    expectRefusal(() => toTfjs([1, 2], tf), 'invalid-argument', 'got Array');
    expectRefusal(() => fromTfjs([tf.scalar(1)]), 'invalid-argument', 'one TensorFlow.js tensor');
    expectRefusal(() => fromTfjs(disposed(tf.scalar(1))), 'disposed', 'fromTfjs');
    expectRefusal(() => fromTfjs(tf.complex([1], [2])), 'dtype', 'complex64');
  });
});

test('no exchange leaves anything on the heap', () => {
  const before = tl.memory().usedBytes;
  for (const dtype of ['float32', 'string']) {
    const t = zeros([100, 3], { dtype });
    const view = t.T;
    const copies = [
      fromOnnx(toOnnx(view, ort)),
      fromTfjs(toTfjs(view, tf)),
      tl.fromMessage(view.toMessage().message),
    ];
    for (const each of [t, view, ...copies]) each.dispose();
  }
  expect(tl.memory().usedBytes).toBe(before);
});
