import { element } from '../ui/dom.js';
import { formatRatio, formatRounded, formatTime } from '../ui/format.js';
import type { Spread, Times } from './measure.js';
import type { Label, Outcome } from './worker.js';

const CONTENDERS = { ours: 'tensorlane', plain: 'Plain JavaScript' };
const SIDES = ['ours', 'plain'] as const;

export const ratioOf = ({ ours, plain }: Times) => plain.median / ours.median;

/** A ratio of plain time to ours, in words that do not hide a loss. */
export const verdict = (ratio: number) => [
  formatRatio(Math.max(ratio, 1 / ratio)),
  ratio >= 1 ? 'faster' : 'slower',
];

const overlap = ({ ours, plain }: Times) => ours.low <= plain.high && plain.low <= ours.high;

function bar(side: keyof Times, spread: Spread, longest: number): HTMLElement {
  const percent = (100 * (spread.high - spread.low)) / spread.median;
  const made = element(
    'div',
    `bar ${side}`,
    element('span', 'unseen', `${CONTENDERS[side]}: `),
    element('div', 'length', element('i', 'whisker')),
    element('span', 'time', formatTime(spread.median)),
    ' ',
    element('span', 'spread', `spread ${percent < 1 ? '<1' : formatRounded(percent, 1)}%`),
  );
  for (const [name, ms] of Object.entries<number>({ ...spread }))
    made.style.setProperty(`--${name}`, String(ms / longest));
  return made;
}

/** A job's line of the chart. Without an outcome, it is still to be timed. */
export function row({ name, detail }: Label, outcome?: Outcome): HTMLElement {
  const label = element('div', 'job', element('b', '', name), element('span', 'note', detail));
  if (!outcome) return element('li', 'waiting', label, element('div', 'bars'));
  if ('failure' in outcome)
    return element('li', '', label, element('p', 'bars error', `Not timed: ${outcome.failure}.`));
  const longest = Math.max(outcome.ours.high, outcome.plain.high);
  const [factor, word] = overlap(outcome) ? ['', 'too close to call'] : verdict(ratioOf(outcome));
  return element(
    'li',
    word === 'slower' ? word : '',
    label,
    element('div', 'bars', ...SIDES.map((side) => bar(side, outcome[side], longest))),
    element('div', 'ratio', element('b', '', factor), ' ', element('span', 'note', word)),
  );
}
