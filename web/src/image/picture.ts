// The source picture: how it is opened, laid over its background, and shown.
import { preprocess, readPixels, scope, TensorError, toImageData } from 'tensorlane';
import { byId, messageOf } from '../ui/dom.js';
import { type Colour, showPixels } from '../ui/plots.js';

export interface Picture {
  pixels: ImageData;
  /** A camera's frame has none. */
  fileName?: string;
  isTransparent: boolean;
}

const UNREADABLE: Partial<Record<TensorError['code'], string>> = {
  format: 'It is not a picture that this page can read, or it is damaged. Try a PNG, JPEG or WebP.',
  limit: 'The picture is too large for this browser.',
  unsupported: 'This browser hides the pixels of pictures from pages. Allow this site to read them.',
};

/** Colours that differ by less than this look like one. */
const FAINTEST = 4;

export const whyUnreadable = (error: unknown) =>
  error instanceof TensorError ? (UNREADABLE[error.code] ?? 'It gave no picture.') : messageOf(error);

function hasTransparency({ data }: ImageData): boolean {
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] < 255) return true;
  return false;
}

export async function openPicture(file: File): Promise<Picture> {
  if (file.size === 0) throw new Error(`Cannot open ${file.name}. The file is empty.`);
  const pixels = await readPixels(file).catch((cause: unknown) => {
    throw new Error(`Cannot open ${file.name}. ${whyUnreadable(cause)}`, { cause });
  });
  return { pixels, fileName: file.name, isTransparent: hasTransparency(pixels) };
}

/** The colour that the visitor chose to put behind a picture, if any of it would show. */
export function backgroundOf({ isTransparent }: Picture): Colour | undefined {
  const hex = byId('background', HTMLInputElement).value;
  const [red, green, blue] = [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
  return isTransparent ? [red, green, blue] : undefined;
}

/** Pillow's filter counts every pixel when it shrinks. */
const flattened = (picture: Picture, width?: number) =>
  preprocess(picture.pixels, {
    background: backgroundOf(picture),
    width,
    filter: 'pillow-bilinear',
    layout: 'NHWC',
    dtype: 'uint8',
  }).tensor.squeeze(0);

/** At full size, over the background. */
export const opaquePixels = (picture: Picture) =>
  picture.isTransparent ? scope(() => toImageData(flattened(picture))) : picture.pixels;

/** A browser shrinks a canvas by skipping pixels, so a canvas should have no more than the screen gives it. */
export function screenSize(box: Element): { width: number; height: number } {
  const { width, height } = box.getBoundingClientRect();
  const inPixels = (length: number) => Math.max(1, Math.round(length * devicePixelRatio));
  return { width: inPixels(width), height: inPixels(height) };
}

export function showPicture(picture: Picture): void {
  const { width, height } = picture.pixels;
  const frame = byId('picture-frame');
  frame.style.setProperty('--ratio', String(width / height));
  byId('source-name').textContent = `${picture.fileName ?? 'Camera'} · ${width} × ${height}`;
  byId('transparency').hidden = !picture.isTransparent;
  scope(() => {
    const shown = flattened(picture, Math.min(width, screenSize(frame).width));
    showPixels(byId('picture', HTMLCanvasElement), toImageData(shown));
    const contrast = () =>
      shown
        .max([0, 1])
        .sub(shown.min([0, 1]))
        .max()
        .item();
    byId('blank-warning').textContent =
      picture.isTransparent && contrast() < FAINTEST
        ? 'Nothing in the picture shows against this background, so a model would see a blank. Try another colour.'
        : '';
  });
}
