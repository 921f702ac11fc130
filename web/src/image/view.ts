import sampleUrl from '../../../js/examples/sample.png';
import { checked } from '../ui/checks.js';
import { codePanel } from '../ui/code.js';
import { byId, latestOnly, markStale, reporting, type View } from '../ui/dom.js';
import { onEdit, onFile } from '../ui/forms.js';
import { cameraFrames } from './camera.js';
import { codeFor } from './code.js';
import { type Config, isConfig, openConfig } from './config.js';
import { startReader } from './ocr.js';
import { applyConfig, fillOptions, readOptions, showSize, withBackground } from './options.js';
import { backgroundOf, opaquePixels, openPicture, type Picture, screenSize, showPicture } from './picture.js';
import { showTensor } from './tensor-panel.js';

const STILL_TIMING_MS = 60;
const SAMPLE_NAME = 'sample.png';

async function fetchSample(): Promise<File> {
  const contents = await fetch(sampleUrl)
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
  if (!contents) throw new Error('The sample could not be downloaded. Choose a picture of your own.');
  return new File([contents], SAMPLE_NAME);
}

/** Calls back when the room for the picture changes, as when a phone is turned or the view is shown again. */
function onNewWidth(stage: HTMLElement, listener: () => void): void {
  let known = screenSize(stage).width;
  new ResizeObserver(() => {
    const { width } = screenSize(stage);
    if (stage.clientWidth > 0 && width !== known) requestAnimationFrame(listener);
    known = width;
  }).observe(stage);
}

export function startImage(): View {
  const form = byId('image-options', HTMLFormElement);
  const cameraButton = byId('camera');
  const sourceError = byId('source-error');
  const showCode = codePanel(byId('image-code'));
  const reader = startReader();
  const [nextPicture, nextFilm, nextConfig] = [latestOnly(), latestOnly(), latestOnly()];
  fillOptions(form);
  /** The last that were valid. They follow a new picture too, so no panel is ever of an earlier one. */
  let options = readOptions(form);
  let config: Config | undefined;
  let picture: Picture | undefined;
  let isFilming = false;

  function draw(): void {
    if (!picture) return;
    showPicture(picture);
    const all = withBackground(options, backgroundOf(picture));
    showCode(codeFor(all, picture.fileName));
    showSize(form, showTensor(picture.pixels, all, isFilming ? 0 : STILL_TIMING_MS));
  }

  function update(): void {
    showSize(form);
    const valid = checked(byId('size-error'), () => readOptions(form, config));
    markStale([byId('tensor-panel'), byId('image-code')], !valid);
    if (!valid) return;
    options = valid;
    draw();
  }

  /** Nothing of the old picture is given up before this, so a source that fails costs the visitor nothing. */
  function replacePicture(next: Picture, isSample = false): void {
    picture = next;
    byId('sample-link').hidden = !isSample;
    reader.clear();
    draw();
  }

  function setFilming(filming: boolean): AbortSignal {
    isFilming = filming;
    cameraButton.textContent = filming ? 'Stop the camera' : 'Start the camera';
    return nextFilm();
  }

  const loadPicture = (file: File) =>
    reporting(sourceError, async () => {
      const signal = nextPicture();
      const opened = await openPicture(file).finally(() => signal.throwIfAborted());
      setFilming(false);
      replacePicture(opened);
    });

  async function loadSample(): Promise<void> {
    const sample = await openPicture(await fetchSample());
    if (!picture) replacePicture(sample, true);
  }

  const loadConfig = (file: File) =>
    reporting(byId('config-error'), async () => {
      const signal = nextConfig();
      config = await openConfig(file).finally(() => signal.throwIfAborted());
      byId('config-status').textContent = `The options were set from ${file.name}.`;
      applyConfig(form, config);
      update();
      // A file can be dropped anywhere, so what is said of it may be out of sight.
    }).then(() => byId('config-error').scrollIntoView({ block: 'nearest' }));

  async function film(): Promise<void> {
    const signal = setFilming(true);
    try {
      for await (const pixels of cameraFrames(signal)) replacePicture({ pixels, isTransparent: false });
    } catch (error) {
      if (signal.aborted) return;
      setFilming(false);
      throw error;
    }
  }

  const open = (file: File) => (isConfig(file) ? loadConfig(file) : loadPicture(file));

  onEdit(form, update);
  onFile(byId('picture-file', HTMLInputElement), open);
  onFile(byId('config-file', HTMLInputElement), loadConfig);
  onNewWidth(byId('stage'), draw);
  byId('background').addEventListener('input', () => {
    reader.clear();
    draw();
  });
  cameraButton.addEventListener(
    'click',
    () => void (isFilming ? setFilming(false) : reporting(sourceError, film)),
  );
  byId('read-text').addEventListener('click', () => {
    void reporting(sourceError, async () => {
      if (!picture) return;
      setFilming(false);
      await reader.read(opaquePixels(picture));
    });
  });
  byId('image-code').append(Object.assign(byId('sample-link'), { href: sampleUrl, download: SAMPLE_NAME }));
  void reporting(sourceError, loadSample);

  return { open, leave: () => void setFilming(false) };
}
