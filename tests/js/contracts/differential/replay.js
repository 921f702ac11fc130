// Replays the cases that tests/reference/differential draws.

const { inspect } = require('node:util');
const { NdArray } = require('../../../reference/nd-array.js');
const { difference, refusalDifference } = require('./compare.js');

function baseOf(tl, { dtype, shape, data }) {
  return dtype === 'string' ? tl.tensor(data, { dtype, shape }) : tl.fromBytes(data, { dtype, shape });
}

function viewOf(tl, base, steps) {
  return steps.reduce((t, [name, argument]) => {
    const { dtype, shape } = t;
    if (name === 'quantized') return tl.tensor(t.toTypedArray(), { shape, quantization: argument });
    if (name === 'padded') {
      return tl.zeros(shape, { dtype, padding: argument, quantization: t.quantization }).assign(t);
    }
    return name === 'index' ? t.index(...argument) : t[name](argument);
  }, base);
}

function specialOf(tl, { special, shape }) {
  if (special !== 'quantized') return tl.zeros(shape, { dtype: special });
  return tl.zeros(shape, { dtype: 'int8', quantization: { scale: 0.5 } });
}

/** The arguments of a case as tensors, and the base of each input by its description. */
function materialize(tl, args) {
  const bases = new Map();
  const build = (arg) => {
    if (Array.isArray(arg)) return arg.map(build);
    if (arg?.special) return specialOf(tl, arg);
    if (arg?.weights) return { ...arg, weights: build(arg.weights) };
    if (!arg?.input) return arg;
    bases.set(arg, baseOf(tl, arg.input));
    return viewOf(tl, bases.get(arg), arg.steps);
  };
  return { values: args.map(build), bases };
}

function invoke(tl, op, values) {
  if (op in tl) return tl[op](...values);
  const [self, ...rest] = values;
  return op === 'T' ? self.T : self[op](...rest);
}

/** A copy of the tensor that a case gives, or of each one in its record. */
function resultOf(tl, op, { args }) {
  return tl.scope(() => {
    const result = invoke(tl, op, materialize(tl, args).values);
    if (result instanceof tl.Tensor) return NdArray.of(result);
    return Object.fromEntries(Object.entries(result).map(([key, part]) => [key, NdArray.of(part)]));
  });
}

/** Runs a case, and says what is wrong with its outcome or with its inputs afterwards. */
function replay(tl, op, { args, expected }) {
  const { values, bases } = materialize(tl, args);
  let wrong;
  try {
    const result = invoke(tl, op, values);
    if (expected.refused) return `was not refused with '${expected.refused}'`;
    if (!expected.written) wrong = difference(tl, result, expected);
  } catch (error) {
    wrong = expected.refused ? refusalDifference(op, error, expected) : `threw "${error.message}"`;
  }
  for (const [arg, base] of bases) {
    const change = difference(tl, base, arg === args[expected.position] ? expected.written : arg.input);
    if (change) wrong ??= `afterwards, in the storage of an argument, ${change}`;
  }
  return wrong;
}

const MARGIN = 64;

/** A view of `dtype` and `shape` that starts at a byte of `arena`. */
function within(arena, start, { dtype, shape, data }) {
  return arena
    .slice(start, start + data.byteLength)
    .bitcast(dtype)
    .reshape(shape);
}

/** Runs a case with an `out` that is one of its inputs, or lies across one: shifted, reversed or transposed. */
function replayOverlapping(tl, op, { args, expected }, random) {
  const wanted = expected.near ?? expected;
  const { values } = materialize(tl, args);
  const position = random.pick([...args.keys()].filter((i) => args[i]?.input));
  const { input, steps } = args[position];

  const arena = tl.zeros([Math.max(input.data.byteLength, wanted.data.byteLength) + 2 * MARGIN], {
    dtype: 'uint8',
  });
  const base = within(arena, MARGIN, input).assign(baseOf(tl, input));
  const shared = (values[position] = viewOf(tl, base, steps));

  const start = MARGIN + random.int(-2, 2) * wanted.data.BYTES_PER_ELEMENT;
  const choices = [
    () => within(arena, start, wanted),
    () => within(arena, start, wanted).flip(),
    () => within(arena, start, { ...wanted, shape: wanted.shape.toReversed() }).T,
  ];
  const fits = shared.dtype === wanted.dtype && String(shared.shape) === String(wanted.shape);
  const inPlace = fits && !steps.some(([name]) => name === 'broadcastTo') && random.chance();
  const out = inPlace ? shared : random.pick(choices)();

  const outside = () => {
    const bytes = arena.toTypedArray();
    return Buffer.from(
      inPlace ? bytes.subarray(0, MARGIN) : bytes.fill(0, start, start + wanted.data.byteLength),
    );
  };
  const before = outside();
  if (invoke(tl, op, [...values, { out }]) !== out) return 'did not return out';
  return outside().equals(before) ? difference(tl, out, expected) : 'wrote outside out';
}

function describeArgument(arg) {
  if (Array.isArray(arg)) return `[${arg.map(describeArgument).join(', ')}]`;
  if (!arg?.input) return inspect(arg, { breakLength: Infinity });
  const steps = arg.steps.map(([name, argument]) => `.${name}(${describeArgument(argument)})`);
  return `${arg.input.dtype}[${arg.input.shape}]${steps.join('')}`;
}

/** A line for each case in which `run` finds something wrong. Every tensor that it makes is disposed. */
function failuresOf(tl, cases, run) {
  return cases.flatMap((each, number) => {
    const wrong = tl.scope(() => run(each));
    return wrong ? [`case ${number} (${each.args.map(describeArgument).join(', ')}): ${wrong}`] : [];
  });
}

module.exports = { failuresOf, invoke, replay, replayOverlapping, resultOf };
