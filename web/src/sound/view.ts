import { codePanel } from '../ui/code.js';
import { byId, latestOnly, markStale, reasonOf, reporting, type View } from '../ui/dom.js';
import { onEdit, onFile, valueOf } from '../ui/forms.js';
import { codeFor } from './code.js';
import { saveFeatures, showFeatures } from './features-panel.js';
import { listen, LIVE_SECONDS } from './microphone.js';
import { DECODER_RATE, openFile, openSample } from './open.js';
import { play } from './player.js';
import { readRecipe, type Recipe } from './recipes.js';
import { type Clip, readClip, secondsOf, type Sound } from './sound.js';
import { offerParts, showWave } from './wave-panel.js';

const STILL_TIMING_MS = 30;
const WAITING = 'Waiting for the microphone…';

/** A button that starts a task, and while that runs offers to stop it. */
function toggle(button: HTMLElement, stopLabel: string, task: (signal: AbortSignal) => Promise<void>) {
  const startLabel = button.textContent;
  const next = latestOnly();
  const isOn = () => button.textContent === stopLabel;
  function stop(): void {
    next();
    button.textContent = startLabel;
  }
  async function start(): Promise<void> {
    const signal = next();
    button.textContent = stopLabel;
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) stop();
    }
  }
  button.addEventListener('click', () => (isOn() ? stop() : void reporting(byId('sound-error'), start)));
  return { isOn, stop };
}

export function startSound(): View {
  const [options, part] = ['sound-options', 'sound-part'].map((id) => byId(id, HTMLFormElement));
  const [alert, status] = [byId('sound-error'), byId('sound-status')];
  const showCode = codePanel(byId('sound-code'));
  const [nextFile, nextPart] = [latestOnly(), latestOnly()];
  const save = byId('save-features', HTMLButtonElement);
  let sound: Sound | undefined;
  let clip: Clip | undefined;
  let recipe: Recipe | undefined;

  function draw(): void {
    const results = [byId('features-panel'), byId('sound-code')];
    markStale([byId('wave')], !clip);
    markStale(results, true);
    save.disabled = true;
    if (!clip) return;
    const isLive = microphone.isOn() && clip.sound.source === 'microphone';
    const span = isLive ? LIVE_SECONDS : secondsOf(clip);
    byId('sound-panels').style.setProperty('--filled', String(secondsOf(clip) / span));
    showWave(clip, span);
    if (!recipe) return;
    showFeatures(clip, recipe, isLive ? 0 : STILL_TIMING_MS);
    showCode(codeFor(clip, recipe));
    markStale(results, false);
    save.disabled = false;
  }

  function show(next: Clip | undefined): void {
    nextPart();
    player.stop();
    if (next && next.sound !== sound) offerParts(part, (sound = next.sound));
    clip = next;
    draw();
  }

  /** What is shown, and the microphone, stay until the file has proved to be sound. */
  const open = (file: File) =>
    reporting(alert, async () => {
      const signal = nextFile();
      status.textContent = `Opening ${file.name}…`;
      const first = await openFile(file)
        .then(readClip)
        .catch((cause: unknown) => new Error(`Cannot open ${file.name}: ${reasonOf(cause)}.`, { cause }));
      signal.throwIfAborted();
      status.textContent = '';
      if (first instanceof Error) throw first;
      microphone.stop();
      show(first);
    });

  async function choosePart(whole: Sound): Promise<void> {
    const signal = nextPart();
    const [start, channel] = [valueOf(part, 'start'), valueOf(part, 'channel')];
    const next = await readClip(whole, Number(start), channel ? Number(channel) : undefined).catch(
      () => undefined,
    );
    signal.throwIfAborted();
    show(next);
    if (!next)
      throw new Error(`Cannot read ${whole.name} any more. If it was moved or changed, open it again.`);
  }

  function chooseRecipe(): void {
    const kind = valueOf(options, 'kind');
    for (const group of options.querySelectorAll<HTMLElement>('[data-kind]'))
      group.hidden = group.dataset.kind !== kind;
    recipe = undefined;
    void reporting(byId('settings-error'), () => (recipe = readRecipe(options)));
    // An error about the file stands for as long as there is nothing to draw.
    if (clip) void reporting(alert, draw);
  }

  const microphone = toggle(byId('microphone'), 'Stop the microphone', async (signal) => {
    nextFile();
    status.textContent = WAITING;
    const stopWaiting = () => status.textContent === WAITING && status.replaceChildren();
    signal.addEventListener('abort', stopWaiting);
    try {
      for await (const heard of listen(signal)) {
        const latest = await readClip(heard);
        signal.throwIfAborted();
        stopWaiting();
        show(latest);
      }
    } finally {
      // Once the button is off, what was heard takes the whole width.
      if (clip?.sound.source === 'microphone') setTimeout(draw);
    }
  });

  const player = toggle(byId('play'), 'Stop', async (signal) => {
    microphone.stop();
    if (clip) await play(clip, recipe?.sampleRate ?? DECODER_RATE, signal);
  });

  onEdit(options, chooseRecipe);
  onEdit(part, () => reporting(alert, () => sound && choosePart(sound)));
  onFile(byId('sound-file', HTMLInputElement), open);
  save.addEventListener('click', () => clip && recipe && saveFeatures(clip, recipe));
  chooseRecipe();
  void reporting(alert, async () => show(await readClip(openSample())));

  return { open, leave: () => [microphone, player].forEach((each) => each.stop()) };
}
