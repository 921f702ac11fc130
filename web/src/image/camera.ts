import { readPixels } from 'tensorlane';
import { whyUnreadable } from './picture.js';

const REFUSALS: Partial<Record<string, string>> = {
  NotAllowedError: 'Allow this page to use it in your browser’s settings, then try again.',
  NotFoundError: 'This device has none that the browser can find.',
  NotReadableError: 'Another program may be using it.',
};

async function openCamera(): Promise<MediaStream> {
  if (!isSecureContext) throw new Error('Browsers offer the camera only to pages on HTTPS or localhost.');
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { facingMode: 'environment' } });
  } catch (cause) {
    const advice = REFUSALS[(cause as Error).name] ?? 'The browser does not offer it to this page.';
    throw new Error(`The camera did not start. ${advice}`, { cause });
  }
}

/** The camera's frames, until the signal aborts or the camera goes away. It is then switched off. */
export async function* cameraFrames(signal: AbortSignal): AsyncGenerator<ImageData> {
  const stream = await openCamera();
  const switchOff = () => stream.getTracks().forEach((track) => track.stop());
  signal.addEventListener('abort', switchOff);
  try {
    signal.throwIfAborted();
    const video = Object.assign(document.createElement('video'), {
      srcObject: stream,
      muted: true,
      playsInline: true,
    });
    await video.play();
    while (stream.active) {
      const frame = await readPixels(video);
      signal.throwIfAborted();
      yield frame;
      await new Promise(requestAnimationFrame);
    }
    throw new Error('It was unplugged or switched off.');
  } catch (cause) {
    throw new Error(`The camera stopped. ${whyUnreadable(cause)}`, { cause });
  } finally {
    switchOff();
  }
}
