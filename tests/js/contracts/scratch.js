// Finds the calls that need more of the heap than their operands, their result and a little scratch.
const { perform, publicCalls } = require('./public-calls.js');

/** Even a dense copy of one byte for each element is then more than the allowance. */
const SIDE = 1536;
const ALLOWANCE = 2 * 2 ** 20;
const HEAP_BYTES = 2 ** 28;

const transposed = (t) => (t.dtype === 'int4' ? t : t.T.clone().T);
const narrowed = (dtype) => (t) => (t.dtype === 'bool' || t.quantization ? t : t.astype(dtype));
const reshaped = (shape) => (t) => (t.ndim === 2 ? t.reshape(shape) : t);

/** What is done to each large tensor among the arguments. */
const FORMS = {
  dense: [],
  transposed: [transposed],
  'transposed uint8': [narrowed('uint8'), transposed],
  float16: [narrowed('float16')],
  int4: [narrowed('int4')],
  'two rows': [reshaped([2, -1])],
  'two rows of float16': [narrowed('float16'), reshaped([2, -1])],
  'transposed pairs of uint8': [narrowed('uint8'), reshaped([-1, 2]), transposed],
};

/** Uses that the list of calls lacks: no axis, several axes, large or narrow indices, packed results, long lists. */
function furtherCalls(tl) {
  const floats = (shape = [SIDE, SIDE]) => tl.rand(shape, { seed: 1 });
  const each = (names, makeArguments) => names.split(' ').map((name) => [name, makeArguments]);
  const reductions = 'sum mean max argmax variance norm logSumExp any';
  return [
    ...each(`${reductions} cumsum softmax logSoftmax l2Normalize`, () => [floats()]),
    ...each(`${reductions} softmax l2Normalize`, () => [floats([3, (SIDE * SIDE) / 6, 2]), [0, 2]]),
    ...each('softmax logSoftmax', () => [floats(), [0, 1]]),
    ['topk', () => [floats(), 1]],
    ['topk', () => [floats([SIDE * SIDE]), 5]],
    ['take', () => [floats(), [0]]],
    ['take', () => [floats([256]), floats().mul(256).astype('uint8')]],
    ['take', () => [floats(), tl.arange(SIDE), 0]],
    ['compress', () => [floats(), floats().gt(0.1)]],
    ['repeat', () => [floats(), 2]],
    ['repeat', () => [floats(), tl.ones([SIDE * SIDE], { dtype: 'uint8' })]],
    ['astype', () => [floats(), 'uint1']],
    ['astype', () => [floats(), 'nf4']],
    ['ones', () => [[SIDE, SIDE], { dtype: 'int4' }]],
    ['quantize', () => [floats(), { dtype: 'int4', scale: 1 }]],
    ['dequantize', () => [floats().quantize({ dtype: 'int4', scale: 1 })]],
    ['convertBoxes', () => [floats([(SIDE * SIDE) / 4, 4]), 'xyxy', 'cxcywh']],
    ['transformPoints', () => [floats([(SIDE * SIDE) / 2, 2]), tl.eye(3)]],
    ...each('convexHull minAreaRect polygonArea', () => [floats([(SIDE * SIDE) / 2, 2])]),
  ];
}

/** What a value outside the heap takes while it crosses. */
function bytesOutside(tl, value) {
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
  if (!value || typeof value !== 'object' || value instanceof tl.Tensor) return 0;
  if (Array.isArray(value) && typeof value[0] !== 'object') return 8 * value.length;
  return Object.values(value).reduce((sum, part) => sum + bytesOutside(tl, part), 0);
}

function tensorsIn(tl, value) {
  if (value instanceof tl.Tensor) return [value];
  const holdsObjects = Array.isArray(value)
    ? value.some((part) => typeof part === 'object')
    : value?.constructor === Object;
  return holdsObjects ? Object.values(value).flatMap((part) => tensorsIn(tl, part)) : [];
}

/** Pins all of the heap but `room` bytes in one piece. */
function fillBut(tl, room) {
  const [gap, ...pins] = [tl.allocate('uint8', room)];
  for (let size = HEAP_BYTES / 2; size >= 2 ** 16; size /= 2) {
    try {
      for (;;) pins.push(tl.allocate('uint8', size));
    } catch {
      // A smaller one may fit.
    }
  }
  tl.release(gap);
  return pins;
}

/** The room that a call's result takes, or undefined if it is refused. With `room`, it has only so much. */
function attempt(tl, name, values, room) {
  const pins = room === undefined ? [] : fillBut(tl, room);
  try {
    return tl.scope(() => {
      const before = tl.memory().usedBytes;
      const result = perform(tl, name, values);
      const crossing = bytesOutside(tl, result) + bytesOutside(tl, { ...values });
      const bytes = Math.max(0, tl.memory().usedBytes - before) + crossing;
      if (name === 'allocate') tl.release(result);
      return bytes;
    });
  } catch (error) {
    if (!(error instanceof tl.TensorError)) throw error;
    return undefined;
  } finally {
    pins.forEach(tl.release);
  }
}

/** The forms in which each call needs more, by its name, the calls that were refused as given, and how many uses were tried. */
function sweep(tl, { share, shares }) {
  tl.configure({ maxHeapBytes: HEAP_BYTES });
  const isLarge = (value) => value instanceof tl.Tensor && value.size >= (SIDE * SIDE) / 2;
  const hungry = {};
  const refused = [];
  let tried = 0;
  for (const [at, [name, makeArguments]] of [...publicCalls(tl, SIDE), ...furtherCalls(tl)].entries()) {
    if (at % shares !== share || name === 'wrap') continue;
    tl.scope(() => {
      const given = tl.scope(makeArguments);
      for (const [form, changes] of Object.entries(FORMS)) {
        if (form !== 'dense' && !given.flat().some(isLarge)) break;
        const reform = (value) => {
          if (isLarge(value)) return changes.reduce((t, change) => change(t), value);
          return Array.isArray(value) && value.some(isLarge) ? value.map(reform) : value;
        };
        tl.scope(() => {
          const values = tl.scope(() => given.map(reform));
          // Pinned, since a full heap would otherwise make room by spilling them.
          for (const t of tensorsIn(tl, [given, values]))
            if (t.dtype !== 'string' && t.size > 0) void t.rawData;
          const bytes = attempt(tl, name, values);
          if (bytes === undefined && form === 'dense') refused.push(name);
          if (bytes === undefined) return;
          tried++;
          if (attempt(tl, name, values, bytes + ALLOWANCE) === undefined) (hungry[name] ??= []).push(form);
        });
      }
    });
  }
  return { hungry, refused, tried };
}

module.exports = { sweep };
