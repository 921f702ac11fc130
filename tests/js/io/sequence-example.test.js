const tl = require('tensorlane');
const { entry, field, hex, refusal, toHex } = require('./helpers.js');

const ints = (values) => field(3, field(1, toHex(values)));
const steps = (...features) => features.map((feature) => field(1, feature)).join('');
const CONTEXT = field(1, entry('id', ints([7])));
const LISTS = field(2, entry('frames', steps(ints([1, 2]), ints([3, 4]))));

function valuesOf({ context, lists }) {
  const mapped = (record, change) =>
    Object.fromEntries(Object.entries(record).map(([name, v]) => [name, change(v)]));
  return {
    context: mapped(context, (t) => t.toArray()),
    lists: mapped(lists, (list) => list.map((t) => t.toArray())),
  };
}
const FRAMES = {
  frames: [
    [1n, 2n],
    [3n, 4n],
  ],
};

test.each([
  ['a context and lists', CONTEXT + LISTS, { context: { id: [7n] }, lists: FRAMES }],
  ['no context', LISTS, { context: {}, lists: FRAMES }],
  ['no lists', CONTEXT, { context: { id: [7n] }, lists: {} }],
  ['a list of no steps', field(2, entry('x', '')), { context: {}, lists: { x: [] } }],
  [
    'an empty step',
    field(2, entry('x', steps(field(3), ints([1])))),
    { context: {}, lists: { x: [[], [1n]] } },
  ],
  ['nothing', '', { context: {}, lists: {} }],
])('%s goes both ways', (_, bytes, values) => {
  const example = tl.decodeSequenceExample(hex(bytes));
  expect(valuesOf(example)).toEqual(values);
  expect([toHex(tl.encodeSequenceExample(example)), toHex(tl.encodeSequenceExample(values))]).toEqual([
    bytes,
    bytes,
  ]);
});

test('a tensor is a list with a step in each row, and a spec types numbers', () => {
  const rows = tl.tensor(
    [
      [1, 3],
      [2, 4],
    ],
    { dtype: 'uint8' },
  ).T;
  expect(toHex(tl.encodeSequenceExample({ lists: new Map([['frames', rows]]) }))).toBe(LISTS);
  const spec = {
    context: { id: { dtype: 'int32', shape: [] } },
    lists: { frames: { dtype: 'uint8', shape: [2, 1] } },
  };
  const bytes = tl.encodeSequenceExample({ context: { id: 7 }, lists: { frames: rows.toArray() } }, spec);
  expect(toHex(bytes)).toBe(CONTEXT + LISTS);
  const example = tl.decodeSequenceExample(bytes, spec);
  expect(valuesOf(example)).toEqual({
    context: { id: 7 },
    lists: {
      frames: [
        [[1], [2]],
        [[3], [4]],
      ],
    },
  });
  expect(example.lists.frames[0].dtype).toBe('uint8');
  expect(tl.decodeSequenceExample(bytes, { lists: spec.lists }).context).toEqual({});
});

test('steps may be ragged, come in parts, or have no kind of their own', () => {
  const parts = field(1, field(1, '78'), field(2, steps('', ints([1]))), field(2, steps(ints([2, 3]))));
  const { x } = tl.decodeSequenceExample(hex(field(2, parts))).lists;
  expect(x.map((t) => [t.dtype, t.toArray()])).toEqual([
    ['int64', []],
    ['int64', [1n]],
    ['int64', [2n, 3n]],
  ]);
});

test('disposing it frees every step', () => {
  const bytes = tl.scope(() =>
    tl.encodeSequenceExample({
      context: { dispose: tl.ones([99]) },
      lists: { ['__proto__']: tl.ones([5, 99]) },
    }),
  );
  const before = tl.memory().usedBytes;
  const example = tl.decodeSequenceExample(bytes);
  expect([Object.keys(example.lists), tl.memory().usedBytes > before]).toEqual([['__proto__'], true]);
  example.dispose();
  expect(tl.memory().usedBytes).toBe(before);
});

