// What JavaScript does with a tensor by itself, and other slips that must not pass in silence.
const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const grid = () => tl.arange(6).reshape([2, 3]);

describe('a tensor as a number', () => {
  test('one element stands for its value', () => {
    const t = tl.tensor([0.25, 0.75]);
    expect([t.max() > 0.5, t.min() > 0.5, t.max() * 2, -t.min(), Math.sqrt(t.min())]).toEqual([
      true,
      false,
      1.5,
      -0.25,
      0.5,
    ]);
    expect([t.max() > t.min(), t.gt(0.5).sum() / t.size, Number(t.gt(0).all()), +tl.tensor([[7]])]).toEqual([
      true,
      0.5,
      1,
      7,
    ]);
  });

  test('an integer past 2^53 keeps its digits', () => {
    expect(BigInt(tl.tensor(2n ** 60n + 1n))).toBe(2n ** 60n + 1n);
    expect(tl.tensor(2n ** 60n + 1n) > 2 ** 60).toBe(true);
  });

  test('any other is an error', () => {
    expectRefusal(() => grid() > 0.5, 'shape', /^Number: .*int32 \[2, 3\].*item\(\)/);
    expectRefusal(() => tl.zeros([0]) * 2, 'shape', '[0]');
    expectRefusal(() => tl.tensor('12') * 2, 'dtype', 'string');
    expectRefusal(() => tl.tensor(1).quantize({ dtype: 'int8', scale: 0.5 }) * 2, 'dtype', 'dequantize()');
    const gone = tl.tensor(1);
    gone.dispose();
    expectRefusal(() => gone * 2, 'disposed', 'Number: ');
  });

  test.each([[grid()], [tl.tensor(3)]])('text stays text', (t) => {
    expect([`${t}`, 'is ' + t, String(t), [t].join()]).toEqual(
      ['', 'is ', '', ''].map((start) => start + t.toString()),
    );
  });
});

describe('iteration', () => {
  test('gives views along axis 0', () => {
    const t = grid();
    expect(Array.from(t, (row) => row.toArray())).toEqual([
      [0, 1, 2],
      [3, 4, 5],
    ]);
    const [, second] = t.T;
    second.assign(9);
    expect(t.toArray()).toEqual([
      [0, 9, 2],
      [3, 9, 5],
    ]);
    expect([...tl.tensor(['a', 'b'])].map((each) => each.item())).toEqual(['a', 'b']);
    expect([...tl.zeros([0, 3])]).toEqual([]);
  });

  const gone = grid();
  gone.dispose();
  const withoutRows = [tl.tensor(3), tl.zeros([2], { dtype: 'uint4' }), gone].map((t) => [t]);

  test.each(withoutRows)('needs rows: case %#', (t) => {
    expect(() => [...t]).toThrow(/not iterable|not a function/);
  });

  test.each([[grid()], ...withoutRows])(
    "leaves Jest's matchers working on what holds a tensor: case %#",
    (t) => {
      const listener = jest.fn();
      listener({ t });
      expect(listener).toHaveBeenCalledWith({ t });
    },
  );

  test('does not make a tensor a list of records', () => {
    expectRefusal(() => tl.writeTFRecords(grid()), 'invalid-argument', 'records must be');
  });
});

describe('JSON', () => {
  const written = (t) => JSON.parse(JSON.stringify({ t })).t;

  test('has the dtype, the shape and the values, from which tensor() makes it again', () => {
    expect(written(grid().T)).toEqual({
      dtype: 'int32',
      shape: [3, 2],
      values: [
        [0, 3],
        [1, 4],
        [2, 5],
      ],
    });
    const quantized = tl.tensor([1, 2]).quantize({ dtype: 'int8', scale: 0.5 });
    for (const t of [grid().astype('int64'), grid().gt(2), tl.tensor('a'), tl.zeros([0, 2]), quantized]) {
      const { values, ...options } = written(t);
      expect(tl.tensor(values, options).toMessage().message).toEqual(t.toMessage().message);
    }
  });

  test('has the text of a tensor whose values it cannot have', () => {
    const [gone, binary] = [grid(), tl.tensor([Uint8Array.of(255)], { dtype: 'string' })];
    gone.dispose();
    expect([written(gone), written(binary)]).toEqual(['Tensor(disposed)', String(binary)]);
    expect(written(tl.zeros([1]).broadcastTo([2 ** 26]))).toMatch(/^Tensor/);
  });

  test('writes as a string what it cannot hold', () => {
    expect(written(tl.tensor([NaN, -Infinity, 1])).values).toEqual(['NaN', '-Infinity', 1]);
    expect(written(tl.tensor([2n ** 53n, 5n])).values).toEqual(['9007199254740992', 5]);
  });
});

