// Each op of the sweep: our call, and the plain loop that does the same. sweep.mjs loads this file anew for every row, so
// that the engine compiles each loop for one class of array and one shape, as it would in an application.
//
// An entry gets the row's operands and returns the two functions. `t` and `u` are tensors, and `a` and `b` their values.
// The axis of the op has `length` elements, with `outer` positions before it and `inner` after. `Same` is the class of
// `a`, and `Real` that of a result with fractions.

const folding =
  (op, start, step, finish = (total) => total, Class = undefined) =>
  ({ t, a, axis, outer, length, inner, Real }) => {
    const Out = Class ?? Real;
    function alongRows() {
      const out = new Out(outer);
      for (let row = 0, at = 0; row < outer; row++) {
        let total = start;
        for (let k = 0; k < length; k++) total = step(total, a[at++]);
        out[row] = finish(total, length);
      }
      return out;
    }
    function acrossRows() {
      const [out, totals] = [new Out(outer * inner), new Float64Array(inner)];
      for (let row = 0, at = 0; row < outer; row++) {
        for (let i = 0; i < inner; i++) totals[i] = start;
        for (let k = 0; k < length; k++) for (let i = 0; i < inner; i++) totals[i] = step(totals[i], a[at++]);
        for (let i = 0; i < inner; i++) out[row * inner + i] = finish(totals[i], length);
      }
      return out;
    }
    return [() => t[op](axis), inner === 1 ? alongRows : acrossRows];
  };

/** `line(out, from, to)` works on the line that starts at `from`, and gives `width` results that start at `to`. */
const eachLine =
  ({ outer, length, inner }, Class, width, line) =>
  () => {
    const out = new Class(outer * width * inner);
    for (let row = 0; row < outer; row++)
      for (let i = 0; i < inner; i++) line(out, row * length * inner + i, row * width * inner + i);
    return out;
  };

const finding = (op, beats) => (row) => {
  const { t, a, axis, length, inner } = row;
  const line = (out, from, to) => {
    let [best, place] = [a[from], 0];
    for (let k = 1; k < length; k++) {
      const value = a[from + k * inner];
      if (beats(value, best)) [best, place] = [value, k];
    }
    out[to] = place;
  };
  return [() => t[op](axis), eachLine(row, Int32Array, 1, line)];
};

const spread = (op, finish) => (row) => {
  const { t, a, axis, length, inner, Real } = row;
  const line = (out, from, to) => {
    let [sum, squares] = [0, 0];
    for (let k = 0; k < length; k++) sum += a[from + k * inner];
    for (let k = 0; k < length; k++) squares += (a[from + k * inner] - sum / length) ** 2;
    out[to] = finish(squares / length);
  };
  return [() => t[op](axis), eachLine(row, Real, 1, line)];
};

const running = (op, start, step) => (row) => {
  const { t, a, axis, length, inner, Real } = row;
  const line = (out, from) => {
    for (let k = 0, total = start; k < length; k++, from += inner) out[from] = total = step(total, a[from]);
  };
  return [() => t[op](axis), eachLine(row, Real, length, line)];
};

/** `finish(out, from, to, largest, total)` gets the line's largest value, and the sum of exp(value - largest). */
const exponential = (op, isReduced, finish) => (row) => {
  const { t, a, axis, length, inner, Real } = row;
  const line = (out, from, to) => {
    let [largest, total] = [-Infinity, 0];
    for (let k = 0; k < length; k++) if (a[from + k * inner] > largest) largest = a[from + k * inner];
    for (let k = 0, at = from; k < length; k++, at += inner) {
      const term = Math.exp(a[at] - largest);
      total += term;
      if (!isReduced) out[at] = term;
    }
    if (isReduced) out[to] = largest + Math.log(total);
    else
      for (let k = 0, at = from; k < length; k++, at += inner)
        out[at] = finish(a[at] - largest, out[at], total);
  };
  return [() => t[op](axis), eachLine(row, Real, isReduced ? 1 : length, line)];
};

