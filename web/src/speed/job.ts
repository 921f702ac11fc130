import { rand, scope } from 'tensorlane';

/** Two ways from the same ordinary arrays to an ordinary result. */
export interface Race {
  /** It is run in a scope, so that freeing its tensors is timed too. */
  ours: () => unknown;
  plain: () => unknown;
  /** How far apart two of their numbers may be, as a share of the larger of 1 and the plain loop's. */
  tolerance: number;
  /** How many numbers may be further apart, where rounding can tip a choice. */
  ties?: number;
  /** Whether the two give their numbers in different orders. */
  isUnordered?: boolean;
}

export interface Job {
  name: string;
  detail: string;
  /** Makes the inputs and tables, which is not timed. */
  prepare: () => Race;
}

/** Seeded floats from -1 to 1. */
export const noise = (length: number, seed = 1) =>
  scope(() => rand([length], { seed }).mul(2).sub(1).toTypedArray());

export const randomBytes = (length: number, seed = 1) =>
  scope(() => rand([length], { seed }).mul(256).astype('uint8').toTypedArray());
