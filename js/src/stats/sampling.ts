import { call } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import type { Integers } from '../tensor/methods/rearrange.js';
import type { Numbers } from '../tensor/numbers.js';
import { freshSeed } from '../tensor/seed.js';

/** Options of {@link multinomial}. */
export interface MultinomialOptions {
  /**
   * Makes the draws repeatable: one seed gives the same draws on every platform. It is an integer from 0 to
   * 2^64 - 1. Without it, each call differs.
   */
  seed?: number | bigint | undefined;
  /** Whether the same position can be drawn more than once. By default false. */
  replacement?: boolean | undefined;
}

/** Options of {@link filterLogits}. They apply in this order, and each is off by default. */
export interface LogitOptions {
  /**
   * The ids of the tokens so far, for `repetitionPenalty`: shape `[length]` for all rows alike, or
   * `[..., length]` with a list for each row.
   */
  previous?: Integers | undefined;
  /**
   * Above 1, makes the tokens in `previous` less likely: a positive score is divided by it, and a negative
   * one multiplied. Off by default.
   */
  repetitionPenalty?: number | undefined;
  /**
   * Divides every score by this: below 1 favours the likeliest tokens, and above 1 evens them out. 0 keeps
   * only the highest score, or the first of several. Off by default.
   */
  temperature?: number | undefined;
  /**
   * Keeps only this many tokens with the highest scores, and any that tie with the last. By default, or with
   * 0, all are kept.
   */
  topK?: number | undefined;
  /**
   * Keeps only the likeliest tokens, just enough for their probabilities to add up to this (from 0 to 1), and
   * at least one. Off by default.
   */
  topP?: number | undefined;
  /**
   * Keeps only the tokens whose probability is at least this fraction of the likeliest token's. Off by
   * default.
   */
  minP?: number | undefined;
}

/** Options of {@link sampleLogits}. */
export interface SampleLogitsOptions extends LogitOptions {
  /**
   * Makes the draw repeatable: an integer from 0 to 2^64 - 1. Give each step of a loop its own, such as
   * `seed + step`. Without it, each call differs.
   */
  seed?: number | bigint | undefined;
}

/**
 * Draws `count` random positions along the last axis of `weights`, for each row. A position's chance is in
 * proportion to its weight, and the weights need not add up to 1. The distribution is that of PyTorch's
 * `multinomial`, but a seed gives different draws.
 *
 * @example
 * multinomial([0, 5, 0], 1).toArray(); // => [1]
 */
export function multinomial(weights: Numbers, count: number, options?: MultinomialOptions): Tensor<'int32'> {
  return call('multinomial', weights, count, options, freshSeed());
}

/**
 * Applies a repetition penalty, temperature, top-k, top-p and min-p to logits (a language model's raw score
 * for each token, along the last axis). It sorts nothing, and returns the new scores, with `-Infinity` for
 * each token that is dropped.
 *
 * It throws on a row that has NaN or `Infinity`, or nothing but `-Infinity`. The rules are those of Hugging
 * Face's logits processors.
 *
 * @example
 * filterLogits([1, 4, 3], { topK: 2 }).toArray(); // => [-Infinity, 4, 3]
 */
export function filterLogits(logits: Numbers, options?: LogitOptions): Tensor<'float32'> {
  return call('filterLogits', logits, options);
}

/**
 * Picks a language model's next token at random from its logits (a raw score for each token, along the last
 * axis), and returns one token id for each row. It applies the options as {@link filterLogits} does, then
 * draws by the `softmax` probabilities. A temperature of 0 always picks the highest score.
 *
 * @example
 * const token = sampleLogits(logits.index(0, -1), { temperature: 0.7, topP: 0.9 }).item();
 */
export function sampleLogits(logits: Numbers, options?: SampleLogitsOptions): Tensor<'int32'> {
  return call('sampleLogits', logits, options, freshSeed());
}
