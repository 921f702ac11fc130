// Random chains of elementwise ops, on random views, to run with and without fuse.

const UNARY =
  `reciprocal neg abs sign square relu floor ceil round trunc isNaN isInf isFinite not bitCount sqrt rsqrt
  exp expm1 log log1p log2 log10 sin cos tanh erf sigmoid gelu tan asin acos atan sinh cosh asinh acosh atanh`.split(
    /\s+/,
  );
const BINARY =
  `add sub mul div rsub rdiv copySign floorDiv mod minimum maximum eq ne lt le gt ge and or xor shiftLeft
  shiftRight atan2 hypot logAddExp pow`.split(/\s+/);
const FUSED_OPS = [...UNARY, ...BINARY, 'clip', 'where', 'astype'];

const DTYPES =
  'bool uint8 int8 int16 int32 uint32 int64 uint64 float16 bfloat16 float32 float32 float64'.split(' ');
const NUMBERS = [0, 1, 2, 3, 7, -1, 0.5, -2.5, 300, true];

/** Mostly several tiles, with ragged edges. */
function randomShape(random) {
  const shape = Array.from({ length: random.int(0, 4) }, () => random.pick([1, 2, 3, 5, 17]));
  const size = shape.reduce((a, b) => a * b, 1);
  if (random.chance(0.85))
    shape.splice(
      random.int(0, shape.length),
      0,
      Math.ceil(random.int(1, random.pick([9000, 90_000])) / size),
    );
  return shape;
}

/** Any values of this shape, which lie in memory in any order, direction and step. */
function randomView(tl, random, shape, dtype) {
  const order = random.chance() ? [...shape.keys()] : random.shuffle([...shape.keys()]);
  const steps = shape.map(() => random.pick([1, 1, 1, -1, 2]));
  const stored = order.map((axis) => shape[axis] * Math.abs(steps[axis]));
  const values = tl
    .randn(stored, { seed: random.int(0, 1e6) })
    .mul(random.pick([1, 20]))
    .astype(dtype);
  const upright = values.transpose([...shape.keys()].map((axis) => order.indexOf(axis)));
  return upright.index(...steps.map((step) => `::${step}`));
}

function randomStep(random, count) {
  const earlier = () => ({ at: random.chance() ? count - 1 : random.int(0, count - 1) });
  const operand = () => (random.chance(0.7) ? earlier() : random.pick(NUMBERS));
  const kind = random.float();
  if (kind < 0.25) return [random.pick(UNARY), earlier()];
  if (kind < 0.75) return [random.pick(BINARY), earlier(), operand()];
  if (kind < 0.8) return ['clip', earlier(), random.chance(0.8) ? operand() : null, operand()];
  if (kind < 0.88) return ['where', earlier(), operand(), operand()];
  return ['astype', earlier(), random.pick(DTYPES), random.pick([undefined, { rounding: 'halfEven' }])];
}

/**
 * Inputs, a function of them, and its result op by op. Steps that are refused are left out.
 * Some steps are of no use to the last, and some inputs are much smaller than the result.
 */
function randomChain(tl, random) {
  const shape = randomShape(random);
  const inputs = Array.from({ length: random.int(1, 6) }, () => {
    const part = shape.map((length) => (random.chance(0.3) ? 1 : length)).slice(random.int(0, shape.length));
    return randomView(tl, random, random.chance(0.6) ? shape : part, random.pick(DTYPES));
  });
  function apply(known, [op, ...args]) {
    const [first, ...rest] = args.map((arg) => (arg?.at === undefined ? arg : known[arg.at]));
    return [...known, op === 'where' ? tl.where(first, ...rest) : first[op](...rest)];
  }
  const steps = [];
  let known = inputs;
  for (const wanted = random.int(1, 12); steps.length < wanted;) {
    const step = randomStep(random, known.length);
    // copySign would show the sign of a NaN, which is not promised.
    if (step[0] === 'copySign' && step[2].at !== undefined) continue;
    try {
      known = apply(known, step);
      steps.push(step);
    } catch (error) {
      if (error.name !== 'TensorError') throw error;
    }
  }
  const text = JSON.stringify([inputs.map(({ dtype, shape, strides }) => [dtype, shape, strides]), steps]);
  return { inputs, chain: (...values) => steps.reduce(apply, values).at(-1), expected: known.at(-1), text };
}

module.exports = { FUSED_OPS, randomChain, randomView };