test('toArray checks a rank', () => {
  expect([grid().toArray(2), tl.tensor(4).toArray(0)]).toEqual([
    [
      [0, 1, 2],
      [3, 4, 5],
    ],
    4,
  ]);
  expectRefusal(() => grid().toArray(1), 'shape', 'toArray: the rank of shape [2, 3] is 2, not 1');
});

describe('an argument too many', () => {
  const image = { data: new Uint8Array(4), width: 1, height: 1 };
  const transform = () => tl.preprocess(image, { width: 2, height: 2 }).transform;

  test.each([
    ['take', '{ mode }', () => grid().take([0], 0, { mode: 'clip' })],
    ['stack', '{ dtype }', () => tl.stack([grid()], 0, { dtype: 'int8' })],
    ['fromPixels', '{ channels }', () => tl.fromPixels(image, { channels: 4 })],
    ['toSource', '{ clip }', () => transform().toSource([0, 0], { clip: true })],
    ['toTarget', '{ clip }', () => transform().toTarget([0, 0], { clip: true })],
    [
      'streams.resample',
      '{ last }',
      () => tl.streams.resample({ from: 2, to: 1 }).push(tl.ones([4]), { last: true }),
    ],
    ['eigh', 'U', () => tl.eigh(tl.eye(2), 'U')],
    ['cumsum', 'float64', () => grid().cumsum(0, 'float64')],
    ['softmax', 'true', () => grid().softmax(0, true)],
    ['with', '{ dtype }', () => grid().info.with({}, { dtype: 'int8' })],
  ])('is refused by %s if it is %s', (op, given, action) => {
    expectRefusal(action, 'invalid-argument', `${op}: there are no options in this place, got ${given}`);
  });

  test("is refused by an archive's info", async () => {
    const archive = await tl.openSafetensors(tl.writeSafetensors({ a: grid() }));
    expectRefusal(() => archive.info('a', { rows: 1 }), 'invalid-argument', "unknown key 'rows'");
    expect(archive.names.map(archive.info)[0].shape).toEqual([2, 3]);
  });

  test('is harmless if it comes from map and its like, or says nothing', () => {
    const output = { type: 'float32', dims: [1], data: Float32Array.of(3) };
    const imported = [
      [output].map(tl.fromOnnx),
      Array.from([output], tl.fromOnnx),
      [tl.fromOnnx(output, {})],
    ];
    expect(imported.map(([t]) => t.item())).toEqual([3, 3, 3]);
    expect(tl.fromOnnx(output, 'logits', { logits: output }).item()).toBe(3); // As lodash's mapValues calls it.
    new Map([[{ id: 1 }, tl.allocate('float32', 3)]]).forEach(tl.release);
    const t = tl.tensor([5, 6]);
    expect([1, 0].map(t.get, t)).toEqual([6, 5]);
    expect([tl.fromOnnx.length, t.take.length]).toEqual([1, 2]);
  });
});

test.each([
  ['fromOnnx', { dims: [1], type: 'float32' }],
  ['fromTfjs', { shape: [1], dataSync() {} }],
])("another library's tensor is sent to %s", (importer, fields) => {
  const foreign = Object.defineProperty({ ...fields }, 'texture', {
    enumerable: true,
    get() {
      throw new Error('The data is not stored as a WebGL texture.');
    },
  });
  expectRefusal(
    () => tl.tensor(foreign),
    'invalid-argument',
    `tensor: this is another library's tensor; use ${importer}()`,
  );
});

test("ONNX Runtime's own tensor is sent to fromOnnx", () => {
  const { Tensor } = require('onnxruntime-web');
  const foreign = new Tensor('float32', [1], [1]);
  for (const action of [tl.tensor, (x) => grid().add(x), (x) => tl.stack([x]), tl.svd])
    expectRefusal(() => action(foreign), 'invalid-argument', 'fromOnnx()');
});

test("PyTorch's transpose is sent to swapAxes", () => {
  for (const t of [grid(), grid().expandDims(0)])
    expectRefusal(() => t.transpose(-1, -2), 'invalid-argument', 'swapAxes()');
  expectRefusal(() => grid().expandDims(0).transpose([-1, -2]), 'invalid-argument', 'swapAxes()');
});

