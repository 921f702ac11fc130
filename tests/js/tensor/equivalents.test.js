// The tables of docs/numpy.md: both sides of each row are run, and must agree.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');

const page = readFileSync(join(__dirname, '../../../docs/numpy.md'), 'utf8');
const between = (start, end) => page.slice(page.indexOf(start), page.indexOf(end));
const codeIn = (text) => Array.from(text.matchAll(/`([^`]+)`/g), ([, code]) => code);
const rowsOf = (text) =>
  Array.from(text.matchAll(/^\| (.*?) \| (`.*?) \|/gm), ([, left, right]) => [left, right]);
const pairsOf = (text) =>
  rowsOf(text).flatMap(([left, right]) => codeIn(left).map((code, k) => [code, codeIn(right)[k]]));

/** Every function of the 2025.12 edition, but for those of `fft` that take or give complex values. */
const STANDARD = `
  arange asarray empty empty_like eye from_dlpack full full_like linspace meshgrid ones ones_like tril triu zeros zeros_like
  astype can_cast finfo iinfo isdtype result_type
  abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_invert bitwise_left_shift bitwise_or bitwise_right_shift
  bitwise_xor ceil clip conj copysign cos cosh divide equal exp expm1 floor floor_divide greater greater_equal hypot imag
  isfinite isinf isnan less less_equal log log10 log1p log2 logaddexp logical_and logical_not logical_or logical_xor maximum
  minimum multiply negative nextafter not_equal positive pow real reciprocal remainder round sign signbit sin sinh sqrt square
  subtract tan tanh trunc
  take take_along_axis matmul matrix_transpose tensordot vecdot
  broadcast_arrays broadcast_shapes broadcast_to concat expand_dims flip moveaxis permute_dims repeat reshape roll squeeze
  stack tile unstack
  argmax argmin count_nonzero nonzero searchsorted where isin unique_all unique_counts unique_inverse unique_values argsort sort
  cumulative_prod cumulative_sum max mean min prod std sum var all any diff
  cholesky cross det diagonal eig eigh eigvals eigvalsh inv matrix_norm matrix_power matrix_rank outer pinv qr slogdet solve svd
  svdvals trace vector_norm fftfreq fftshift ifftshift rfftfreq
`
  .trim()
  .split(/\s+/);

const operands = () => ({
  t: tl.tensor([
    [0.5, -2, 3, 0.5],
    [0, 7, -0, 1],
    [4, -1.5, 3, 2],
  ]),
  x: tl.randn([3, 4], { seed: 1 }),
  a: tl.tensor([
    [2, 1, 0],
    [1, 5, -3],
    [0, -3, 1],
  ]),
  v: tl.tensor([3, -1, 0.5]),
  w: tl.tensor([2, 4, -7]),
  i: tl.tensor(
    [
      [2, 0, 2, 1],
      [0, 0, 1, 1],
      [1, 2, 1, 1],
    ],
    { dtype: 'int64' },
  ),
  mask: tl.rand([3, 4], { seed: 2 }).gt(0.5),
});

function plain(value) {
  if (value instanceof tl.Tensor) return plain(value.toArray());
  if (Array.isArray(value)) return Array.from(value, plain);
  return typeof value === 'bigint' ? Number(value) : value;
}

function near(value) {
  if (Array.isArray(value)) return value.map(near);
  return typeof value === 'number' ? expect.closeTo(value, 4) : value;
}

describe.each([
  ['in_numpy', between('These take a line', 'These are not here')],
  ['in_torch', between('## Coming from PyTorch', 'For `F.interpolate`')],
])('%s', (run, text) => {
  test.each(pairsOf(text))('%s is %s', async (theirs, ours) => {
    const names = { ...tl, ...operands() };
    const result = new Function(...Object.keys(names), `return ${ours};`)(...Object.values(names));
    expect(plain(result)).toEqual(near(await python('equivalents')[run](theirs, operands())));
  });
});

test('every function of the standard is accounted for', () => {
  const section = between('These keep their names', '## Coming from PyTorch');
  const firstCells = section.match(/^\| (`.*?) \|/gm).join(' ');
  const named = codeIn(between('These keep their names', 'These are methods with') + firstCells);
  const functions = named.map((code) => /^(?:linalg\.|fft\.)?(\w+)/.exec(code)[1]);
  expect(STANDARD.filter((name) => !functions.includes(name))).toEqual([]);
});

test('each name that is given as ours exists', () => {
  const rows = rowsOf(between('These keep their names', 'These take a line'));
  const missing = rows.flatMap(([kind, names]) =>
    codeIn(names).filter((name) => !(name in (kind.startsWith('Functions') ? tl : tl.Tensor.prototype))),
  );
  expect([rows.length > 0, missing]).toEqual([true, []]);
});