/** The places of a line's first `count` values in order, by insertion, or for many by the engine's sort. */
function ranker({ a, length, inner }, count, sign) {
  const places = new Int32Array(length);
  return (from) => {
    if (count > 32) {
      for (let k = 0; k < length; k++) places[k] = k;
      return places.sort((p, q) => sign * (a[from + p * inner] - a[from + q * inner]) || p - q);
    }
    for (let k = 0; k < length; k++) {
      const value = sign * a[from + k * inner];
      let at = Math.min(k, count);
      for (; at > 0 && sign * a[from + places[at - 1] * inner] > value; at--) places[at] = places[at - 1];
      places[at] = k;
    }
    return places;
  };
}

const ordering = (call, pick) => (row) => {
  const { Class, count, width = count, sign = 1, read } = pick(row);
  const rank = ranker(row, count, sign);
  const line = (out, from, to) => {
    const places = rank(from);
    for (let k = 0; k < width; k++) out[to + k * row.inner] = read(places, k, from);
  };
  return [() => call(row), eachLine(row, Class, width, line)];
};

/** Place `k` of each line of the result is place `source(k)` of the operand's, or zero if that is negative. */
const moving = (call, widthOf, source) => (row) => {
  const { a, outer, length, inner, Same } = row;
  const width = widthOf(length);
  const places = Int32Array.from({ length: width }, (_, k) => source(k, length));
  const indices = row.hold(row.tl.tensor(places));
  function loop() {
    const out = new Same(outer * width * inner);
    for (let line = 0, to = 0; line < outer; line++) {
      for (let k = 0; k < width; k++, to += inner) {
        const from = (line * length + places[k]) * inner;
        if (places[k] >= 0) for (let i = 0; i < inner; i++) out[to + i] = a[from + i];
      }
    }
    return out;
  }
  return [() => call(row, indices), loop];
};

const copied = ({ tl }, view) => tl.scope(() => view().clone());
const onAxis = ({ t, axis }, value, others) => t.shape.map((_, own) => (own === axis ? value : others));

