import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Integers } from '../tensor/methods/rearrange.js';
import type { Numbers } from '../tensor/numbers.js';
import { freshSeed } from '../tensor/seed.js';

/** Options of {@link multinomial}. */
export interface MultinomialOptions {
  /** An integer from 0 to 2^64 - 1. One seed gives the same draws everywhere; without one, each call differs. */
  seed?: number | bigint | undefined;
  /** Whether a position can be drawn again; false by default. */
  replacement?: boolean | undefined;
}

/** Options of {@link filterLogits}. They apply in this order, and each is off by default. */
export interface LogitOptions {
  /** The tokens so far: `[length]` for every row, or `[..., length]` with a line for each. */
  previous?: Integers | undefined;
  /** Divides the positive score of each previous token, and multiplies a negative one. */
  repetitionPenalty?: number | undefined;
  /** Divides the scores. 0 keeps only the first of the highest. */
  temperature?: number | undefined;
  /** Keeps so many of the highest scores, and any that tie with the last. 0 keeps all. */
  topK?: number | undefined;
  /** Keeps the fewest of the likeliest tokens whose probabilities add up to this, and at least one. */
  topP?: number | undefined;
  /** Keeps the tokens that are at least this times as likely as the likeliest. */
  minP?: number | undefined;
}

/** Options of {@link sampleLogits}. */
export interface SampleLogitsOptions extends LogitOptions {
  /** An integer from 0 to 2^64 - 1. Give each step of a loop its own, such as `seed + step`. */
  seed?: number | bigint | undefined;
}

/**
 * Draws `count` positions on the last axis for each row, in proportion to the weights, which need not add up to 1.
 * The distribution is that of `torch.multinomial`, but the draws for a seed are not.
 */
export function multinomial(weights: Numbers, count: number, options?: MultinomialOptions): Tensor<'int32'> {
  return call('multinomial', weights, count, options, freshSeed());
}

/**
 * Hugging Face's logits processors along the last axis: the scores, with `-Infinity` for each token that is dropped.
 * Nothing is sorted. A row with NaN or `Infinity`, or with nothing but `-Infinity`, is an error.
 */
export function filterLogits(logits: Numbers, options?: LogitOptions): Tensor<'float32'> {
  return call('filterLogits', logits, options);
}

/**
 * One token for each row, drawn from the softmax of {@link filterLogits}. A temperature of 0 gives the `argmax`.
 *
 * @example
 * const token = sampleLogits(logits.index(0, -1), { temperature: 0.7, topP: 0.9 }).item();
 */
export function sampleLogits(logits: Numbers, options?: SampleLogitsOptions): Tensor<'int32'> {
  return call('sampleLogits', logits, options, freshSeed());
}
