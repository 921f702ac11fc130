import { quantile, scope, tensor } from 'tensorlane';
import { timePerCall, timeRound } from '../timing.js';
import type { Job, Race } from './job.js';

/** Milliseconds per run: the median of the rounds, and the ends of their middle half. */
export interface Spread {
  low: number;
  median: number;
  high: number;
}

export type Times = Record<'ours' | 'plain', Spread>;

const WARM_UP_MS = 120;
const ROUNDS = 9;
const ROUND_MS = 20;

/** All the numbers of a result, however they are nested. */
function numbersOf(result: unknown): Float64Array {
  if (ArrayBuffer.isView(result)) return new Float64Array(result as Float32Array);
  const flatten = (part: unknown): number[] =>
    typeof part === 'number' ? [part] : Object.values(part as object).flatMap(flatten);
  return Float64Array.from(flatten(result));
}

function agree({ ours, plain, tolerance, ties = 0, isUnordered }: Race): boolean {
  const [got, wanted] = [scope(ours), plain()].map(numbersOf).map((all) => (isUnordered ? all.sort() : all));
  let apart = 0;
  for (let i = 0; i < wanted.length; i++) {
    const reach = Number.isFinite(wanted[i]) ? tolerance * Math.max(1, Math.abs(wanted[i])) : 0;
    if (got[i] !== wanted[i] && !(Math.abs(got[i] - wanted[i]) <= reach)) apart++;
  }
  return wanted.length > 0 && got.length === wanted.length && apart <= ties;
}

function spreadOf(rounds: number[]): Spread {
  const [low, median, high] = quantile(tensor(rounds), [0.25, 0.5, 0.75]).toTypedArray('float64');
  return { low, median, high };
}

/** Checks that the two sides agree, and times them in turns, so that a busy moment of the machine hits both. */
export const measure = ({ prepare }: Job): Times =>
  scope(() => {
    const race = prepare();
    if (!agree(race)) throw new Error('tensorlane and the plain loop gave different answers');
    const sides = [() => scope(race.ours), race.plain];
    for (const side of sides) timePerCall(side, WARM_UP_MS);
    const rounds = Array.from({ length: ROUNDS }, () => sides.map((side) => timeRound(side, ROUND_MS)));
    const [ours, plain] = sides.map((_, side) => spreadOf(rounds.map((round) => round[side])));
    return { ours, plain };
  });