export const alongAnAxis = {
  sum: folding('sum', 0, (total, x) => total + x),
  prod: folding('prod', 1, (total, x) => total * x),
  mean: folding(
    'mean',
    0,
    (total, x) => total + x,
    (total, count) => total / count,
  ),
  min: folding('min', Infinity, (total, x) => (x < total ? x : total)),
  max: folding('max', -Infinity, (total, x) => (x > total ? x : total)),
  any: folding('any', 0, (total, x) => total | (x !== 0), undefined, Uint8Array),
  all: folding('all', 1, (total, x) => total & (x !== 0), undefined, Uint8Array),
  norm: folding('norm', 0, (total, x) => total + x * x, Math.sqrt),
  argmin: finding('argmin', (x, best) => x < best),
  argmax: finding('argmax', (x, best) => x > best),
  variance: spread('variance', (value) => value),
  std: spread('std', Math.sqrt),
  cumsum: running('cumsum', 0, (total, x) => total + x),
  cumprod: running('cumprod', 1, (total, x) => total * x),
  softmax: exponential('softmax', false, (_, term, total) => term / total),
  logSoftmax: exponential('logSoftmax', false, (shifted, _, total) => shifted - Math.log(total)),
  logSumExp: exponential('logSumExp', true),
  l2Normalize(row) {
    const { t, a, axis, length, inner, Real } = row;
    const line = (out, from) => {
      let squares = 0;
      for (let k = 0; k < length; k++) squares += a[from + k * inner] ** 2;
      const scale = 1 / Math.max(Math.sqrt(squares), 1e-12);
      for (let k = 0; k < length; k++, from += inner) out[from] = a[from] * scale;
    };
    return [() => t.l2Normalize(axis), eachLine(row, Real, length, line)];
  },
  diff(row) {
    const { t, a, axis, length, inner, Same } = row;
    const line = (out, from, to) => {
      for (let k = 1; k < length; k++, from += inner, to += inner) out[to] = a[from + inner] - a[from];
    };
    return [() => t.diff({ axis }), eachLine(row, Same, length - 1, line)];
  },
  sort: ordering(
    ({ t, axis }) => t.sort(axis),
    ({ a, length, inner, Same }) => ({
      Class: Same,
      count: length,
      read: (places, k, from) => a[from + places[k] * inner],
    }),
  ),
  argsort: ordering(
    ({ t, axis }) => t.argsort(axis),
    ({ length }) => ({ Class: Int32Array, count: length, read: (places, k) => places[k] }),
  ),
  topk: ordering(
    ({ t, axis }) => t.topk(1, { axis }),
    () => ({ Class: Int32Array, count: 1, sign: -1, read: (places) => places[0] }),
  ),
  median: ordering(
    ({ tl, t, axis }) => tl.median(t, axis),
    ({ a, length, inner, Real }) => ({
      Class: Real,
      count: length,
      width: 1,
      read: (places, _, from) =>
        (a[from + places[(length - 1) >> 1] * inner] + a[from + places[length >> 1] * inner]) / 2,
    }),
  ),
  take: moving(
    ({ t, axis }, indices) => t.take(indices, axis),
    (length) => length,
    (k, length) => (7 * k + 1) % length,
  ),
  flip: moving(
    (row) => copied(row, () => row.t.flip(row.axis)),
    (length) => length,
    (k, length) => length - 1 - k,
  ),
  slice: moving(
    (row) => copied(row, () => row.t.slice(0, -1, { axis: row.axis })),
    (length) => length - 1,
    (k) => k,
  ),
  roll: moving(
    ({ t, axis }) => t.roll(1, axis),
    (length) => length,
    (k, length) => (k + length - 1) % length,
  ),
  repeat: moving(
    ({ t, axis }) => t.repeat(2, axis),
    (length) => 2 * length,
    (k) => k >> 1,
  ),
  tile: moving(
    (row) => row.t.tile(onAxis(row, 2, 1)),
    (length) => 2 * length,
    (k, length) => k % length,
  ),
  concat: moving(
    ({ tl, t, axis }) => tl.concat([t, t], axis),
    (length) => 2 * length,
    (k, length) => k % length,
  ),
  pad: moving(
    (row) => row.t.pad(onAxis(row, [1, 1], [0, 0])),
    (length) => length + 2,
    (k, length) => (k <= length ? k - 1 : -1),
  ),
  takeAlongAxis(row) {
    const { t, a, axis, length, inner, Same } = row;
    const [indices, places] = row.indices(length);
    const line = (out, from) => {
      for (let k = 0, at = from; k < length; k++, at += inner) out[at] = a[from + places[at] * inner];
    };
    return [() => t.takeAlongAxis(indices, axis), eachLine(row, Same, length, line)];
  },
  putAlongAxis(row) {
    const { tl, t, a, axis, length, inner, Same } = row;
    const [indices, places] = row.indices(length);
    const line = (out, from) => {
      for (let k = 0, at = from; k < length; k++, at += inner) out[from + places[at] * inner] = a[at];
    };
    const put = () => tl.zeros(t.shape, { dtype: t.dtype }).putAlongAxis(indices, t, axis);
    return [put, eachLine(row, Same, length, line)];
  },
};

/** `call` and `rule` get an element of each operand. `result` names the class of the result. */
const mapping =
  (call, rule, result = 'Same') =>
  (row) => {
    const { t, u, a, b, tl } = row;
    const Out = row[result] ?? result;
    function loop() {
      const out = new Out(a.length);
      for (let i = 0; i < a.length; i++) out[i] = rule(a[i], b[i]);
      return out;
    }
    return [() => call(t, u, tl), loop];
  };

const methods = (rules, result, operands) =>
  Object.fromEntries(
    Object.entries(rules).map(([op, rule]) => [
      op,
      mapping(operands === 1 ? (t) => t[op]() : (t, u) => t[op](u), rule, result),
    ]),
  );

const mathOf = (names) => Object.fromEntries(names.split(' ').map((name) => [name, Math[name]]));

