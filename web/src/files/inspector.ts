// The panel that shows one tensor: its statistics and plots, its values, and the form that saves it.
import { byId, element, markStale } from '../ui/dom.js';
import type { Reader } from './reader.js';
import { savePanel } from './save.js';
import { drawSummary } from './summary.js';
import { tasksAt } from './tasks.js';
import { valuesPanel } from './values.js';
import type { ListedEntry } from './worker/calls.js';
import type { Room } from './worker/layout.js';
import type { Job } from './worker/pieces.js';

export const NO_NAME = '(no name)';

const DRAWING_HEIGHT_REM = 22;
const LEAST_DRAWING_WIDTH = 160;

/** The heading spans the panel. It has no width while another view is shown. */
const roomIn = (heading: HTMLElement): Room => ({
  width: Math.max(heading.clientWidth, LEAST_DRAWING_WIDTH),
  height: DRAWING_HEIGHT_REM * parseFloat(getComputedStyle(document.documentElement).fontSize),
  density: devicePixelRatio,
});

export function inspectorPanel() {
  const [summary, values, saving] = [byId('summary'), valuesPanel(), savePanel()];
  const panels = [summary, values.panel, saving.panel];
  const tasks = tasksAt(byId('entry-error'), removeStale);

  /** What is left of the last tensor must not stay under the name of one that was not read. */
  function removeStale(): void {
    for (const panel of panels) if (panel.hasAttribute('data-stale')) panel.hidden = true;
  }

  /** Gives up all work on the tensor on show. Its panels stay in place, so that the page does not jump. */
  function suspend(): void {
    for (const { stop } of [tasks, values, saving]) stop();
    markStale(panels, true);
  }

  function setHeading(name: string, note = '', remark = ''): void {
    byId('entry-name').textContent = name;
    byId('entry-note').textContent = note;
    byId('entry-remark').textContent = remark;
  }

  function showSummary(...parts: HTMLElement[]): void {
    summary.replaceChildren(...parts);
    summary.hidden = parts.length === 0;
    markStale([summary], false);
  }

  async function load(reader: Reader, { id, name, description }: ListedEntry, job: Job): Promise<void> {
    const details = await reader.call('details', id, job);
    const { dtype, size, bytes } = details;
    if (bytes) byId('entry-note').textContent = `${description} · ${bytes}`;
    saving.offer({
      ...details,
      name,
      write: (request, writing) => reader.call('save', { id, ...request }, writing),
    });
    markStale([saving.panel], false);
    if (size === 0) {
      values.panel.hidden = true;
      return showSummary(element('p', 'note', 'This tensor has no elements.'));
    }
    // The first values are a small part of the work, so the bar waits for the rest.
    const unreported = { ...job, report: () => undefined };
    await values.show(
      (at, reading) => reader.call('values', { id, at }, reading),
      dtype === 'string',
      unreported,
    );
    if (dtype === 'string' || size === 1) return showSummary();
    const found = await reader.call('summarise', { id, room: roomIn(byId('entry-heading')) }, job);
    showSummary(...(found ? drawSummary(found) : [element('p', 'note', 'Every value is NaN or infinite.')]));
  }

  return {
    suspend,
    clear(): void {
      suspend();
      showSummary();
      removeStale();
      setHeading('No tensor to show');
    },
    inspect(reader: Reader, entry: ListedEntry): void {
      suspend();
      setHeading(entry.name || NO_NAME, entry.description, entry.remark);
      tasks.run('Reading', (job) => load(reader, entry, job));
    },
  };
}
