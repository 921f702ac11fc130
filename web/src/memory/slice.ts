import type { IndexSpec } from 'tensorlane';

const INTEGER = /^-?\d{1,15}$/;
const NOTHING = /^(None|null|(np|numpy)\.newaxis)$/;

function parsePart(part: string): IndexSpec {
  const bounds = part.split(':').map((bound) => bound.trim().replace(/^\+(?=\d)/, ''));
  const [first] = bounds;
  if (bounds.length === 1) {
    if (INTEGER.test(first)) return Number(first);
    if (NOTHING.test(first)) return null;
    if (first === '...') return first;
    if (first === '') throw new Error('Something is missing before a comma. Write : to keep a whole axis.');
  } else if (bounds.length <= 3) {
    const numbers = bounds.map((bound) => bound.replace(NOTHING, ''));
    if (numbers.every((bound) => bound === '' || INTEGER.test(bound))) return numbers.join(':');
  }
  throw new Error(
    `Cannot read “${part.trim()}”. For each axis, write a position such as 2, or a range such as 1:3 or ::-1.`,
  );
}

/** What Python has between the brackets of `t[0, 1:, None]`, as arguments of `index`. */
export function parseSlice(text: string): IndexSpec[] {
  const inner = text
    // A phone's keyboard turns three dots into one character, and text from a web page may have a true minus.
    .normalize('NFKC')
    .replaceAll('−', '-')
    .trim()
    .replace(/^\w*\[(.*)\]$/, '$1')
    .replace(/,?\s*$/, '');
  return inner === '' ? [] : inner.split(',').map(parsePart);
}
