// Runs the main job as `npm start` does, in a folder of the test file's own.
const { execFile } = require('node:child_process');
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const EXAMPLES = join(__dirname, '../../../js/examples');
const folder = mkdtempSync(join(tmpdir(), 'tensorlane-ocr-'));
afterAll(() => rmSync(folder, { recursive: true }));

function ocr(...args) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [join(EXAMPLES, 'ocr.mjs'), ...args],
      { cwd: folder },
      (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

async function ocrOf(name, contents) {
  writeFileSync(join(folder, name), await contents);
  return ocr(name);
}

/** The lines that a run which went well has printed. */
function linesOf({ status, stdout, stderr }) {
  expect([status, stderr]).toEqual([0, '']);
  return Array.from(stdout.matchAll(/^(\d+)x(\d+) at \((\d+), (\d+)\) +([\d.]+) {2}(.*)$/gm), (row) => {
    const [width, height, x, y, confidence] = row.slice(1).map(Number);
    return { width, height, x, y, confidence, text: row[6] };
  });
}

module.exports = { EXAMPLES, linesOf, ocr, ocrOf };
