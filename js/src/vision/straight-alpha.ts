// A canvas multiplies colours by their alpha, which rounds those of translucent pixels and loses those of transparent
// ones. A VideoFrame of the bitmap still has them, but may not be upright. So the canvas decides what the picture is.

import { call } from './call.js';

/** So that a picture need not fit the heap. */
const BYTES_AT_ONCE = 2 ** 19;

/** Most pictures are, and need not be copied to the heap. */
function isOpaque({ data }: ImageData): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}

/** The bytes of `bitmap` as RGBA, if they are the picture that was drawn. */
async function storedColors(bitmap: ImageBitmap, drawn: Uint8ClampedArray): Promise<Uint8Array | undefined> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    if (!['RGBA', 'BGRA'].includes(frame.format ?? '') || frame.allocationSize() !== drawn.length)
      return undefined;
    const stored = new Uint8Array(drawn.length);
    await frame.copyTo(stored);
    for (let at = 0; at < stored.length; at += BYTES_AT_ONCE) {
      const parts = [drawn, stored].map((bytes) => bytes.subarray(at, at + BYTES_AT_ONCE));
      const rgba = call<Uint8Array | undefined>('readPixels', ...parts, frame.format === 'BGRA');
      if (!rgba) return undefined;
      stored.set(rgba, at);
    }
    return stored;
  } finally {
    frame.close();
  }
}

/**
 * Gives the pixels that were drawn from `bitmap` the colours that it holds, where the browser tells them.
 * @internal
 */
export async function restoreColors(drawn: ImageData, bitmap: ImageBitmap): Promise<void> {
  if (typeof VideoFrame !== 'function' || isOpaque(drawn)) return;
  // A frame has a smaller limit on its size than a canvas.
  const stored = await storedColors(bitmap, drawn.data).catch(() => undefined);
  if (stored) drawn.data.set(stored);
}