export const onEachElement = {
  ...methods(
    {
      add: (x, y) => x + y,
      sub: (x, y) => x - y,
      mul: (x, y) => x * y,
      floorDiv: (x, y) => Math.floor(x / y),
      mod: (x, y) => x % y,
      pow: (x, y) => x ** y,
      minimum: Math.min,
      maximum: Math.max,
    },
    'Same',
  ),
  ...methods({ div: (x, y) => x / y, ...mathOf('atan2 hypot') }, 'Real'),
  ...methods(
    { eq: (x, y) => x === y, ne: (x, y) => x !== y, lt: (x, y) => x < y, ge: (x, y) => x >= y },
    Uint8Array,
  ),
  ...methods(
    { square: (x) => x * x, relu: (x) => Math.max(x, 0), ...mathOf('abs sign floor ceil trunc') },
    'Same',
    1,
  ),
  ...methods({ isNaN: Number.isNaN, isFinite: Number.isFinite }, Uint8Array, 1),
  ...methods(
    {
      reciprocal: (x) => 1 / x,
      rsqrt: (x) => 1 / Math.sqrt(x),
      sigmoid: (x) => 1 / (1 + Math.exp(-x)),
      ...mathOf('sqrt exp expm1 log log1p log2 log10 sin cos tan tanh atan sinh cosh asinh'),
    },
    'Real',
    1,
  ),
  clip: mapping(
    (t) => t.clip(1, 2),
    (x) => Math.min(Math.max(x, 1), 2),
  ),
  where: mapping(
    (t, u, tl) => tl.scope(() => tl.where(t.lt(u), t, u)),
    (x, y) => (x < y ? x : y),
  ),
  astype: mapping((t) => t.astype('int16'), Math.trunc, Int16Array),
  isIn: mapping(
    (t, _, tl) => tl.isIn(t, [1, 3]),
    (x) => x === 1 || x === 3,
    Uint8Array,
  ),
  searchSorted: mapping(
    (t, _, tl) => tl.searchSorted([1, 2, 3], t),
    (x) => (x > 1) + (x > 2) + (x > 3),
    Int32Array,
  ),
  interp: mapping(
    (t, _, tl) => tl.interp(t, [0, 2, 8], [0, 4, 7]),
    (x) => (x < 2 ? 2 * x : 3 + x / 2),
    'Real',
  ),
  clone: ({ t, a }) => [() => t.clone(), () => a.slice()],
  toTypedArray: ({ t, a, Same }) => [
    () => t.toTypedArray(Same.name.slice(0, -5).toLowerCase()),
    () => a.slice(),
  ],
  tensor: ({ tl, a }) => [() => tl.tensor(a), () => a.slice()],
  full: ({ tl, t, a, Same }) => [
    () => tl.full(t.shape, 3, { dtype: t.dtype }),
    () => new Same(a.length).fill(3),
  ],
  toArray({ t, a }) {
    function loop() {
      const list = new Array(a.length);
      for (let i = 0; i < a.length; i++) list[i] = a[i];
      return list;
    }
    return [() => t.toArray(), loop];
  },
  equals({ t, a, hold }) {
    const [twin, copy] = [hold(t.clone()), a.slice()];
    function loop() {
      for (let i = 0; i < a.length; i++) if (a[i] !== copy[i]) return false;
      return true;
    }
    return [() => t.equals(twin), loop];
  },
  allClose({ t, a, hold }) {
    const [twin, copy] = [hold(t.clone()), a.slice()];
    function loop() {
      for (let i = 0; i < a.length; i++)
        if (!(Math.abs(a[i] - copy[i]) <= 1e-8 + 1e-5 * Math.abs(copy[i]))) return false;
      return true;
    }
    return [() => t.allClose(twin), loop];
  },
  compress({ t, u, a, b, Same, hold }) {
    const [mask, flags] = [hold(t.lt(u)), Uint8Array.from(a, (x, i) => x < b[i])];
    function loop() {
      const out = new Same(a.length);
      let count = 0;
      for (let i = 0; i < a.length; i++) if (flags[i]) out[count++] = a[i];
      return out.subarray(0, count);
    }
    return [() => t.compress(mask), loop];
  },
  nonzero({ t, a }) {
    function loop() {
      const out = new Int32Array(a.length);
      let count = 0;
      for (let i = 0; i < a.length; i++) if (a[i] !== 0) out[count++] = i;
      return out.subarray(0, count);
    }
    return [() => t.nonzero(), loop];
  },
  histogram({ tl, t, a }) {
    function loop() {
      const counts = new Int32Array(64);
      for (let i = 0; i < a.length; i++) if (a[i] >= 0 && a[i] <= 8) counts[Math.min(a[i] * 8, 63) | 0]++;
      return counts;
    }
    return [() => tl.histogram(t, { bins: 64, range: [0, 8] }), loop];
  },
};

