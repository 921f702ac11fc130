const tl = require('tensorlane');

const counting = (length) => Float32Array.from({ length }, (_, i) => i);

test.each([0, 3, 1000, 70_001])(
  '%d elements go to any place in a buffer, and nothing else changes',
  (length) => {
    const source = tl.tensor(counting(length + 1)).slice(1);
    for (const Buffer of [ArrayBuffer, SharedArrayBuffer]) {
      for (const start of [1, 2]) {
        const whole = new Float32Array(new Buffer(4 * (length + 4))).fill(-1);
        source.copyTo(whole.subarray(start, start + length));
        const expected = whole.map((_, i) => (i >= start && i < start + length ? i - start + 1 : -1));
        expect(whole.findIndex((value, i) => value !== expected[i])).toBe(-1);
      }
    }
  },
);

test('a view is copied row by row', () => {
  const array = new Float32Array(6);
  tl.tensor(counting(6), { shape: [2, 3] }).T.copyTo(array);
  expect([...array]).toEqual([0, 3, 1, 4, 2, 5]);
});

test.each([
  ['uint8', new Uint8ClampedArray(2), [1, 3]],
  ['uint8', Buffer.alloc(2), [1, 3]],
  ['bool', new Uint8Array(2), [1, 1]],
  ['int64', new BigInt64Array(2), [1n, 3n]],
  ['float16', new Uint16Array(2), [0x3c00, 0x4200]],
  ['uint4', new Uint8Array(1), [0x31]],
])('%s fills the array that toTypedArray() would give', (dtype, array, expected) => {
  tl.tensor([1, 3]).astype(dtype).copyTo(array);
  expect([...array]).toEqual(expected);
});

test('an array on the heap may overlap the source, and is refused once it is freed', () => {
  const t = tl.tensor(counting(100_001));
  const { data } = t;
  t.slice(0, -1).copyTo(data.subarray(1));
  expect([data[1], data[70_000], data[100_000]]).toEqual([0, 69_999, 99_999]);
  const freed = tl.allocate('float32', 100);
  tl.release(freed);
  expect(() => tl.zeros([100]).copyTo(freed)).toThrow(/^copyTo: the array's memory was released/);
});

test('another dtype or length is refused, and the array is left as it was', () => {
  const t = tl.ones([2, 2]);
  const [integers, short, gone] = [new Int32Array(4), new Float32Array(3), new Float32Array(4)];
  structuredClone(gone.buffer, { transfer: [gone.buffer] });
  expect(() => t.copyTo(integers)).toThrow(/^copyTo: the source is float32, .*Int32Array.*astype\('int32'\)/);
  expect(() => t.copyTo(short)).toThrow(/^copyTo: .*\[2, 2\] needs an array of length 4, got 3$/);
  expect(() => t.copyTo(gone)).toThrow(/transferred/);
  expect(() => tl.tensor(['a']).copyTo(new Uint8Array(1))).toThrow(/^copyTo: the source is string/);
  expect(() => t.copyTo(new Float32Array(0))).toThrow(/got 0$/);
  const levels = t.quantize({ dtype: 'int8', scale: 0.5 });
  expect(() => levels.copyTo(new Float32Array(4))).toThrow(/convert it with dequantize\(\)$/);
  for (const other of [[0, 0, 0, 0], integers.buffer, new DataView(integers.buffer), undefined])
    expect(() => t.copyTo(other)).toThrow(/^copyTo: the destination must be a tensor, or a typed array/);
  expect([...integers, ...short]).not.toContain(1);
});

test('a camera loop takes no new memory', () => {
  const [frame, input] = [
    { data: new Uint8Array(4 * 320 * 240), width: 320, height: 240 },
    new Float32Array(3 * 640 * 640),
  ];
  const turn = () => tl.scope(() => tl.preprocess(frame, tl.presets.yolo).tensor.copyTo(input));
  turn();
  const before = tl.memory();
  const slice = jest.spyOn(Object.getPrototypeOf(Float32Array.prototype), 'slice');
  for (let i = 0; i < 20; i++) turn();
  const copies = slice.mock.results.filter(({ value }) => value.byteLength > 1000);
  slice.mockRestore();
  expect([copies, tl.memory()]).toEqual([[], before]);
  expect(input[0]).toBeCloseTo(114 / 255, 6);
});
