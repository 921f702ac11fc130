// The code that makes the tensor on show, for a browser or for Node.
import { stringLiteral } from '../ui/code.js';
import { formatList } from '../ui/format.js';
import type { Options } from './options.js';

/** Node has no camera, so its code reads a frame that was saved. */
const SAVED_FRAME = 'frame.png';

const STARTS_A_LINE = new Set(['filter', 'scale']);

function literal(value: unknown): string {
  if (value === 1 / 255) return '1 / 255';
  if (typeof value === 'string') return stringLiteral(value);
  if (Array.isArray(value)) return formatList(value);
  return value instanceof Object ? `{ ${pairsOf(value).join(', ')} }` : String(value);
}

const pairsOf = (record: object) =>
  Object.entries(record).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${literal(value)}`,
  );

function preprocessing(options: Options): string[] {
  const pairs = pairsOf(options).map((pair) =>
    STARTS_A_LINE.has(pair.split(':')[0]) ? `\n  ${pair},` : ` ${pair},`,
  );
  return [
    'const { tensor, transform } = preprocess(pixels, {',
    `  ${pairs.join('').trim()}`,
    '});',
    'console.log(tensor.shape);',
  ];
}

const FILMING = [
  "const video = Object.assign(document.createElement('video'), { muted: true, playsInline: true });",
  "video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: 'environment' } });",
  'await video.play();',
  'const pixels = await readPixels(video);',
];

const fetching = (fileName: string) => [
  `const response = await fetch(${literal(encodeURIComponent(fileName))});`,
  'const pixels = await readPixels(await response.blob());',
];

const inBrowser = (fileName?: string) => [
  `// Run this as a module, through a bundler such as Vite${fileName ? ', with the picture beside the page' : ''}.`,
  "import { preprocess, readPixels } from 'tensorlane';",
  '',
  ...(fileName === undefined ? FILMING : fetching(fileName)),
];

/** As `readPixels` does, sharp is told to turn a photo upright, unless it is a WebP, and to ignore its colour profile. */
const inNode = (fileName = SAVED_FRAME) => [
  /\.(bmp|ico|hei[cf])$/i.test(fileName)
    ? '// sharp cannot read this kind of file. Save the picture as a PNG first.'
    : '// Install sharp, save this as a .mjs file, and run it in the folder that has the picture.',
  "import sharp from 'sharp';",
  "import { preprocess } from 'tensorlane';",
  '',
  `const picture = sharp(${literal(fileName)}, { autoOrient: ${!/\.webp$/i.test(fileName)}, ignoreIcc: true });`,
  'const pixels = await picture.raw().toBuffer({ resolveWithObject: true });',
];

export const codeFor = (options: Options, fileName?: string) => ({
  Browser: [...inBrowser(fileName), ...preprocessing(options)].join('\n'),
  Node: [...inNode(fileName), ...preprocessing(options)].join('\n'),
});