function countBits(word) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** `rule(i)` is the value at each position. */
const counting = (call, rule) => (row) => {
  function loop() {
    const out = new Float32Array(row.a.length);
    for (let i = 0; i < out.length; i++) out[i] = rule(i);
    return out;
  }
  return [() => call(row.tl, row.a.length), loop];
};

const quantization = { dtype: 'int8', scale: 1 / 32 };

export const onFloats = {
  ...methods({ neg: (x) => -x, round: Math.round }, 'Same', 1),
  ...methods({
    copySign: (x, y) => (y < 0 ? -Math.abs(x) : Math.abs(x)),
    logAddExp: (x, y) => Math.max(x, y) + Math.log1p(Math.exp(-Math.abs(x - y))),
  }),
  arange: counting(
    (tl, size) => tl.arange(0, size, 1, { dtype: 'float32' }),
    (i) => i,
  ),
  linspace: counting(
    (tl, size) => tl.linspace(0, (size - 1) / 2, size),
    (i) => i / 2,
  ),
  zeros: ({ tl, t, a }) => [() => tl.zeros(t.shape), () => new Float32Array(a.length)],
  quantize(row) {
    const call = (t, _, tl) => tl.scope(() => t.quantize(quantization).bitcast('int8'));
    return mapping(call, (x) => Math.max(-128, Math.min(Math.round(32 * x), 127)), Int8Array)(row);
  },
  dequantize({ t, hold }) {
    const stored = hold(t.quantize(quantization));
    const a = stored.toTypedArray();
    return mapping(
      () => stored.dequantize(),
      (x) => x / 32,
      Float32Array,
    )({ a, b: a });
  },
};

export const onIntegers = {
  ...methods(
    {
      and: (x, y) => x & y,
      or: (x, y) => x | y,
      xor: (x, y) => x ^ y,
      shiftRight: (x, y) => x >> y,
      shiftLeft: (x, y) => x << y,
    },
    'Same',
  ),
  bitCount: mapping((t) => t.bitCount(), countBits),
  bincount({ tl, t, a }) {
    function loop() {
      const counts = new Int32Array(8);
      for (let i = 0; i < a.length; i++) counts[a[i]]++;
      return counts;
    }
    return [() => tl.bincount(t, { length: 8 }), loop];
  },
  oneHot({ tl, t, a }) {
    function loop() {
      const out = new Float32Array(5 * a.length);
      for (let i = 0; i < a.length; i++) out[5 * i + a[i]] = 1;
      return out;
    }
    return [() => tl.oneHot(t, 5), loop];
  },
  unique({ tl, t, a, Same }) {
    function loop() {
      const [values, inverse] = [Same.from(new Set(a)).sort(), new Int32Array(a.length)];
      const [places, counts] = [new Map(Array.from(values, (x, i) => [x, i])), new Int32Array(values.length)];
      for (let i = 0; i < a.length; i++) counts[(inverse[i] = places.get(a[i]))]++;
      return { values, counts, inverse };
    }
    return [() => tl.unique(t), loop];
  },
  'take by'({ tl, t, a, hold }) {
    const table = Float32Array.of(9, 8, 7, 6, 5);
    const ours = hold(tl.tensor(table));
    return mapping(
      () => ours.take(t),
      (x) => table[x],
      Float32Array,
    )({ a, b: a });
  },
};

/** Each row of the result has `width` values, which `fill(out, to, from)` works out from the row at `from`. */
const rowByRow = (call, width, fill) => (row) => {
  const line = (out, from, to) => fill(out, to, from, row);
  return [() => call(row), eachLine({ ...row, inner: 1 }, Float32Array, width(row.length), line)];
};

const beside = (rule) => (out, to, from, row) => {
  for (let k = 0; k < row.length; k++) out[to + k] = rule(row.a[from + k], k, from, row);
};

const sameWidth = (length) => length;

