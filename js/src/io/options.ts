import { givenOptions } from '../files/options.js';
import { callAs } from './call.js';

/** A copy of the options that are given, which may have these keys. */
export const readOptions = <T extends object>(
  op: string,
  options: T | undefined,
  keys: readonly (keyof T)[],
): Partial<T> => givenOptions(op, options, (crossing) => callAs(op, 'checkFileOptions', crossing, keys));
