// A server in front of the demo's own, which can be told to stall or to fail one download.
const { once } = require('node:events');
const { createServer, get } = require('node:http');
const { serve } = require('../server.js');

/** Serves a site for as long as `use(address, { stall, fail })` takes. Each fault hits the next matching request. */
async function withFlakyServer({ path, ...site }, use) {
  const behind = await serve(site);
  let fault;
  const server = createServer((request, response) => {
    const hit = fault?.pattern.test(request.url) ? fault : undefined;
    if (hit) fault = undefined;
    get(behind.origin + request.url, (answer) => {
      response.writeHead(hit?.status ?? answer.statusCode, answer.headers);
      if (hit?.hold) answer.once('data', (chunk) => response.write(chunk, () => hit.hold(response)));
      else answer.pipe(response);
    }).on('error', () => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  /** Sends the start of a file, and then nothing, until the browser drops the connection. */
  function stall(pattern) {
    const started = new Promise((hold) => (fault = { pattern, hold }));
    return { started, dropped: started.then((response) => once(response, 'close')) };
  }
  const fail = (pattern, status) => void (fault = { pattern, status });

  try {
    return await use(`http://127.0.0.1:${server.address().port}${path}`, { stall, fail });
  } finally {
    server.close();
    server.closeAllConnections();
    behind.close();
  }
}

module.exports = { withFlakyServer };
