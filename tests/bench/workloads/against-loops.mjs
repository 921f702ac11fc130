// Calls that a few lines of JavaScript could replace. Tensors start on the heap, and plain arrays are passed as they are.
// A loop is bound, not wrapped: inlined into a wrapper that is not yet fully optimised, it would run far below its best.

import { floats, versus, wholes } from './versus.mjs';

const PIXELS = 1279 * 719;
const ROWS = 100_003;

const lookUpBytes = versus('take from a table of 256 bytes, by 1279×719 uint8', 1, (tl, hold) => {
  const [table, image] = [wholes(Uint8Array, 256, 256, 1), wholes(Uint8Array, PIXELS, 256, 2)];
  const [ours, indices] = [hold(tl.tensor(table)), hold(tl.tensor(image, { shape: [719, -1] }))];
  function loop() {
    const out = new Uint8Array(image.length);
    for (let i = 0; i < image.length; i++) out[i] = table[image[i]];
    return out;
  }
  return [() => ours.take(indices), loop];
});

const lookUpFloats = versus('take from a table of 256 floats, by 1279×719 uint8', 1, (tl, hold) => {
  const [table, image] = [floats(256), wholes(Uint8Array, PIXELS, 256, 2)];
  const [ours, indices] = [hold(tl.tensor(table)), hold(tl.tensor(image, { shape: [719, -1] }))];
  function loop() {
    const out = new Float32Array(image.length);
    for (let i = 0; i < image.length; i++) out[i] = table[image[i]];
    return out;
  }
  return [() => ours.take(indices), loop];
});

function paintRgb(palette, labels) {
  const out = new Uint8Array(3 * labels.length);
  for (let i = 0, at = 0; i < labels.length; i++, at += 3) {
    const color = 3 * labels[i];
    out[at] = palette[color];
    out[at + 1] = palette[color + 1];
    out[at + 2] = palette[color + 2];
  }
  return out;
}

/** A pixel at a time, as one word. */
function paintRgba(palette, labels) {
  const [colors, out] = [new Uint32Array(palette.buffer), new Uint32Array(labels.length)];
  for (let i = 0; i < labels.length; i++) out[i] = colors[labels[i]];
  return new Uint8Array(out.buffer);
}

const paint = (channels, loop) =>
  versus(`take from a palette of 21×${channels} bytes, by 1279×719 uint8`, 1, (tl, hold) => {
    const [palette, labels] = [wholes(Uint8Array, 21 * channels, 256, 1), wholes(Uint8Array, PIXELS, 21, 2)];
    const ours = hold(tl.tensor(palette, { shape: [21, channels] }));
    const indices = hold(tl.tensor(labels, { shape: [719, -1] }));
    return [() => ours.take(indices, 0), loop.bind(null, palette, labels)];
  });

const orderLoops = {
  'argsort of 1': (a) => new Int32Array(a.length),
  'topk 1 of 1': (a) => ({ values: a.slice(), indices: new Int32Array(a.length) }),
  'argsort of 2'(a) {
    const out = new Int32Array(a.length);
    for (let i = 0; i < a.length; i += 2) {
      const swaps = +(a[i + 1] < a[i]);
      out[i] = swaps;
      out[i + 1] = 1 - swaps;
    }
    return out;
  },
  'topk 1 of 2'(a) {
    const [values, indices] = [new Float32Array(a.length / 2), new Int32Array(a.length / 2)];
    for (let i = 0; i < indices.length; i++) {
      const best = +(a[2 * i + 1] > a[2 * i]);
      indices[i] = best;
      values[i] = a[2 * i + best];
    }
    return { values, indices };
  },
};

const orders = Object.entries(orderLoops).map(([name, loop]) =>
  versus(`${name}, ${ROWS} rows`, 1, (tl, hold) => {
    const values = floats(ROWS * Number(name.at(-1)));
    const t = hold(tl.tensor(values, { shape: [ROWS, -1] }));
    return [name.startsWith('topk') ? () => t.topk(1) : () => t.argsort(), loop.bind(null, values)];
  }),
);

const fromBigints = versus(`tensor of ${ROWS} bigints`, 0.5, (tl) => {
  const ids = wholes(Array, ROWS, 50_000).map(BigInt);
  function loop() {
    const out = new BigInt64Array(ids.length);
    for (let i = 0; i < ids.length; i++) out[i] = ids[i];
    return out;
  }
  return [() => tl.tensor(ids), loop];
});

const shortRows = () => Array.from({ length: 10_000 }, (_, i) => floats(4, i + 1));

function joinRows(rows) {
  const { length } = rows[0];
  const out = new Float32Array(rows.length * length);
  for (let i = 0, at = 0; i < rows.length; i++) {
    const row = rows[i];
    for (let k = 0; k < length; k++) out[at++] = row[k];
  }
  return out;
}

const fromShortRows = versus('tensor of 10000 typed arrays of 4', 0.5, (tl) => {
  const rows = shortRows();
  return [() => tl.tensor(rows), joinRows.bind(null, rows)];
});