test('one extent of a new tensor may be -1', () => {
  const values = Float32Array.of(1, 2, 3, 4, 5, 6);
  expect(tl.tensor(values, { shape: [-1, 2] }).shape).toEqual([3, 2]);
  expect(tl.fromBytes(values, { dtype: 'int16', shape: [2, -1] }).shape).toEqual([2, 6]);
  expectRefusal(() => tl.tensor(values, { shape: [-1, 4] }), 'shape', '[-1, 4]');
  expectRefusal(
    () => tl.fromBytes(new Uint8Array(9), { dtype: 'int16', shape: [-1, 2] }),
    'shape',
    'fromBytes: ',
  );
});

describe('a plain array as an operand', () => {
  const described = (t) => [t.dtype, t.toArray()];

  test('takes the dtype of the tensor, as a number does', () => {
    expect(described(grid().add([[10], [20]]))).toEqual([
      'int32',
      [
        [10, 11, 12],
        [23, 24, 25],
      ],
    ]);
    expect(described(tl.tensor([1n]).mul([2n ** 60n + 1n]))).toEqual(['int64', [2n ** 60n + 1n]]);
    expect(described(tl.tensor([1], { dtype: 'float64' }).mul([0.1]))).toEqual(['float64', [0.1]]);
    expect(described(tl.tensor([0.1, 0.2]).eq([0.1, 0.3]))).toEqual(['bool', [true, false]]);
    expect(described(grid().index(1).clip([0, 5, 0], [1, 9, 9]))).toEqual(['int32', [1, 5, 5]]);
    expect(described(tl.where(tl.tensor([true, false]), [1, 2], tl.arange(2)))).toEqual(['int32', [1, 1]]);
    expect(described(tl.where([true, false], 1n, 2n))).toEqual(['int64', [1n, 2n]]);
    expect(described(grid().matmul([1, 10, 100]))).toEqual(['int32', [210, 543]]);
    expect(described(grid().assign([[7], [8]]))).toEqual([
      'int32',
      [
        [7, 7, 7],
        [8, 8, 8],
      ],
    ]);
    expect(described(tl.arange(3).put([2, 0], [7, 8]))).toEqual(['int32', [8, 1, 7]]);
    expect([grid().index(0).equals([0, 1, 2]), grid().allClose([0, 1, 2])]).toEqual([true, false]);
  });

  test('has fractions only where a number may', () => {
    expectRefusal(() => grid().mul([0.5, 1, 1]), 'dtype', "astype('float32')");
    expect(described(grid().index(0).div([0.5, 0.5, 4]))).toEqual(['float32', [0, 2, 0.5]]);
    expect(grid().index(0).lt([0.5, 0.5, 300]).toArray()).toEqual([true, false, true]);
  });

  test('is compared exactly with integers past 2^53', () => {
    const t = tl.tensor([2n ** 53n + 1n, -(2n ** 60n)]);
    expect([t.eq([2 ** 53, -(2 ** 60)]).toArray(), t.gt([2 ** 53, 0]).toArray()]).toEqual([
      [false, true],
      [true, false],
    ]);
  });

  test('beside bool has its own dtype', () => {
    const mask = tl.tensor([true, true]);
    expect([mask.and([true, false]), mask.mul([2, 0.5])].map(described)).toEqual([
      ['bool', [true, false]],
      ['float32', [2, 0.5]],
    ]);
  });
});

test('tensors serve as mean, std and scale', () => {
  const t = tl.tensor([
    [1, 10],
    [3, 30],
  ]);
  expect(t.normalize({ mean: t.mean(0), std: t.std(0, { keepDims: true }) }).toArray()).toEqual([
    [-1, -1],
    [1, 1],
  ]);
  expect(t.normalize({ mean: t.min(), std: 1 }).toArray()).toEqual([
    [0, 9],
    [2, 29],
  ]);
  expect(t.quantize({ dtype: 'int8', scale: t.min(0), axis: 1 }).toArray()).toEqual([
    [1, 1],
    [3, 3],
  ]);
  expect(t.quantize({ dtype: 'int8', scale: t.min().div(2) }).quantization).toEqual({
    scale: 0.5,
    zeroPoint: 0,
  });
  const image = { data: Uint8Array.of(10, 20, 30, 255), width: 1, height: 1 };
  const options = {
    width: 1,
    height: 1,
    scale: tl.tensor(2),
    mean: tl.tensor([0, 10, 20]),
    std: tl.tensor([10]),
  };
  expect(tl.preprocess(image, options).tensor.flatten().toArray()).toEqual([2, 3, 4]);
  expectRefusal(() => t.normalize({ mean: t, std: 1 }), 'invalid-argument', 'one row');
});