/** On rows of a few elements. */
export const onShortRows = {
  'add a row': rowByRow(
    ({ t, first }) => t.add(first),
    sameWidth,
    beside((x, k, _, { b }) => x + b[k]),
  ),
  'add a column': rowByRow(
    ({ t, column }) => t.add(column),
    sameWidth,
    beside((x, _, from, { b }) => x + b[from]),
  ),
  normalize: rowByRow(
    ({ t, b, length }) => t.normalize({ mean: Array.from(b.subarray(0, length)), std: 2, axis: 1 }),
    sameWidth,
    beside((x, k, _, { b }) => (x - b[k]) / 2),
  ),
  stack: rowByRow(
    ({ tl, t, u }) => tl.stack([t, u], 2),
    (length) => 2 * length,
    (out, to, from, { a, b, length }) => {
      for (let k = 0; k < length; k++) [out[to + 2 * k], out[to + 2 * k + 1]] = [a[from + k], b[from + k]];
    },
  ),
  einsum: rowByRow(
    ({ tl, t, u }) => tl.einsum('ij,ij->i', t, u),
    () => 1,
    (out, to, from, { a, b, length }) => {
      let total = 0;
      for (let k = 0; k < length; k++) total += a[from + k] * b[from + k];
      out[to] = total;
    },
  ),
  transpose({ tl, t, a, outer, length }) {
    function loop() {
      const out = new Float32Array(a.length);
      for (let row = 0; row < outer; row++)
        for (let k = 0; k < length; k++) out[k * outer + row] = a[row * length + k];
      return out;
    }
    return [() => copied({ tl }, () => t.T), loop];
  },
  toArray({ t, a, outer, length }) {
    function loop() {
      const list = new Array(outer);
      for (let row = 0, at = 0; row < outer; row++) {
        const entries = (list[row] = new Array(length));
        for (let k = 0; k < length; k++) entries[k] = a[at++];
      }
      return list;
    }
    return [() => t.toArray(), loop];
  },
};

const [TWO, THREE] = [2, 3].map((side) => (length) => length === side * side);

function invertTwo(out, to, i, { a }) {
  const scale = 1 / (a[i] * a[i + 3] - a[i + 1] * a[i + 2]);
  out[to] = a[i + 3] * scale;
  out[to + 1] = -a[i + 1] * scale;
  out[to + 2] = -a[i + 2] * scale;
  out[to + 3] = a[i] * scale;
}

/** By cofactors. */
function invertThree(out, to, i, { a }) {
  for (let y = 0; y < 3; y++) {
    const [below, above] = [i + 3 * ((y + 1) % 3), i + 3 * ((y + 2) % 3)];
    out[to + y] = a[below + 1] * a[above + 2] - a[below + 2] * a[above + 1];
    out[to + 3 + y] = a[below + 2] * a[above] - a[below] * a[above + 2];
    out[to + 6 + y] = a[below] * a[above + 1] - a[below + 1] * a[above];
  }
  const scale = 1 / (a[i] * out[to] + a[i + 1] * out[to + 3] + a[i + 2] * out[to + 6]);
  for (let k = 0; k < 9; k++) out[to + k] *= scale;
}

/** On square matrices, each of which is one row. */
export const onMatrices = {
  det: rowByRow(
    ({ tl, t }) => tl.det(t),
    () => 1,
    (out, to, i, { a, length }) => {
      if (TWO(length)) out[to] = a[i] * a[i + 3] - a[i + 1] * a[i + 2];
      if (!THREE(length)) return;
      out[to] =
        a[i] * (a[i + 4] * a[i + 8] - a[i + 5] * a[i + 7]) -
        a[i + 1] * (a[i + 3] * a[i + 8] - a[i + 5] * a[i + 6]) +
        a[i + 2] * (a[i + 3] * a[i + 7] - a[i + 4] * a[i + 6]);
    },
  ),
  diagonal: rowByRow(
    (row) => copied(row, () => row.t.diagonal({ axes: [1, 2] })),
    Math.sqrt,
    (out, to, from, { a, side }) => {
      for (let k = 0; k < side; k++) out[to + k] = a[from + k * (side + 1)];
    },
  ),
  inv({ tl, t, side, hold, ...row }) {
    // A heavy diagonal keeps them far from singular.
    const sound = hold(t.add(hold(hold(tl.eye(side)).mul(8))));
    const fill = side === 2 ? invertTwo : invertThree;
    return rowByRow(() => tl.inv(sound), sameWidth, fill)({ ...row, a: sound.toTypedArray() });
  },
  tril: rowByRow(
    ({ t }) => t.tril(),
    sameWidth,
    (out, to, from, { a, side }) => {
      for (let y = 0; y < side; y++)
        for (let x = 0; x <= y; x++) out[to + y * side + x] = a[from + y * side + x];
    },
  ),
  swapAxes: rowByRow(
    (row) => copied(row, () => row.t.swapAxes(1, 2)),
    sameWidth,
    (out, to, from, { a, side }) => {
      for (let y = 0; y < side; y++)
        for (let x = 0; x < side; x++) out[to + y * side + x] = a[from + x * side + y];
    },
  ),
};

