// The file and its list of tensors. A worker does all the reading, so the page never waits for it.
import { byId, element, facts, markStale, type View } from '../ui/dom.js';
import { formatBytes, formatCount, formatCountOf } from '../ui/format.js';
import { onFile } from '../ui/forms.js';
import { inspectorPanel, NO_NAME } from './inspector.js';
import { pagerOf } from './pager.js';
import { Reader } from './reader.js';
import { sampleFile } from './sample.js';
import { tasksAt } from './tasks.js';
import type { ListedEntry, Listing } from './worker/calls.js';
import type { Job } from './worker/pieces.js';

const MOST_NOTES = 100;

function showMetadata(metadata: Readonly<Record<string, string>>): void {
  const notes = Object.entries(metadata);
  const rest =
    notes.length > MOST_NOTES ? facts({ '…': `and ${formatCount(notes.length - MOST_NOTES)} more` }) : [];
  byId('metadata').replaceChildren(...facts(Object.fromEntries(notes.slice(0, MOST_NOTES))), ...rest);
}

export function startFiles(): View {
  const [list, moreButton, recordForm] = [
    byId('entries'),
    byId('more-entries'),
    byId('record-pager', HTMLFormElement),
  ];
  const inspector = inspectorPanel();
  const [fileTasks, listTasks] = [tasksAt(byId('file-error')), tasksAt(byId('list-error'))];
  let reader: Reader;
  let [record, recordCount] = [0, Infinity];
  /** The same feature stays chosen from one record to the next. */
  let chosenName: string | undefined;

  function buttonFor(entry: ListedEntry): HTMLElement {
    const { name, description, preview } = entry;
    const button = element(
      'button',
      '',
      element('span', '', name || NO_NAME),
      element('span', 'note', description),
    );
    if (preview) button.append(element('span', 'preview', preview));
    button.addEventListener('click', () => {
      list.querySelector('[aria-current]')?.removeAttribute('aria-current');
      button.setAttribute('aria-current', 'true');
      chosenName = name;
      inspector.inspect(reader, entry);
    });
    return button;
  }

  function append({ entries, hasMore }: Listing): HTMLElement[] {
    const buttons = entries.map(buttonFor);
    list.append(...buttons.map((button) => element('li', '', button)));
    moreButton.hidden = !hasMore;
    return buttons;
  }

  function showList(listing: Listing): void {
    list.replaceChildren();
    markStale([list, moreButton], false);
    const chosen = listing.entries.findIndex(({ name }) => name === chosenName);
    append(listing).at(Math.max(chosen, 0))?.click();
  }

  const allowSteps = () => pager.allow(record > 0, record + 1 < recordCount);

  async function showRecord(number: number, job: Job): Promise<void> {
    showList(await reader.call('listRecord', number, job));
    record = number;
    pager.show(String(number));
    allowSteps();
  }

  function goToRecord(number: number): void {
    inspector.suspend();
    markStale([list, moreButton], true);
    listTasks.run('Finding the record', (job) => showRecord(number, job));
  }

  const pager = pagerOf(
    recordForm,
    (typed) => goToRecord(typed.trim() ? Number(typed.replace(/[\s,]/g, '')) : NaN),
    (by) => goToRecord(record + by),
  );

  async function countRecords(size: string, job: Job): Promise<void> {
    const { count, fault } = await reader.call('countRecords', undefined, job);
    recordCount = count;
    byId('file-note').textContent = `${size} · ${formatCountOf(count, fault ? 'readable record' : 'record')}`;
    allowSteps();
    if (fault) throw new Error(fault);
  }

  async function load(file: File, size: string, job: Job): Promise<void> {
    const arrays = await reader.call('open', file, job);
    if (arrays) {
      byId('file-note').textContent = `${size} · ${formatCountOf(arrays.count, 'tensor')}`;
      showMetadata(arrays.metadata);
      return showList(await reader.call('list', 0, job));
    }
    await showRecord(0, job);
    recordForm.hidden = false;
    fileTasks.run('Counting records', (counting) => countRecords(size, counting));
  }

  function open(file: File): Promise<void> {
    listTasks.stop();
    inspector.clear();
    list.replaceChildren();
    showMetadata({});
    moreButton.hidden = recordForm.hidden = true;
    [recordCount, chosenName] = [Infinity, undefined];
    const size = formatBytes(file.size);
    byId('file-name').textContent = file.name;
    byId('file-note').textContent = size;
    reader?.close();
    reader = new Reader();
    fileTasks.run('Opening', (job) => load(file, size, job));
    return Promise.resolve();
  }

  moreButton.addEventListener('click', () =>
    listTasks.run('Listing', async (job) => {
      append(await reader.call('list', list.childElementCount, job))[0].focus();
    }),
  );
  onFile(byId('tensor-file', HTMLInputElement), open);
  void open(sampleFile());
  return { open };
}
