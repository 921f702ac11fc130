import { element, latestOnly, reporting } from '../ui/dom.js';
import type { Job } from './worker/pieces.js';

export interface Tasks {
  /** Starts a task in place of the one that is running. */
  run: (label: string, task: (job: Job) => Promise<void>) => void;
  /** Gives up the running task, and removes all word of the last one. */
  stop: () => void;
}

/** Most tasks end before this, and their bar would only flicker. */
const QUIET_MS = 250;

/** Runs one task at a time. Its progress and a button to cancel it go before `alert`, which shows its error. */
export function tasksAt(alert: HTMLElement, onUnfinished?: () => void): Tasks {
  const status = element('span', 'note');
  status.setAttribute('role', 'status');
  const bar = element('progress', '');
  const button = element('button', 'small');
  button.type = 'button';
  const row = element('div', 'task', status, bar, button);
  row.hidden = true;
  alert.before(row);
  const nextSignal = latestOnly();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function show(text: string, action: string, onClick: () => void): void {
    row.hidden = false;
    status.textContent = text;
    button.textContent = action;
    button.onclick = onClick;
  }

  function stop(): void {
    nextSignal();
    clearTimeout(timer);
    row.hidden = true;
    alert.textContent = '';
  }

  function run(label: string, task: (job: Job) => Promise<void>): void {
    const wasCancelled = !row.hidden && bar.hidden;
    stop();
    const signal = nextSignal();
    const cancel = () => {
      nextSignal();
      bar.hidden = true;
      show('Cancelled.', 'Try again', () => run(label, task));
      onUnfinished?.();
    };
    const offerCancel = () => show(`${label}…`, 'Cancel', cancel);
    bar.hidden = false;
    bar.removeAttribute('value');
    bar.setAttribute('aria-label', label);
    // A button that was just pressed stays, and keeps the focus.
    if (wasCancelled) offerCancel();
    else timer = setTimeout(offerCancel, QUIET_MS);

    void reporting(alert, async () => {
      try {
        await task({ signal, report: (share) => (bar.value = share) });
      } catch (error) {
        if (!signal.aborted) onUnfinished?.();
        throw error;
      } finally {
        if (!signal.aborted) {
          clearTimeout(timer);
          row.hidden = true;
        }
      }
    });
  }

  return { run, stop };
}