export const onBoxes = {
  convertBoxes: rowByRow(
    ({ tl, t }) => tl.convertBoxes(t, 'cxcywh', 'xyxy'),
    sameWidth,
    (out, to, from, { a }) => {
      for (let k = 0; k < 2; k++) {
        out[to + k] = a[from + k] - a[from + k + 2] / 2;
        out[to + k + 2] = a[from + k] + a[from + k + 2] / 2;
      }
    },
  ),
};

/** `list` has the values of `b` in a plain array, and `places` has indices into `a`. */
export const withPlainArrays = {
  tensor: ({ tl, list, b }) => mapping(() => tl.tensor(list), Number, Float32Array)({ a: list, b }),
  add: ({ t, a, list }) =>
    mapping(
      () => t.add(list),
      (x, y) => x + y,
      Float32Array,
    )({ a, b: list }),
  assign: ({ t, a, list }) => [() => t.assign(list).size, () => (a.set(list), a.length)],
  load: ({ t, a, list }) => [() => t.load(list).size, () => (a.set(list), a.length)],
  take: ({ t, a, places }) =>
    mapping(
      () => t.take(places),
      (place) => a[place],
      Float32Array,
    )({ a: places, b: places }),
  put({ tl, t, a, places }) {
    function loop() {
      const out = new Float32Array(a.length);
      for (let i = 0; i < a.length; i++) out[places[i]] = a[i];
      return out;
    }
    return [() => tl.zeros(t.shape).put(places, t), loop];
  },
  compress({ t, a, list }) {
    const flags = list.map((x) => x > 2);
    function loop() {
      const out = new Float32Array(a.length);
      let count = 0;
      for (let i = 0; i < a.length; i++) if (flags[i]) out[count++] = a[i];
      return out.subarray(0, count);
    }
    return [() => t.compress(flags), loop];
  },
  bincount({ tl, places }) {
    function loop() {
      const counts = new Int32Array(places.length);
      for (let i = 0; i < places.length; i++) counts[places[i]]++;
      return counts;
    }
    return [() => tl.bincount(places, { length: places.length }), loop];
  },
  'tensor of pairs'({ tl, pairs }) {
    function loop() {
      const out = new Float32Array(2 * pairs.length);
      for (let i = 0; i < pairs.length; i++) for (let k = 0; k < 2; k++) out[2 * i + k] = pairs[i][k];
      return out;
    }
    return [() => tl.tensor(pairs), loop];
  },
  padSequences({ tl, pairs }) {
    function loop() {
      const out = new Float32Array(3 * pairs.length);
      for (let i = 0; i < pairs.length; i++)
        for (let k = 0; k < pairs[i].length; k++) out[3 * i + k] = pairs[i][k];
      return out;
    }
    const pad = () => tl.scope(() => tl.padSequences(pairs, { length: 3, dtype: 'float32' }).values);
    return [pad, loop];
  },
  transformPoints({ tl, pairs }) {
    function loop() {
      const out = new Float64Array(2 * pairs.length);
      for (let i = 0; i < pairs.length; i++) {
        out[2 * i] = 2 * pairs[i][0] + pairs[i][1] + 3;
        out[2 * i + 1] = pairs[i][0] - pairs[i][1] + 5;
      }
      return out;
    }
    const matrix = [
      [2, 1, 3],
      [1, -1, 5],
    ];
    return [() => tl.transformPoints(pairs, matrix), loop];
  },
  polygonArea({ tl, pairs }) {
    function loop() {
      let twice = 0;
      for (let i = 0, last = pairs.at(-1); i < pairs.length; last = pairs[i++])
        twice += last[0] * pairs[i][1] - last[1] * pairs[i][0];
      return Math.abs(twice) / 2;
    }
    return [() => tl.polygonArea(pairs), loop];
  },
};
