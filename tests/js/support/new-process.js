const { execFile } = require('node:child_process');
const { promisify } = require('node:util');

/** Lets finalizers run, as they do some time after a collection. */
async function collect() {
  for (let round = 0; round < 4; round++) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    gc();
  }
  await new Promise((resolve) => setTimeout(resolve, 5));
}

/** In kibibytes. On Linux, `maxRSS` starts at the size of the parent. */
function peakResident() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(require('node:fs').readFileSync('/proc/self/status', 'utf8'))[1]);
}

/**
 * Runs `program({ tl, collect, input })` in a Node process of its own, for tests that need a fresh heap or that
 * measure the process. It cannot see the caller's variables. The process must end by itself.
 * @returns its result, through JSON, and the most megabytes that were ever resident
 */
async function inNewProcess(program, { input, before = '', flags = [] } = {}) {
  const source = `
    ${before};
    const context = { tl: require('tensorlane'), collect: ${collect}, input: ${JSON.stringify(input)} };
    Promise.resolve((${program})(context)).then((result) => {
      console.log(JSON.stringify({ result, peakMegabytes: ((${peakResident})() * 1024) / 1e6 }));
    });`;
  const options = { cwd: __dirname, timeout: 110_000 };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--expose-gc', ...flags, '--eval', source],
    options,
  );
  return JSON.parse(stdout);
}

module.exports = { collect, inNewProcess };
