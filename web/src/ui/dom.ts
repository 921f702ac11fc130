/** What the page needs of a view that has started. */
export interface View {
  /** Takes a file that was dropped. */
  open?: (file: File) => Promise<void>;
  /** Stops what should not go on while another view is shown. */
  leave?: () => void;
}

export function byId(id: string): HTMLElement;
export function byId<T extends HTMLElement>(id: string, type: new () => T): T;
export function byId(id: string, type: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${type.name} #${id}.`);
}

/** Makes an element. Strings become text nodes, so nothing from a file is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** An error's message as the end of a sentence, without the name of the library's function that refused. */
export const reasonOf = (error: unknown) => messageOf(error).replace(/^[\w.]+: |\.$/g, '');

/** Dims what no longer matches the controls and takes it out of use, or brings it back. */
export function markStale(parts: HTMLElement[], isStale: boolean): void {
  for (const part of parts) {
    part.toggleAttribute('data-stale', isStale);
    part.inert = isStale;
  }
}

/** Runs a task, and shows its error, or none, in `alert`. A task that was superseded has nothing to report. */
export async function reporting(alert: HTMLElement, task: () => unknown): Promise<void> {
  alert.textContent = '';
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Superseded)) alert.textContent = messageOf(error);
  }
}

class Superseded extends Error {}

/** Returns a function that gives a new signal, and aborts the one that it gave before. */
export function latestOnly(): () => AbortSignal {
  let controller: AbortController | undefined;
  return () => {
    controller?.abort(new Superseded());
    controller = new AbortController();
    return controller.signal;
  };
}

/** The items of a description list. */
export const facts = (values: Record<string, string>) =>
  Object.entries(values).map(([name, value]) =>
    element('div', '', element('dt', '', name), element('dd', '', value)),
  );
