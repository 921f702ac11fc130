// Numbers as text. One that was rounded starts with "≈", so any other can be taken at its word.

/** Enough for any float32, and for most numbers that a person typed. */
const MOST_DIGITS_IN_FULL = 9;

const roundTo = (value: number, digits: number) => Number(value.toPrecision(digits));

export const formatList = (values: readonly unknown[]) => `[${values.join(', ')}]`;

export const formatCount = (count: number) => count.toLocaleString('en');

/** As in "1 record" and "2,000 records". */
export const formatCountOf = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Every digit. Past 2^53, `String` would fill up with zeros that are not the number's own. */
export function formatInFull(value: number): string {
  const size = Math.abs(value);
  return size > Number.MAX_SAFE_INTEGER || (size > 0 && size < 1e-4) ? value.toExponential() : String(value);
}

/** A number that is only known roughly, or is too long. Digits before the point are never traded for zeros. */
export function formatRounded(value: number, digits = 4): string {
  const size = Math.abs(value);
  const wholeDigits = size >= 1 && size <= Number.MAX_SAFE_INTEGER ? String(Math.trunc(size)).length : 0;
  const rounded = roundTo(value, Math.max(digits, wholeDigits));
  // The largest floats round up to infinity.
  return `≈${formatInFull(Number.isFinite(rounded) ? rounded : value)}`;
}

/** An integer or a short number in full, and any other rounded to four digits unless told otherwise. */
export function formatNumber(value: number, digits = 4): string {
  const isShort =
    Number.isNaN(value) ||
    Number.isSafeInteger(value) ||
    roundTo(value, Math.max(digits, MOST_DIGITS_IN_FULL)) === value;
  return isShort ? formatInFull(value) : formatRounded(value, digits);
}

/** An element of a tensor, in full. A float32 gets the fewest digits that no other float32 has, as in NumPy. */
export function formatElement(value: number | bigint | boolean | string, dtype: string): string {
  if (typeof value !== 'number') return String(value);
  if (Object.is(value, -0)) return '-0';
  if (dtype !== 'float32' || Number.isSafeInteger(value)) return formatInFull(value);
  let digits = 1;
  while (digits < MOST_DIGITS_IN_FULL && Math.fround(roundTo(value, digits)) !== value) digits++;
  return formatInFull(roundTo(value, digits));
}

/** Two numbers, with enough digits to tell them apart. */
export function formatEnds(low: number, high: number): [string, string] {
  let digits = 4;
  while (low < high && digits < 17 && roundTo(low, digits) === roundTo(high, digits)) digits++;
  return [formatNumber(low, digits), formatNumber(high, digits)];
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const rounded = roundTo(bytes, 3);
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), units.length - 1);
  return `${rounded === bytes ? '' : '≈'}${rounded / 1000 ** power} ${units[power]}`;
}

/** A time that was measured is never exact. */
export const formatTime = (ms: number) =>
  ms < 999.5 ? `≈${ms.toFixed(ms < 1 ? 2 : ms < 100 ? 1 : 0)} ms` : `≈${(ms / 1000).toFixed(1)} s`;

/** Nor is a ratio of two times. Its second digit stays even if it is 0. */
export const formatRatio = (ratio: number) => `≈${ratio.toFixed(ratio < 9.95 ? 1 : 0)}×`;
