// A whole program that makes the features which are shown, for each place where it can run.
import { objectLiteral, stringLiteral } from '../ui/code.js';
import { BLOCKS_PER_SECOND, LIVE_SECONDS, TAP, UNPROCESSED } from './microphone.js';
import { DECODER_RATE } from './open.js';
import type { Recipe } from './recipes.js';
import sampleSource from './sample.ts?raw';
import type { Clip } from './sound.js';

const LIBRARY_CALL =
  /\b(arange|kaldiFbank|melSpectrogram|openWav|powerToDb|resample|scope|tensor|whisperFeatures)\(/g;

const MICROPHONE = [
  `const audio = ${objectLiteral(UNPROCESSED)};`,
  'const microphone = await navigator.mediaDevices.getUserMedia({ audio });',
  'const context = new AudioContext();',
  `const tap = \`${TAP}\`;`,
  "await context.audioWorklet.addModule(URL.createObjectURL(new Blob([tap], { type: 'text/javascript' })));",
  "const node = new AudioWorkletNode(context, 'tap', { channelCount: 1, channelCountMode: 'explicit' });",
  'context.createMediaStreamSource(microphone).connect(node).connect(context.destination);',
  '',
  'let blocks = [];',
  'node.port.onmessage = ({ data }) => {',
  `  blocks = [...blocks, data].slice(-${LIVE_SECONDS * BLOCKS_PER_SECOND}); // the last ${LIVE_SECONDS} seconds`,
  '  scope(() => {',
  '    const features = featuresOf(tensor(blocks).flatten(), context.sampleRate);',
  '    console.log(features.shape);',
  '  });',
  '};',
];

const fetching = (name: string) => `await (await fetch(${stringLiteral(encodeURIComponent(name))})).blob()`;

const readingWav = ({ start, stop }: Clip, blob: string) => [
  '// This reads only the part that is asked for, so the file can have any length.',
  `const file = await openWav(${blob});`,
  `const { samples, sampleRate } = await file.read(${objectLiteral({ start, stop })});`,
];

const decoding = ({ sound: { name, decodedBytes }, start, stop }: Clip) => [
  `const file = ${fetching(name)};`,
  `const bytes = await file${decodedBytes ? `.slice(0, ${decodedBytes})` : ''}.arrayBuffer();`,
  `const sampleRate = ${DECODER_RATE};`,
  'const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(bytes);',
  'const channels = Array.from({ length: buffer.numberOfChannels }, (_, i) => buffer.getChannelData(i));',
  `const samples = tensor(channels.map((channel) => channel.subarray(${start}, ${stop})));`,
];

function program(recipe: Recipe, main: string[], imports: string[] = []): string {
  const body = [
    'function featuresOf(sound, sampleRate) {',
    `  const wave = resample(sound, { from: sampleRate, to: ${recipe.sampleRate} });`,
    ...recipe.lines.map((line) => `  ${line}`),
    '}',
    '',
    ...main,
  ].join('\n');
  // A file's name is no call, whatever it looks like.
  const calls = body.replace(/'(?:\\.|[^'\\\n])*'/g, '').matchAll(LIBRARY_CALL);
  const names = [...new Set(Array.from(calls, ([, name]) => name))].sort();
  return [...imports, `import { ${names.join(', ')} } from 'tensorlane';`, '', body].join('\n');
}

export function codeFor(clip: Clip, recipe: Recipe): string | Record<string, string> {
  const { name, source } = clip.sound;
  const oneChannel = clip.channel === undefined ? 'mean(0)' : `index(${clip.channel})`;
  const ending = [
    `const features = featuresOf(samples.${oneChannel}, sampleRate);`,
    'console.log(features.shape);',
  ];
  switch (source) {
    case 'microphone':
      return program(recipe, MICROPHONE);
    case 'sample': {
      const makeTune = sampleSource.slice(sampleSource.indexOf('//')).replace('export ', '');
      return program(recipe, [makeTune, 'const { samples, sampleRate } = makeTune();', ...ending]);
    }
    case 'decoder':
      return program(recipe, [...decoding(clip), ...ending]);
    case 'wav': {
      const fromDisk = readingWav(clip, `await openAsBlob(${stringLiteral(name)})`);
      return {
        Browser: program(recipe, [...readingWav(clip, fetching(name)), ...ending]),
        Node: program(recipe, [...fromDisk, ...ending], ["import { openAsBlob } from 'node:fs';"]),
      };
    }
  }
}
