// The library's errors speak to a programmer: they start with the call, and end with an option to pass. A visitor
// gets the cause alone.
import { TensorError } from 'tensorlane';
import { messageOf } from '../../ui/dom.js';

/** The call's name, and the member that the page already shows. */
const CALL = /^\w+: ((member|tensor|feature) '.*?': )?/;
const ADVICE_FOR_CODE = /\w\(\)|\{ \w|\bmax[A-Z]|\bURL\b|leave out compression/;

export function explain(error: unknown): string {
  if (error instanceof DOMException && /^Not(Readable|Found)Error$/.test(error.name))
    return 'The browser can no longer read this file. If it was changed or moved, choose it again.';
  if (!(error instanceof TensorError)) return messageOf(error);
  if (error.code === 'out-of-memory') return 'This needs more memory than the browser gives the page.';
  const [first, ...rest] = error.message.replace(CALL, '').split(/(?=; |, so )/);
  const cause = first + rest.filter((clause) => !ADVICE_FOR_CODE.test(clause)).join('');
  return `${cause.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())}.`;
}

/** What the library took a file for when it refused it, such as "gzip data". */
export const lookalikeIn = (error: unknown) => /it looks like (.*)\.$/.exec(explain(error))?.[1];
