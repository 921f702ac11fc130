// The values of the tensor on show, a page at a time.
import { byId, element, markStale } from '../ui/dom.js';
import { formatCount, formatList } from '../ui/format.js';
import { pagerOf } from './pager.js';
import { tasksAt } from './tasks.js';
import type { Job } from './worker/pieces.js';
import type { ValuePage } from './worker/values.js';

type ReadPage = (at: number | string, job: Job) => Promise<ValuePage>;

function pictureOf(bitmap: ImageBitmap): HTMLElement {
  const canvas = element('canvas', '');
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', 'The image that these bytes hold');
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas;
}

function itemOf({ index, text, note, picture }: ValuePage['values'][number]): HTMLElement {
  const item = element('li', '', element('small', '', formatList(index)), element('span', '', text));
  if (note) item.append(element('small', '', note));
  if (picture) item.append(pictureOf(picture));
  return item;
}

export function valuesPanel() {
  const [panel, list, form] = [byId('values'), byId('value-list'), byId('value-pager', HTMLFormElement)];
  const tasks = tasksAt(byId('value-error'));
  let shown: { read: ReadPage; page: ValuePage };

  async function load(read: ReadPage, at: number | string, job: Job): Promise<void> {
    const page = await read(at, job);
    const { start, total, length, values } = page;
    shown = { read, page };
    list.replaceChildren(...values.map(itemOf));
    const longest = Math.max(...values.flatMap(({ index, text }) => [formatList(index).length, text.length]));
    list.style.setProperty('--characters', String(longest));
    markStale([list, panel], false);
    form.hidden = total <= length;
    byId('value-note').textContent = form.hidden ? '' : `${values.length} of ${formatCount(total)}`;
    pager.show(values[0].index.join(', '));
    pager.allow(start > 0, start + length < total);
  }

  function go(at: number | string): void {
    markStale([list], true);
    tasks.run('Reading', (job) => load(shown.read, at, job));
  }

  const pager = pagerOf(form, go, (by) => go(Math.max(0, shown.page.start + by * shown.page.length)));

  return {
    panel,
    stop: tasks.stop,
    async show(read: ReadPage, areStrings: boolean, job: Job): Promise<void> {
      await load(read, 0, job);
      list.className = areStrings ? 'strings' : 'numbers';
      panel.hidden = false;
    },
  };
}
