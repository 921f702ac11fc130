// Runs the package in workerd, the runtime of Cloudflare Workers. `workerd test` opens no socket.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { default: workerd } = require('workerd');
const { ROOT, SUM, EXPECTED_SUM, useProject } = require('../project.js');

const project = useProject({ empty: true });

/** What a handler prints, after `warmUp` ran at the top level. */
function outputOf(date, warmUp) {
  project.write({
    'tensorlane.mjs': readFileSync(join(ROOT, 'dist/index.mjs'), 'utf8'),
    'main.mjs': `
      import * as tl from './tensorlane.mjs';
      const attempt = (work) => {
        try {
          return work();
        } catch (error) {
          return error.code + ' ' + error.message;
        }
      };
      attempt(() => ${warmUp});
      export default { test: () => console.log(attempt(() => ${SUM} + tl.writeNpy(tl.zeros([1])).length)) };`,
    'worker.capnp': `
      using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [(name = "main", worker = (compatibilityDate = "${date}", modules = [
        (name = "main.mjs", esModule = embed "main.mjs"), (name = "tensorlane.mjs", esModule = embed "tensorlane.mjs")]))]);`,
  });
  return project.run(workerd, ['test', 'worker.capnp']);
}

const EACH_FAMILY = 'tl.writeNpy(tl.zeros([1]))';

test('it runs once its functions have been called at the top level', () => {
  expect(outputOf('2025-06-01', EACH_FAMILY)).toBe(`${EXPECTED_SUM}132`);
});

test.each([
  ['without a first call', '2025-06-01', '0'],
  ['without one of this family', '2025-06-01', 'tl.zeros([1])'],
  ['at an earlier date', '2025-05-31', EACH_FAMILY],
  ['at a date before FinalizationRegistry', '2024-01-01', EACH_FAMILY],
])('it tells the reason %s', (_, date, warmUp) => {
  expect(outputOf(date, warmUp)).toMatch(
    /^unsupported tensorlane cannot start: Cloudflare Workers .* top level.* 2025-06-01/,
  );
});
