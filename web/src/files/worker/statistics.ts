// Statistics of the finite values of a tensor of any size: those of each piece, and a way to merge them.
import type { Tensor } from 'tensorlane';
import { formatInFull, formatRounded } from '../../ui/format.js';
import { type Range, rangeOf } from '../../ui/plots.js';

export interface Statistics extends Range {
  count: number;
  /** The ends again. A 64-bit integer is often an identifier, of which every digit counts. */
  least: number | bigint;
  most: number | bigint;
  mean: number;
  std: number;
  isWhole: boolean;
  /** Of whole numbers, the exact sums of the values and of their squares, while floats can add them without loss. */
  sum?: bigint | undefined;
  squares?: bigint | undefined;
}

/** A power of two near the largest magnitude. In this unit, no sum or square overflows or vanishes. */
const unitOf = ({ low, high }: Range) =>
  2 ** Math.min(Math.floor(Math.log2(Math.max(-low, high) || 1)), 1023);

/** Takes a piece, and the same as float64. Gives nothing if no value is finite. */
export function measure(piece: Tensor, widened: Tensor): Statistics | undefined {
  const isFinite = widened.isFinite();
  const values = isFinite.all().item() ? widened : widened.compress(isFinite);
  if (values.size === 0) return undefined;
  const range = rangeOf(values);
  const [least, most] = piece.dtype.endsWith('int64')
    ? [piece.min(), piece.max()].map((end) => end.item() as bigint)
    : [range.low, range.high];
  const unit = unitOf(range);
  const scaled = values.div(unit);
  const [mean, std] = [scaled.mean(), scaled.std()].map((result) => Number(result.item()) * unit);

  const isWhole = Number.isInteger(range.low) && values.trunc().equals(values);
  const canAdd = (power: number) =>
    isWhole && values.size * Math.max(-range.low, range.high) ** power <= Number.MAX_SAFE_INTEGER;
  const sum = canAdd(1) ? BigInt(values.sum().item()) : undefined;
  const squares = canAdd(2) ? BigInt(values.square().sum().item()) : undefined;
  return { ...range, count: values.size, least, most, mean, std, isWhole, sum, squares };
}

const addKnown = (a?: bigint, b?: bigint) => (a === undefined || b === undefined ? undefined : a + b);

/** The variance of the whole is the mean of the parts' variances, plus the variance of their means. */
export function merge(a: Statistics, b: Statistics): Statistics {
  const range = { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
  const unit = unitOf(range);
  const count = a.count + b.count;
  const [shareA, shareB] = [a.count / count, b.count / count];
  const gap = b.mean / unit - a.mean / unit;
  const variance = shareA * (a.std / unit) ** 2 + shareB * (b.std / unit) ** 2 + shareA * shareB * gap ** 2;
  return {
    ...range,
    count,
    least: a.least < b.least ? a.least : b.least,
    most: a.most > b.most ? a.most : b.most,
    mean: (a.mean / unit + shareB * gap) * unit,
    std: Math.sqrt(variance) * unit,
    isWhole: a.isWhole && b.isWhole,
    sum: addKnown(a.sum, b.sum),
    squares: addKnown(a.squares, b.squares),
  };
}

/**
 * The mean and the deviation as text. Floats round as they are added, so a result can look short and still be off. It
 * is shown as exact only where the exact sums prove it to be a whole number of thousandths.
 */
export function formatMoments({ count, mean, std, sum, squares }: Statistics): [string, string] {
  const n = BigInt(count);
  const format = (estimate: number, digits: number, isRight: (thousandths: bigint) => boolean) => {
    const thousandths = Math.round(estimate * 1000);
    return Math.abs(thousandths) < 1e15 && isRight(BigInt(thousandths))
      ? formatInFull(thousandths / 1000)
      : formatRounded(estimate, digits);
  };
  // Values that lie close together need more digits, for the mean to fall between them.
  const sharedDigits = Math.floor(Math.log10(Math.abs(mean) / std)) || 0;
  const spread = sum === undefined || squares === undefined ? undefined : squares * n - sum * sum;
  return [
    format(
      mean,
      4 + Math.min(Math.max(sharedDigits, 0), 11),
      (m) => sum !== undefined && m * n === sum * 1000n,
    ),
    format(std, 4, (s) => spread !== undefined && (s * n) ** 2n === spread * 1000n ** 2n),
  ];
}
