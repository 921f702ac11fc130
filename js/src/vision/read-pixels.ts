import { TensorError } from '../runtime/errors.js';
import { tagOf } from '../runtime/typed-arrays.js';
import type { PlatformImageData } from './image-data.js';

/**
 * What a browser can draw or decode: an `ImageBitmap`, an image, canvas or video element, an `OffscreenCanvas`, a
 * `VideoFrame`, or a `Blob` or `File` that holds an encoded image.
 */
export type Drawable =
  | { readonly width: number; readonly height: number }
  | { readonly displayWidth: number; readonly displayHeight: number }
  | { readonly size: number; readonly type: string };

async function snapshot(source: Drawable): Promise<ImageBitmap> {
  const kind = tagOf(source);
  try {
    if (kind === 'HTMLImageElement') await (source as HTMLImageElement).decode();
    // A model was trained on the numbers in its files, so no colour profile may change them.
    return await createImageBitmap(source as ImageBitmapSource, { colorSpaceConversion: 'none' });
  } catch (cause) {
    if (['Blob', 'File', 'HTMLImageElement'].includes(kind)) {
      const message = `readPixels: the ${kind} holds no image that this browser can decode`;
      throw new TensorError('format', message, { cause });
    }
    const message =
      tagOf(cause) === 'DOMException'
        ? `the ${kind} has no pixels: it is empty, closed or still loading`
        : `expected an ImageBitmap, image, canvas, video, VideoFrame or Blob, got ${kind}`;
    throw new TensorError('invalid-argument', `readPixels: ${message}`, { cause });
  }
}

function pixelsOf(bitmap: ImageBitmap): ImageData {
  const { width, height } = bitmap;
  const canvas = new OffscreenCanvas(width, height);
  try {
    const context = canvas.getContext('2d', { willReadFrequently: true });
    context?.drawImage(bitmap, 0, 0);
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
    bitmap.close();
  }
}

/**
 * The RGBA pixels of a picture at its natural size, upright by its EXIF orientation, in a page or a worker. Of a
 * video it reads the current frame. Colour profiles are ignored, as Pillow ignores them. The source stays open.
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
  return pixelsOf(await snapshot(source));
}
