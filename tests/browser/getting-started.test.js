// Follows docs/getting-started.md, with its own commands and files. What they would download is made or copied here.
const { cpSync, readFileSync, symlinkSync } = require('node:fs');
const { basename, join } = require('node:path');
const { tensor } = require('tensorlane');
const { ROOT, tool, useProject } = require('../package/project.js');
const { python } = require('../reference/python.js');
const { useBrowser } = require('./harness.js');
const { withViteServer } = require('./vite.js');

const manual = readFileSync(join(ROOT, 'docs/getting-started.md'), 'utf8');
const blocks = (pattern) => Array.from(manual.matchAll(pattern), (match) => match.slice(1));
const commands = blocks(/^```sh\n(.*?)\n```$/gms).flatMap(([lines]) => lines.split('\n'));
const files = Object.fromEntries(blocks(/^```\w+ file=(\S+)\n(.*?)^```$/gms));

/** The model takes what MobileNetV2 takes, and scores each colour by its mean. */
const MODEL = { op: 'ReduceMean', attributes: { axes: [2, 3], keepdims: 0 } };
const LABELS = 'n01 red, crimson\nn02 leaf green\nn03 blue, navy, azure\n';
const NAMES = ['red', 'leaf green', 'blue'];

/** Two pictures in turn, each with green sides that the crop must cut off. */
const [WIDTH, HEIGHT, SIDE] = [640, 480, 96];
const SCENES = [
  [170, 110, 60],
  [110, 50, 160],
].map((middle) => {
  const colourAt = (x) => (x < SIDE || x >= WIDTH - SIDE ? [0, 255, 0] : middle);
  return Uint8Array.from(
    { length: HEIGHT * WIDTH * 3 },
    (_, i) => colourAt(Math.floor(i / 3) % WIDTH)[i % 3],
  );
});

/** The answer for a scene, from torchvision's input. */
async function answerFor(scene) {
  const input = await python('images').imagenet(tensor(scene, { shape: [HEIGHT, WIDTH, 3] }));
  const sum = (values) => values.reduce((a, b) => a + b);
  const [planes] = input.toTensor().toArray();
  const odds = planes.map((plane) => Math.exp(sum(plane.flat()) / 224 ** 2));
  return odds.map((each, i) => [(100 * each) / sum(odds), NAMES[i]]).sort(([a], [b]) => b - a);
}

/** Half a second of a scene in a Y4M file: planes of BT.601 Y, U and V, the last two at half the size. */
function film(scene) {
  const plane = (step, offset, ...weights) =>
    Uint8Array.from({ length: (WIDTH * HEIGHT) / step ** 2 }, (_, i) => {
      const pixel = 3 * ((i * step) % WIDTH);
      return Math.round(weights.reduce((sum, weight, k) => sum + (weight * scene[pixel + k]) / 255, offset));
    });
  const y = plane(1, 16, 65.481, 128.553, 24.966);
  const [u, v] = [plane(2, 128, -37.797, -74.203, 112), plane(2, 128, 112, -93.786, -18.214)];
  return Array(5).fill(Buffer.concat([Buffer.from('FRAME\n'), y, u, v]));
}

const outer = useProject();
const launchOptions = { args: ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'] };
beforeAll(() => {
  const header = Buffer.from(`YUV4MPEG2 W${WIDTH} H${HEIGHT} F10:1 Ip C420\n`);
  outer.write({ 'camera.y4m': Buffer.concat([header, ...SCENES.flatMap(film)]) });
  launchOptions.args.push(`--use-file-for-fake-video-capture=${outer.path('camera.y4m')}`);
});
const browser = useBrowser('chromium', launchOptions);

/** The page's `cd` moves this one. */
const app = Object.create(outer);

function install(names) {
  const isTarball = (name) => name.endsWith('.tgz');
  expect(names.filter(isTarball)).toEqual([`path/to/${basename(outer.tarball)}`]);
  app.run('npm', ['install', '--offline', '--no-audit', outer.tarball]);
  for (const name of names.filter((each) => !isTarball(each))) {
    const [from, to] = [join(ROOT, 'node_modules', name), app.path('node_modules', name)];
    // Vite needs its dependencies beside it. The runtime must be a copy, since Vite serves no file outside the app.
    if (name === 'vite') symlinkSync(from, to);
    else cpSync(from, to, { recursive: true });
  }
}

async function download(path, url) {
  const { oneNodeModel } = await import('../bench/onnx-model.mjs');
  const model = oneNodeModel(MODEL, [{ dtype: 'float32', shape: [1, 3, 224, 224] }]);
  app.write({ [path]: url.endsWith('.onnx') ? model : LABELS });
}

function follow(command) {
  const [program, ...args] = command.split(' ');
  if (program === 'cd') return (app.folder = app.path(args[0]));
  if (program === 'curl') return download(...args.slice(args.indexOf('-o') + 1));
  if (command.startsWith('npm install')) return install(args.slice(1));
  return app.run(program, args);
}

const viteRuns = commands
  .filter((line) => line.startsWith('npx vite'))
  .map((line) => line.split(' ').slice(2));
const [serveArgs, buildArgs] = viteRuns;

let answers;
beforeAll(async () => {
  for (const command of commands.slice(0, -viteRuns.length)) await follow(command);
  app.write(files);
  answers = await Promise.all(SCENES.map(answerFor));
});

/** The page rounds to whole percent, and the camera's YUV moves a colour by a level or two. */
const shows = (answer) => {
  const lines = document.querySelector('pre').textContent.split('\n');
  return answer.every(([percent, name], i) => {
    const [, shownPercent, shownName] = /^(\d+)% (.*)$/.exec(lines[i]) ?? [];
    return shownName === name && Math.abs(shownPercent - percent) < 1.5;
  });
};

async function expectEachAnswer(page) {
  await page.getByText('Loading').waitFor({ state: 'detached', timeout: 60_000 });
  expect(await page.textContent('pre')).toMatch(/^(\d+% .+\n?){3}$/);
  for (const answer of answers) await page.waitForFunction(shows, answer);
}

test('the dev server shows the answer for each scene', () =>
  withViteServer(app.folder, serveArgs, (address) =>
    browser.visit(address, expectEachAnswer, { expectedErrors: /favicon\.ico/ }),
  ));

test('so does the built app', async () => {
  app.run(tool('vite'), buildArgs);
  await browser.withPage({ folders: { '/': app.path('dist') } }, expectEachAnswer);
});