const joins = ['stack', 'concat'].map((op) =>
  versus(`${op} of 10000 tensors of 4`, 0.2, (tl, hold) => {
    const rows = shortRows();
    const tensors = rows.map((row) => hold(tl.tensor(row)));
    return [() => tl[op](tensors), joinRows.bind(null, rows)];
  }),
);

const takeByList = versus(`take by a plain array of ${ROWS}`, 0.5, (tl, hold) => {
  const [values, indices] = [floats(ROWS), wholes(Array, ROWS, ROWS, 2)];
  const t = hold(tl.tensor(values));
  function loop() {
    const out = new Float32Array(indices.length);
    for (let i = 0; i < indices.length; i++) out[i] = values[indices[i]];
    return out;
  }
  return [() => t.take(indices), loop];
});

const nestingLoops = {
  [`${ROWS} float32`](values) {
    const list = new Array(values.length);
    for (let i = 0; i < values.length; i++) list[i] = values[i];
    return list;
  },
  '25000×4 float32'(values) {
    const list = new Array(values.length / 4);
    for (let i = 0, at = 0; i < list.length; i++, at += 4)
      list[i] = [values[at], values[at + 1], values[at + 2], values[at + 3]];
    return list;
  },
  [`${ROWS} int32`](values) {
    const list = new Array(values.length);
    for (let i = 0; i < values.length; i++) list[i] = values[i];
    return list;
  },
  [`${ROWS} bool`](values) {
    const list = new Array(values.length);
    for (let i = 0; i < values.length; i++) list[i] = values[i] !== 0;
    return list;
  },
};

const toArrays = Object.entries(nestingLoops).map(([name, loop]) =>
  versus(`toArray, ${name}`, 0.5, (tl, hold) => {
    const [extents, dtype] = name.split(' ');
    const shape = extents.split('×').map(Number);
    const size = shape.reduce((a, b) => a * b);
    const values =
      dtype === 'float32' ? floats(size) : wholes(dtype === 'bool' ? Uint8Array : Int32Array, size, 2);
    const t = hold(tl.tensor(values, { shape, dtype }));
    return [() => t.toArray(), loop.bind(null, values)];
  }),
);

/** The same call on an awkward tensor, and on a dense one of the same values. */
const likeDense = (name, make, call) =>
  versus(name, 0.5, (tl, hold) => make(tl, hold).map((t) => () => call(t)), { rival: 'dense' });

function transposed(tl, hold) {
  const view = hold(hold(tl.tensor(floats(1001 * 999), { shape: [1001, 999] })).T);
  return [view, hold(view.contiguous())];
}

function quantizedByRows(tl, hold) {
  const [shape, dtype] = [[30_001, 64], 'int8'];
  const values = wholes(Int8Array, 30_001 * 64, 128);
  const scale = Array.from(floats(30_001), (value) => value + 2);
  return [
    hold(tl.tensor(values, { shape, dtype, quantization: { scale, axis: 0 } })),
    hold(tl.tensor(values, { shape, dtype })),
  ];
}

/** A quantized tensor has no float64 form but its real values, so the stored ones are compared. */
function stored(row) {
  const values = row.toTypedArray();
  row.dispose();
  return values;
}

const awkward = [
  likeDense('take 3 elements of a transposed 999×1001', transposed, (t) => t.take([5, 70_001, 900_000])),
  likeDense('take 3 columns of a transposed 999×1001', transposed, (t) => t.take([5, 70, 900], 1)),
  likeDense('index one row of 30001×64, quantized by rows', quantizedByRows, (t) => stored(t.index(777))),
  likeDense('take one row of 30001×64, quantized by rows', quantizedByRows, (t) => stored(t.take([777], 0))),
];

/** A call that stops early takes about as long on a tensor a hundred times the size. */
const stopsEarly = (op, make) =>
  versus(
    `${op} of 4000000, decided by the first`,
    0.5,
    (tl, hold) => [4_000_000, 40_000].map((size) => make(tl, hold, size)),
    { rival: 'of 40000' },
  );

const earlyStops = [
  stopsEarly('any', (tl, hold, size) => {
    const t = hold(tl.zeros([size], { dtype: 'bool' }));
    t.set(0, true);
    return () => t.any();
  }),
  stopsEarly('all', (tl, hold, size) => {
    const t = hold(tl.ones([size]));
    t.set(0, 0);
    return () => t.all();
  }),
  stopsEarly('equals', (tl, hold, size) => {
    const [a, b] = [hold(tl.ones([size])), hold(tl.ones([size]))];
    b.set(0, 2);
    return () => a.equals(b);
  }),
];

export const againstLoops = [
  lookUpBytes,
  lookUpFloats,
  paint(3, paintRgb),
  paint(4, paintRgba),
  ...orders,
  fromBigints,
  fromShortRows,
  takeByList,
  ...toArrays,
  ...joins,
  ...awkward,
  ...earlyStops,
];
