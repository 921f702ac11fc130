// The short ways across the boundary must give what the general way gives.
const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');

const random = new Random('shortcuts');
const OPS = [
  ['sqrt'],
  ['neg'],
  ['pow', 2],
  ['isNaN'],
  ['sub', 0.1],
  ['div', 'tensor'],
  ['maximum', 'tensor'],
  ['lt', 'tensor'],
];
const describeResult = (t) => [t.dtype, t.shape, t.strides, t.toArray().join()];

describe.each(['float32', 'float64', 'float16', 'int32'])('on %s', (dtype) => {
  test.each([1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 4096, 4097])(
    'an op on %i elements is the same with options',
    (size) => {
      const fresh = (length = size) => tl.tensor(random.floats(length, 1, 99)).astype(dtype);
      const pinned = (t) => t.data && t;
      const kinds = [fresh, () => pinned(fresh()), () => fresh(size + 40).slice(0, size)];
      tl.scope(() => {
        for (const [name, other] of OPS) {
          for (const [left, right] of kinds.flatMap((a) => kinds.map((b) => [a(), b()]))) {
            const operands =
              other === undefined ? [] : [other === 'tensor' ? right : dtype === 'int32' ? 3 : other];
            expect(describeResult(left[name](...operands))).toEqual(
              describeResult(left[name](...operands, {})),
            );
          }
        }
      });
      expect(tl.memory().usedBytes).toBe(0);
    },
  );
});

test.each(['float32', 'float64'])('every op treats the edges of %s the same with options', (dtype) => {
  const edges = [0, -0, 1, -1, 0.1, 0.5, -2.5, 3, 1e-40, 5e-324, 3.5e38, -1e300, Infinity, -Infinity, NaN];
  const unary = `neg abs sign square relu floor ceil round trunc isNaN isFinite not
    sqrt rsqrt exp expm1 log log1p log2 log10 sin cos tanh erf sigmoid gelu`.split(/\s+/);
  const binary = 'add sub mul div floorDiv mod pow minimum maximum eq lt and shiftLeft'.split(' ');
  const outcome = (t, name, operands) => {
    try {
      const result = t[name](...operands);
      return [name, result.dtype, result.toArray()];
    } catch (error) {
      return error.message;
    }
  };
  tl.scope(() => {
    for (const values of [edges.slice(0, 8), edges.slice(8), [...edges, ...edges]]) {
      const [t, other] = [values, values.toReversed()].map((list) => tl.tensor(list, { dtype }));
      const uses = [
        ...unary.map((name) => [name]),
        ...binary.flatMap((name) => [...edges, other, t].map((operand) => [name, operand])),
      ];
      for (const [name, ...operands] of uses)
        expect(outcome(t, name, operands)).toEqual(outcome(t, name, [...operands, {}]));
    }
  });
});

test.each([
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
])('get reads each element of a view of a %p, tiny or not', (Type) => {
  for (const columns of [3, 51]) {
    const values = new Type(random.bytes(2 * columns * Type.BYTES_PER_ELEMENT).buffer);
    const view = tl.tensor(values, { shape: [2, columns] }).flip(1).T;
    values.forEach((value, i) => {
      expect(view.get([columns - 1 - (i % columns), Math.floor(i / columns)])).toBe(value);
    });
    for (const index of [[columns, 0], [0, 2], [0.5, 0], [0], 0, ['0', 0], [2 ** 32, 0]]) {
      expect(() => view.get(index)).toThrow(tl.TensorError);
    }
  }
});
