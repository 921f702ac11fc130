import { build } from '../lib/build.mjs';
import { statusOf } from '../lib/process.mjs';

/** @param {string[]} args */
export default async function benchOcr(args) {
  await build({ declarations: false });
  return statusOf(process.execPath, ['tests/bench/ocr.mjs', ...args]);
}
