// npm run test:tensorflow                exchanges TFRecord files with a real TensorFlow
// npm run test:tensorflow -- --update    also has it write the fixtures again
import { build } from '../lib/build.mjs';
import { packageBin } from '../lib/packages.mjs';
import { statusOf } from '../lib/process.mjs';
import { oraclePython } from '../lib/toolchain.mjs';

/** @param {string[]} args */
export default async function testTensorflow(args) {
  await build();
  const env = {
    ...process.env,
    TENSORLANE_PYTHON: await oraclePython('tensorflow'),
    TENSORLANE_UPDATE_FIXTURES: args.includes('--update') ? '1' : '',
    TF_CPP_MIN_LOG_LEVEL: '2',
  };
  const jest = [packageBin('jest'), '--testMatch', '**/tensorflow/*.check.js'];
  return statusOf(process.execPath, jest, { env });
}
