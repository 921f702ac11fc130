import { TensorError } from '../runtime/errors.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { withoutColorProfile } from './color-profile.js';
import type { PlatformImageData } from './image-data.js';
import { restoreColors } from './straight-alpha.js';

/**
 * What a browser can draw or decode: an `ImageBitmap`, an image, canvas or video element, an `OffscreenCanvas`, a
 * `VideoFrame`, or a `Blob` or `File` that holds an encoded image.
 */
export type Drawable =
  | { readonly width: number; readonly height: number }
  | { readonly displayWidth: number; readonly displayHeight: number }
  | { readonly size: number; readonly type: string };

const noPixels = (kind: string): string => `the ${kind} has no pixels: it is empty, closed or still loading`;

/** A lazy image that is out of sight would never load by itself. */
async function load(image: HTMLImageElement): Promise<void> {
  if (image.loading === 'lazy' && !image.complete) {
    const listening = new AbortController();
    await new Promise((settle) => {
      for (const type of ['load', 'error'])
        image.addEventListener(type, settle, { signal: listening.signal });
      image.loading = 'eager';
    });
    listening.abort();
    image.loading = 'lazy';
  }
  await image.decode();
}

async function snapshot(source: Drawable): Promise<ImageBitmap> {
  const kind = tagOf(source);
  const isFile = kind === 'Blob' || kind === 'File';
  try {
    if (kind === 'HTMLImageElement') await load(source as HTMLImageElement);
    const picture = isFile ? await withoutColorProfile(source as Blob) : (source as ImageBitmapSource);
    // A model was trained on the numbers in its files, so no colour profile may change them.
    return await createImageBitmap(picture, { colorSpaceConversion: 'none', premultiplyAlpha: 'none' });
  } catch (cause) {
    if (isFile || kind === 'HTMLImageElement') {
      const message = `readPixels: the ${kind} holds no image that this browser can decode`;
      throw new TensorError('format', message, { cause });
    }
    const message =
      tagOf(cause) === 'DOMException'
        ? noPixels(kind)
        : `expected an ImageBitmap, image, canvas, video, VideoFrame or Blob, got ${kind}`;
    throw new TensorError('invalid-argument', `readPixels: ${message}`, { cause });
  }
}

function draw(picture: CanvasImageSource, width: number, height: number): ImageData {
  const canvas = new OffscreenCanvas(width, height);
  try {
    const context = canvas.getContext('2d', { willReadFrequently: true });
    context?.drawImage(picture, 0, 0, width, height);
    const pixels = context?.getImageData(0, 0, width, height);
    // Chromium answers a canvas that is too large with zeros, and a lost context.
    if (pixels && !context?.isContextLost?.()) return pixels;
    throw new RangeError('The canvas could not be allocated');
  } catch (cause) {
    if ((cause as Error).name === 'SecurityError') {
      const message =
        "readPixels: the picture is from another origin; load it with crossOrigin = 'anonymous'";
      throw new TensorError('invalid-argument', message, { cause });
    }
    const message = `readPixels: ${width} x ${height} pixels do not fit a canvas of this browser`;
    throw new TensorError('limit', message, { cause });
  } finally {
    // Safari counts a canvas against its limit until it is collected, which a camera loop outruns.
    canvas.width = 0;
  }
}

/** A bitmap of a video loses its rotation or the shape of its pixels in some engines. Drawing it keeps both. */
function drawVideo(source: HTMLVideoElement | VideoFrame): ImageData {
  const [width, height] =
    'videoWidth' in source
      ? [source.readyState < source.HAVE_CURRENT_DATA ? 0 : source.videoWidth, source.videoHeight]
      : [source.displayWidth, source.displayHeight];
  if (width * height === 0)
    throw new TensorError('invalid-argument', `readPixels: ${noPixels(tagOf(source))}`);
  return draw(source, width, height);
}

let isCanvasReadable = false;

/** Against fingerprinting, a browser may answer with noise or with white. Others only change the lowest bits. */
function requireReadableCanvas(): void {
  if (isCanvasReadable) return;
  const context = new OffscreenCanvas(4, 1).getContext('2d', { willReadFrequently: true });
  const written = Uint8ClampedArray.from({ length: 16 }, (_, i) => (i % 4 === 3 ? 255 : 16 * i));
  context?.putImageData(new ImageData(written.slice(), 4), 0, 0);
  const read = context?.getImageData(0, 0, 4, 1).data;
  isCanvasReadable = written.every((value, i) => Math.abs(value - (read?.[i] ?? NaN)) < 8);
  if (isCanvasReadable) return;
  const message =
    'this browser hides the pixels of a canvas to resist fingerprinting; allow this site to read them';
  throw new TensorError('unsupported', `readPixels: ${message}`);
}

/**
 * Reads the RGBA pixels of an image file, element, bitmap or video frame, in a page or a worker. The image
 * comes upright and at its natural size. From a video it reads the current frame, as it is shown. Colour
 * profiles are ignored, as in Python's Pillow. It does not close the source.
 *
 * @example
 * const { tensor } = preprocess(await readPixels(file), presets.imagenet);
 */
export async function readPixels(source: Drawable): Promise<PlatformImageData> {
  if (typeof createImageBitmap !== 'function' || typeof OffscreenCanvas !== 'function') {
    throw new TensorError(
      'unsupported',
      'readPixels: this host cannot decode images; in Node, use a decoder such as sharp, ' +
        'and pass { data, width, height } to preprocess()',
    );
  }
  requireReadableCanvas();
  if (['HTMLVideoElement', 'VideoFrame'].includes(tagOf(source)))
    return drawVideo(source as HTMLVideoElement | VideoFrame);
  const bitmap = await snapshot(source);
  try {
    const pixels = draw(bitmap, bitmap.width, bitmap.height);
    await restoreColors(pixels, bitmap);
    return pixels;
  } finally {
    bitmap.close();
  }
}
