// Safari's engine, as WebKitGTK. Playwright drives only its own patched build, so this speaks WebDriver.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { serve } = require('./server.js');

async function freePort() {
  const server = await serve({});
  server.close();
  return new URL(server.origin).port;
}

/** Runs in the page. As in the other engines, a console error or an uncaught exception fails the test. */
function settle(start, argument, done) {
  const fail = (problem) => done({ problem });
  addEventListener('error', ({ message }) => fail(`Uncaught: ${message}`));
  console.error = (message) => fail(`Console error: ${message}`);
  (async () => start(argument))().then(
    (result) => done({ json: JSON.stringify(result) }),
    (error) => fail(String(error)),
  );
}

/**
 * Starts WebKitWebDriver on a virtual screen. Each visit has a browser of its own, and its page can only
 * `evaluate`, with an argument and a result that JSON can hold.
 * @param {string} driverPath
 * @param {{ env?: Record<string, string> }} options
 */
async function launchWebKit(driverPath, { env }) {
  const port = await freePort();
  const driver = spawn('xvfb-run', ['--auto-servernum', driverPath, `--port=${port}`], {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, NO_AT_BRIDGE: '1', LIBGL_ALWAYS_SOFTWARE: '1', ...env },
  });
  const exited = once(driver, 'exit');

  async function send(method, path, parameters, signal) {
    const body = parameters && JSON.stringify(parameters);
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body, signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKitWebDriver: ${value.error}: ${value.message}`);
    return value;
  }

  while (!(await send('GET', '/status').catch(() => false))) {
    if (driver.exitCode !== null) throw new Error(`WebKitWebDriver ended with status ${driver.exitCode}`);
    await sleep(50);
  }

  /** About once in 700 times the driver never answers this request, though it answers the next. No page is open yet. */
  function startBrowser() {
    const capabilities = { alwaysMatch: { timeouts: { script: 110_000 } } };
    return send('POST', '/session', { capabilities }, AbortSignal.timeout(30_000)).catch((error) => {
      if (error.name !== 'TimeoutError') throw error;
      return send('POST', '/session', { capabilities });
    });
  }

  async function visit(url, use) {
    const session = `/session/${(await startBrowser()).sessionId}`;
    async function evaluate(inPage, argument) {
      const start = typeof inPage === 'string' ? `() => (${inPage})` : inPage;
      const script = `(${settle})(${start}, arguments[0][0], arguments[1])`;
      const args = [argument === undefined ? [] : [argument]];
      const { problem, json } = await send('POST', `${session}/execute/async`, { script, args });
      if (problem) throw new Error(problem);
      return json == null ? undefined : JSON.parse(json);
    }
    try {
      await send('POST', `${session}/url`, { url });
      // The driver may answer before the page has loaded.
      const loaded = { script: "return origin !== 'null' && document.readyState === 'complete'", args: [] };
      while (!(await send('POST', `${session}/execute/sync`, loaded))) await sleep(20);
      return await use({ evaluate });
    } finally {
      await send('DELETE', session);
    }
  }

  async function close() {
    process.kill(-driver.pid);
    await exited;
  }

  return { visit, close };
}

module.exports = { launchWebKit };
