import { formatCountOf, formatList } from '../../ui/format.js';
import type { Stored } from './pieces.js';

/** A line in the list of what a file holds. */
export interface Entry {
  name: string;
  /** Its dtype and shape, or that it cannot be read. */
  description: string;
  /** Its first values, where they are at hand. */
  preview?: string;
  /** What a visitor must know in order to read its values rightly. */
  remark?: string;
  /** The tensor, or why there is none. */
  stored: Stored | Error;
}

export const describe = ({ dtype, shape, stepStarts }: Omit<Stored, 'read'>) =>
  stepStarts
    ? `${dtype}, ${formatCountOf(shape[0], 'value')} in ${formatCountOf(stepStarts.length, 'step')}`
    : `${dtype} ${formatList(shape)}`;
