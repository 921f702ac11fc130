/** @jest-environment jsdom */
// jsdom has no TextEncoder or TextDecoder, and its typed arrays are of another realm.

const { allocate, configure, fromBytes, full, memory, scope, tensor, wrap, zeros } = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const bytesOf = (t) => t.toByteArrays().map((bytes) => [...bytes]);

test.each(
  [
    '',
    'a',
    'é猫😀',
    '\ufeff',
    '\ufeffa text of more than sixteen bytes',
    'a\0b\0',
    '%41 100%',
    '😀'.repeat(50000),
  ].map((text) => [JSON.stringify(text.slice(0, 20)), text]),
)('%s is stored as UTF-8 and reads back the same', (_, text) => {
  const t = tensor([text, 'next']);
  expect([t.dtype, t.toArray(), t.get(0), t.getFlat(0), tensor(text).item()]).toEqual([
    'string',
    [text, 'next'],
    text,
    text,
    text,
  ]);
  expect(Buffer.from(t.toByteArrays()[0]).equals(Buffer.from(text))).toBe(true);
});

test('a lone surrogate becomes U+FFFD, and its neighbours stay', () => {
  expect(tensor(['a\ud83db', '\ude00']).toArray()).toEqual(['a\ufffdb', '\ufffd']);
  expect(full([1], '\ud83dx').item()).toBe('\ufffdx');
});

test('raw bytes are kept, and are not passed off as text', () => {
  const every = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const t = tensor(
    [
      [every, 'ok'],
      [new Uint8Array(0), Buffer.from([0xed, 0xa0, 0x80])],
    ],
    { dtype: 'string' },
  );
  expect(bytesOf(t.T)).toEqual([[...every], [], [111, 107], [0xed, 0xa0, 0x80]]);
  expect(t.get([0, 1])).toBe('ok');
  expectRefusal(() => t.toArray(), 'format', /^toArray: .* not UTF-8.*toByteArrays/);
  expectRefusal(() => t.get([1, 1]), 'format', /%ED%A0%80/);
  expect(tensor(every, { dtype: 'string' }).shape).toEqual([]);
  expect(String(t.index(0))).toBe('Tensor([2], dtype=string) [<bytes>, "ok"]');
});

test('each byte array has a buffer of its own', () => {
  expect(
    tensor(['ab', 'c'])
      .toByteArrays()
      .map((bytes) => bytes.buffer.byteLength),
  ).toEqual([2, 1]);
});

test('creation', () => {
  expect(zeros([2], { dtype: 'string' }).toArray()).toEqual(['', '']);
  expect(full([2], 'ab').toArray()).toEqual(['ab', 'ab']);
  expect(tensor([], { dtype: 'string' }).toArray()).toEqual([]);
  expect(tensor(['a', 'b'], { shape: [2, 1], padding: 'auto' }).toArray()).toEqual([['a'], ['b']]);
  const last = tensor(['a', 'b', 'c', 'd'], { shape: [1, 2, 1, 2] }).contiguous('channelsLast');
  expect(last.transpose([0, 2, 3, 1]).flatten().toArray()).toEqual(['a', 'c', 'b', 'd']);
});

test('views share writes, also after the text has outgrown its storage', () => {
  const t = tensor([
    ['a', 'b'],
    ['c', 'd'],
  ]);
  const [column, copy] = [t.index(':', 1), t.clone()];
  const long = 'x'.repeat(1000);
  t.set([0, 1], long);
  column.set(-1, Uint8Array.of(65));
  t.index(':', 0).assign('left');
  expect(column.toArray()).toEqual([long, 'A']);
  expect(t.toArray()).toEqual([
    ['left', long],
    ['left', 'A'],
  ]);
  expect(copy.toArray().flat()).toEqual(['a', 'b', 'c', 'd']);
  expect(t.equals(t.clone())).toBe(true);
  expect(t.equals(copy)).toBe(false);
});

test('copyTo overlaps and load resizes', () => {
  const t = tensor(['a', 'b', 'c'], { resizable: true });
  t.slice(0, 2).copyTo(t.slice(1));
  expect(t.toArray()).toEqual(['a', 'a', 'b']);
  const older = t.slice();
  expect(
    t
      .load([
        ['one', 'two'],
        ['three', 'four'],
      ])
      .toArray(),
  ).toEqual([
    ['one', 'two'],
    ['three', 'four'],
  ]);
  expect(older.toArray()).toEqual(['a', 'a', 'b']);
  expect(t.load(['x'.repeat(500)], [1]).toArray()).toEqual(['x'.repeat(500)]);
});

test('overwritten text is reclaimed, and all is freed in the end', () => {
  const before = memory().usedBytes;
  scope(() => {
    const t = zeros([4], { dtype: 'string' });
    for (let i = 0; i < 2000; i++) t.set(i % 4, `${i}`.repeat(100));
    expect(memory().usedBytes - before).toBeLessThan(10000);
  });
  expect(memory().usedBytes).toBe(before);
});

test('what has no meaning for strings is refused', () => {
  const t = tensor(['a', 'b']);
  for (const op of [
    () => t.data,
    () => t.rawData,
    () => t.toTypedArray(),
    () => t.bitcast('uint64'),
    () => zeros([1], { dtype: 'uint64' }).bitcast('string'),
    () => t.astype('float32'),
    () => zeros([1]).astype('string'),
    () => zeros([2]).load(t),
    () => t.add(t),
    () => allocate('string', 1),
    () => wrap(allocate('uint8', 8), { dtype: 'string', shape: [1] }),
    () => fromBytes(new Uint8Array(8), { dtype: 'string', shape: [1] }),
    () => zeros([1]).toByteArrays(),
  ]) {
    expectRefusal(op, 'dtype', /string/);
  }
  expectRefusal(() => tensor(['a', 1]), 'invalid-argument', /a string or a Uint8Array, got 1/);
  expectRefusal(() => tensor([1, 'a']), 'invalid-argument', /a number.*got 'a'/);
  expectRefusal(() => t.set(0, 1), 'invalid-argument', /^set: .*a string/);
  expectRefusal(() => t.set(2, 'c'), 'index', /out of range/);
  expectRefusal(() => t.broadcastTo([2, 2]).set([0, 0], 'c'), 'read-only', /read-only/);
  expect(t.toArray()).toEqual(['a', 'b']);
});

test('random writes match a plain array, while every call spills', () => {
  configure({ cacheBytes: 0 });
  const random = new Random('strings');
  const model = new Array(12).fill('');
  const t = zeros([12], { dtype: 'string' });
  const reversed = t.flip();
  for (let step = 0; step < 300; step++) {
    const at = random.int(0, 11);
    model[at] = random.pick(['a', '猫', '\0']).repeat(random.int(0, 40));
    if (random.chance()) t.set(at, model[at]);
    else reversed.index(11 - at).assign(tensor(model[at]));
    expect(reversed.flip().toArray()).toEqual(model);
  }
});
