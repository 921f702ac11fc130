// Reads the settings of a preprocessor_config.json, in today's spellings and in older ones.

import { shown, TensorError, type TensorErrorCode } from '../runtime/errors.js';
import { tagOf } from '../runtime/typed-arrays.js';

/** @internal */
export type Settings = Readonly<Record<string, unknown>>;

/** @internal */
export interface Size {
  readonly width: number;
  readonly height: number;
}

/** @internal */
export type SizeSetting = Partial<
  Size & Record<'shortest_edge' | 'longest_edge' | 'max_width' | 'max_height', number>
>;

/** @internal */
export function refuse(code: TensorErrorCode, message: string): never {
  throw new TensorError(code, `presetFromConfig: ${message}`);
}

/** @internal */
export const isRecord = (value: unknown): value is Settings => tagOf(value) === 'Object';

const isSide = (value: unknown): value is number => Number.isInteger(value) && (value as number) > 0;
const isFiniteNumber = (value: unknown): value is number => Number.isFinite(value);
const isPlain = (value: unknown): boolean => value === null || ['number', 'string'].includes(typeof value);
const isPresent = ([, value]: [string, unknown]): boolean => value !== null && value !== undefined;

/**
 * A file's settings over the defaults of its processor. As in transformers, null turns a setting off.
 * @internal
 */
export class ProcessorConfig {
  readonly processor: string;
  readonly #settings: Settings;

  constructor(processor: string, defaults: Settings, given: Settings) {
    this.processor = processor;
    this.#settings = {
      ...defaults,
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    };
  }

  has(key: string): boolean {
    return isPresent([key, this.#settings[key]]);
  }

  isNumber(key: string): boolean {
    return typeof this.#settings[key] === 'number';
  }

  flag(key: string): boolean {
    const value = this.#settings[key] ?? false;
    return typeof value === 'boolean' ? value : this.#malformed(key, 'true or false');
  }

  number(key: string): number {
    const value = this.#settings[key];
    return isFiniteNumber(value) ? value : this.#malformed(key, 'a number');
  }

  positive(key: string): number {
    return this.number(key) > 0 ? this.number(key) : this.#malformed(key, 'above 0');
  }

  side(key: string): number {
    const value = this.#settings[key];
    return isSide(value) ? value : this.#malformed(key, 'a positive integer');
  }

  /** A list has an entry for each channel, and a number stands for three. */
  perChannel(key: string): number[] {
    const value = this.#settings[key];
    const values: unknown[] = Array.isArray(value) ? Array.from(value.slice(0, 4)) : [value, value, value];
    if (!values.every(isFiniteNumber)) return this.#malformed(key, 'a number or a list of numbers');
    return values.length === 1 || values.length === 3
      ? values
      : this.unsupported(key, 'it needs 1 or 3 channels');
  }

  /** An old file has a number, for a square or for the shorter side, or else `[height, width]`. */
  size(key: string, isSquare = true): SizeSetting {
    const value = this.#settings[key];
    let size = value;
    if (typeof value === 'number')
      size = isSquare ? { width: value, height: value } : { shortest_edge: value };
    if (Array.isArray(value) && value.length === 2)
      size = { height: value[0] as unknown, width: value[1] as unknown };
    const entries = isRecord(size) ? Object.entries(size).filter(isPresent) : [];
    const isSize = entries.length > 0 && entries.every(([, side]) => isSide(side));
    return isSize ? Object.fromEntries(entries) : this.#malformed(key, 'a size in whole pixels');
  }

  rectangle(key: string): Size {
    const { width, height } = this.size(key);
    return width && height ? { width, height } : this.#malformed(key, 'a width and a height');
  }

  unsupported(key: string, reason: string): never {
    return refuse(
      'unsupported',
      `${key} of ${this.#shown(key)} cannot be reproduced for ${this.processor}: ${reason}`,
    );
  }

  #malformed(key: string, expected: string): never {
    return refuse('invalid-argument', `${key} must be ${expected}, got ${this.#shown(key)}`);
  }

  #shown(key: string): string {
    const value = this.#settings[key];
    const isShort = isRecord(value) || (Array.isArray(value) && value.length < 8);
    return isShort && Object.values(value).every(isPlain) ? JSON.stringify(value) : shown(value);
  }
}
