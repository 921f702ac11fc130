// Shows the view that the address names, and starts each one when it is first shown.
import { startFiles } from './files/view.js';
import { startImage } from './image/view.js';
import { startMemory } from './memory/view.js';
import { startSound } from './sound/view.js';
import { startSpeed } from './speed/view.js';
import { byId, reasonOf, reporting, type View } from './ui/dom.js';

const starters = new Map<string, () => View>([
  ['image', startImage],
  ['sound', startSound],
  ['memory', startMemory],
  ['files', startFiles],
  ['speed', startSpeed],
]);
const started = new Map<string, View>();
let current: View | undefined;

function start(name: string): View | undefined {
  try {
    const view = starters.get(name)?.();
    if (view) started.set(name, view);
    return view;
  } catch (cause) {
    throw new Error(`This view did not start: ${reasonOf(cause)}. Reload the page, or try a newer browser.`, {
      cause,
    });
  }
}

function route(): void {
  const name = starters.has(location.hash.slice(1)) ? location.hash.slice(1) : 'image';
  for (const section of document.querySelectorAll<HTMLElement>('[data-view]')) {
    section.hidden = section.dataset.view !== name;
  }
  for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a')) {
    const isCurrent = link.hash === `#${name}`;
    link.setAttribute('aria-current', isCurrent ? 'page' : 'false');
    if (isCurrent) document.title = `${link.text} · tensorlane`;
  }
  current?.leave?.();
  current = undefined;
  void reporting(byId('page-error'), () => (current = started.get(name) ?? start(name)));
}

const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

// A file that is dropped on a view with no use for it must not replace the page either.
addEventListener('dragover', (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.toggle('dropping', current?.open !== undefined);
});
addEventListener('dragleave', () => document.body.classList.remove('dropping'));
addEventListener('drop', (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove('dropping');
  const file = event.dataTransfer?.files.item(0);
  if (!file) return;
  if (current?.open) void current.open(file);
  else
    byId('page-error').textContent = 'This view opens no files. Drop it on Image to model, Sound or Files.';
});

addEventListener('hashchange', route);
// The browser may keep the page for its Back button.
addEventListener('pagehide', () => current?.leave?.());
route();
