// A canvas multiplies colours by their alpha, which rounds those of translucent pixels and loses those of transparent
// ones. A VideoFrame of the bitmap still has them, but may not be upright. So the canvas decides what the picture is.

function isOpaque({ data }: ImageData): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}

async function copyOf(bitmap: ImageBitmap, size: number): Promise<Uint8Array | undefined> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    if (!['RGBA', 'BGRA'].includes(frame.format ?? '') || frame.allocationSize() !== size) return undefined;
    const bytes = new Uint8Array(size);
    await frame.copyTo(bytes);
    for (let at = frame.format === 'BGRA' ? 0 : size; at < size; at += 4) {
      const blue = bytes[at];
      bytes[at] = bytes[at + 2];
      bytes[at + 2] = blue;
    }
    return bytes;
  } finally {
    frame.close();
  }
}

/** Whether the two have the same alpha, and times that the same colours, to within what a canvas rounds. */
function lookAlike(drawn: Uint8ClampedArray, straight: Uint8Array): boolean {
  for (let at = 0; at < drawn.length; at += 4) {
    const alpha = drawn[at + 3];
    if (straight[at + 3] !== alpha) return false;
    for (let i = at; i < at + 3; i++) if (Math.abs(drawn[i] - straight[i]) * alpha > 2 * 255) return false;
  }
  return true;
}

/**
 * Gives the pixels that were drawn from `bitmap` the colours that it holds, where the browser tells them.
 * @internal
 */
export async function restoreColors(drawn: ImageData, bitmap: ImageBitmap): Promise<void> {
  if (typeof VideoFrame !== 'function' || isOpaque(drawn)) return;
  // A frame has a smaller limit on its size than a canvas.
  const straight = await copyOf(bitmap, drawn.data.length).catch(() => undefined);
  if (straight && lookAlike(drawn.data, straight)) drawn.data.set(straight);
}