test.each([
  [
    { lists: { x: [[1n], ['a']] } },
    undefined,
    'dtype',
    /list 'x': step 1: it is string, but step 0 is int64/,
  ],
  [{ lists: { x: [[1]] } }, undefined, 'dtype', /list 'x': step 0: a bare number/],
  [
    { lists: { x: [[1], [1, 2]] } },
    { lists: { x: { dtype: 'int8', shape: [1] } } },
    'shape',
    /list 'x': step 1: it has 2 values/,
  ],
  [{ lists: { x: 'abc' } }, undefined, 'invalid-argument', /an array of steps/],
  [{ featureLists: {} }, undefined, 'invalid-argument', /'context' or 'lists', got 'featureLists'/],
  [{}, { frames: { dtype: 'int8' } }, 'invalid-argument', /each key of spec/],
  [{}, { lists: { x: { dtype: 'int8' } } }, 'invalid-argument', /list 'x': it is in the spec/],
  [undefined, undefined, 'invalid-argument', /the example must be/],
])('refuses to encode case %#', (example, spec, code, message) => {
  expect(() => tl.encodeSequenceExample(example, spec)).toThrow(refusal(code, message));
});

test.each([
  [{ x: { dtype: 'int64' } }, 'format', /list 'x': it is missing/],
  [{ frames: { dtype: 'float32' } }, 'dtype', /list 'frames': step 0: it is an int64 list/],
  [{ frames: { dtype: 'int64', shape: [3] } }, 'shape', /step 0: it has 2 values/],
])('names the list that does not fit %j', (lists, code, message) => {
  expect(() => tl.decodeSequenceExample(hex(LISTS), { lists })).toThrow(refusal(code, message));
});

test('a million steps are the limit', () => {
  const sized = (tag, content) => {
    const length = [0, 7, 14].map((shift) => ((content.length >> shift) & 0x7f) | (shift < 14 ? 0x80 : 0));
    return Buffer.concat([Buffer.of(tag, ...length), content]);
  };
  const list = sized(0x12, Buffer.alloc(2_000_002, '0a00', 'hex'));
  const bytes = sized(0x12, sized(0x0a, Buffer.concat([hex('0a0178'), list])));
  expect(() => tl.decodeSequenceExample(bytes)).toThrow(refusal('limit', /1000000 steps/));
});

test('decodeExample gives its context, and without one names the call to use', () => {
  expect(Object.keys(tl.decodeExample(hex(CONTEXT + LISTS)))).toEqual(['id']);
  expect(() => tl.decodeExample(hex(LISTS))).toThrow(refusal('format', /use decodeSequenceExample/));
});

const example = (...names) => field(1, ...names.map((name) => entry(name, ints([1]))));
test.each([
  ['a list of Examples', field(1, example('a')) + field(1, example('b', 'c')) + field(2, example('q'))],
  ['a list of one Example', field(1, example('a'))],
  ['a list of no Examples, with a context', field(2, example('q'))],
  ['a name and a number', field(1, toHex(Buffer.from('hello world'))) + '1007'],
  ['nested numbers', field(1, '0801 1002')],
  ['a map of numbers', field(1, field(1, field(1, '61'), '1007'))],
  ['a map of records', field(1, entry('a', '0801 2002'))],
  ['a map of records of records', field(1, entry('a', field(2, '1001')))],
])('%s is refused as another message, and not as damaged', (_, bytes) => {
  for (const decode of [tl.decodeExample, tl.decodeSequenceExample]) {
    expect(() => decode(hex(bytes))).toThrow(refusal('format', /some other message/));
    expect(() => decode(hex(bytes))).not.toThrow(/damaged/);
  }
});

test('an entry without a value is an empty feature beside whole ones', () => {
  const bytes = hex(field(1, field(1, field(1, '61')), entry('b', ints([1]))));
  expect(Object.values(tl.decodeExample(bytes)).map((t) => t.size)).toEqual([0, 1]);
});
