// The code that makes the tensor on show, for a browser or for Node.
import { codePanel } from '../ui/code.js';
import { byId } from '../ui/dom.js';
import { formatList } from '../ui/format.js';
import { onEdit, valueOf } from '../ui/forms.js';
import type { Options } from './options.js';

/** Node has no camera, so its code reads a frame that was saved. */
const SAVED_FRAME = 'frame.png';

const STARTS_A_LINE = new Set(['filter', 'scale']);

function literal(value: unknown): string {
  if (value === 1 / 255) return '1 / 255';
  if (typeof value === 'string') return `'${JSON.stringify(value).slice(1, -1).replaceAll("'", "\\'")}'`;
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

const inBrowser = (fileName?: string) => ({
  lines: [
    "import { preprocess, readPixels } from 'tensorlane';",
    '',
    ...(fileName === undefined ? FILMING : fetching(fileName)),
  ],
  needs: `Run it as a module, through a bundler such as Vite${fileName ? `, with ${fileName} beside the page` : ''}.`,
});

/** As `readPixels` does, sharp is told to turn a photo upright, unless it is a WebP, and to ignore its colour profile. */
const inNode = (fileName = SAVED_FRAME) => ({
  lines: [
    "import sharp from 'sharp';",
    "import { preprocess } from 'tensorlane';",
    '',
    `const picture = sharp(${literal(fileName)}, { autoOrient: ${!/\.webp$/i.test(fileName)}, ignoreIcc: true });`,
    'const pixels = await picture.raw().toBuffer({ resolveWithObject: true });',
  ],
  needs: /\.(bmp|ico|hei[cf])$/i.test(fileName)
    ? `sharp cannot read files like ${fileName}. Save the picture as a PNG, and open that here.`
    : `Install sharp, save this as a .mjs file, and run it in a folder that has a picture named ${fileName}.`,
});

/** Returns the function that sets the code. */
export function startCode(): (options: Options, fileName?: string) => void {
  const panel = byId('image-code');
  const hosts = byId('code-host', HTMLFormElement);
  const note = byId('code-note');
  const showCode = codePanel(panel);
  panel.querySelector('h2')?.after(hosts);
  panel.append(note);

  let show = () => {};
  onEdit(hosts, () => show());
  return (options, fileName) => {
    show = () => {
      const { lines, needs } = (valueOf(hosts, 'host') === 'node' ? inNode : inBrowser)(fileName);
      showCode([...lines, ...preprocessing(options)].join('\n'));
      byId('code-needs').textContent = needs;
    };
    show();
  };
}
