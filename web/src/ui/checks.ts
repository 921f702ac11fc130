// For forms that take effect as they are edited, and so are often half filled in.
import { messageOf } from './dom.js';

/** What `read` gives, or else nothing, with the reason in `alert`. */
export function checked<T>(alert: HTMLElement, read: () => T): T | undefined {
  try {
    const value = read();
    alert.textContent = '';
    return value;
  } catch (error) {
    // Writing the same words again would have a screen reader repeat them.
    if (alert.textContent !== messageOf(error)) alert.textContent = messageOf(error);
    return undefined;
  }
}
