// Runs workloads in Chromium.

import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { findBrowsers } from '../../js/scripts/lib/browsers.mjs';
import { serve } from '../browser/server.js';

const here = fileURLToPath(new URL('.', import.meta.url));

const PAGE_SCRIPT = `
  import { measure } from './measure.mjs';
  import { peers } from './peers.mjs';
  import { groups } from './workloads/index.mjs';
  globalThis.measureOne = ({ group, name, rounds }) =>
    measure(groups[group].find((workload) => workload.name === name), peers, rounds);`;

export async function openChromium() {
  const { env, advice } = findBrowsers();
  if (!env.TENSORLANE_CHROMIUM) throw new Error(`Chromium is missing: ${advice[0]}.`);
  const { outputFiles } = await build({
    stdin: { contents: PAGE_SCRIPT, resolveDir: here },
    bundle: true,
    format: 'esm',
    external: ['*.node.mjs', 'node:*', 'fs', 'path', 'os', 'perf_hooks', 'worker_threads'],
    write: false,
    logLevel: 'error',
  });
  const site = {
    files: {
      '/index.html': '<script type="module" src="/bench.mjs"></script>',
      '/bench.mjs': outputFiles[0].text,
    },
    folders: { '/peers/': `${here}node_modules`, '/dist/': `${here}../../dist` },
  };
  const browser = await chromium.launch({ executablePath: env.TENSORLANE_CHROMIUM });

  async function measure({ group, name, needs }, rounds) {
    // Only the rows about threads are isolated: in an isolated page, some peers start threads of their own.
    const server = await serve({ ...site, isolated: needs === 'threads' });
    const page = await browser.newPage();
    try {
      await page.goto(server.origin);
      return await page.evaluate((row) => globalThis.measureOne(row), { group, name, rounds });
    } finally {
      await page.close();
      server.close();
    }
  }
  return { engine: `Chromium ${browser.version()}`, measure, close: () => browser.close() };
}
