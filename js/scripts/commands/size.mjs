import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { build } from '../lib/build.mjs';
import { root } from '../lib/paths.mjs';
import { CommandError } from '../lib/process.mjs';

/** What an application imports, and the most kilobytes that it may then send to its visitors. */
const LIMITS = {
  '{ tensor, zeros }': 215,
  '{ tensor, zeros, readNpy }': 245,
  '{ tensor, zeros, whisperFeatures }': 255,
  '{ tensor, zeros, preprocess, nms }': 290,
  '{ tensor, zeros, solve, svd, einsum }': 245,
  '{ tensor, zeros, sampleLogits }': 245,
  '{ tensor, zeros, useRelaxedSimd }': 215,
  '* as everything': 420,
};

/** @param {string} imports */
async function gzippedKilobytes(imports) {
  const { outputFiles } = await esbuild.build({
    stdin: {
      contents: `import ${imports} from 'tensorlane'; use(${imports.replace('* as ', '')});`,
      resolveDir: root,
    },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}

export default async function size() {
  await build({ development: false, declarations: false });
  const over = [];
  for (const [imports, limit] of Object.entries(LIMITS)) {
    const kilobytes = await gzippedKilobytes(imports);
    console.log(`import ${imports}: ${kilobytes.toFixed(1)} kB minified and gzipped, of ${limit}`);
    if (kilobytes > limit) over.push(imports);
  }
  if (over.length > 0) throw new CommandError(`Over the limit: ${over.join('; ')}.`);
}
