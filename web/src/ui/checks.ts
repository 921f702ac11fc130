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

/** Dims the panels that do not show what the form says. */
export function markStale(panels: Element[], isStale: boolean): void {
  for (const panel of panels) panel.toggleAttribute('data-stale', isStale);
}

/** The library's reason for a refusal, without the name of a function that the visitor never called. */
export const reasonOf = (error: unknown) => messageOf(error).replace(/^\w+: /, '');
