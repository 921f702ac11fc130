// Finds or installs the compilers, the Python oracles, Bun and Deno. Each is a conda-forge prefix in the user's cache.
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { withLock } from './lock.mjs';
import { cacheFolder } from './paths.mjs';
import { capture, CommandError, findOnPath, progress, run } from './process.mjs';
import { digest, isCurrent, unlessCurrent } from './stamps.mjs';

const EMSCRIPTEN = '4.0.9';
const LLVM = '21.1.8';
const BUILD_TOOLS = ['cmake=4.4', 'ninja=1.13'];

const PREFIXES = {
  emscripten: [`emscripten=${EMSCRIPTEN}`, ...BUILD_TOOLS],
  // The emscripten package pins Binaryen 117, which lacks options that an optimised link passes.
  binaryen: ['binaryen=121'],
  native: [
    ...['clangxx', 'compiler-rt', 'clang-tools', 'lld', 'llvm-tools'].map((name) => `${name}=${LLVM}`),
    'gtest=1.18',
    ...BUILD_TOOLS,
  ],
  oracles: [
    'python=3.12',
    'numpy=2.5.4',
    'pillow=12.3.0',
    'ml_dtypes=0.5.4',
    'safetensors=0.8.0',
    'pytorch-cpu=2.13.0',
    'torchvision=0.28.0',
    'scipy=1.18.1',
    'mpmath=1.4.1',
  ],
  // OpenCV's build and PyTorch's need different versions of protobuf, so they cannot share a prefix.
  opencv: [
    'python=3.12',
    'numpy=2.5.4',
    'pillow=12.3.0',
    'scipy=1.18.1',
    'py-opencv=4.13.0=headless*',
    'scikit-image=0.26.0',
    'shapely=2.2.0',
    // For its fonts.
    'matplotlib-base=3.11',
  ],
  // What makes a model's input in Python. torchaudio needs an older PyTorch than the other oracles use.
  processors: [
    'python=3.12',
    'numpy=2.5.4',
    'pillow=12.3.0',
    'pytorch-cpu=2.10.0',
    'torchvision=0.25.0',
    'torchaudio=2.10.0',
    'transformers=5.17.0',
    'librosa=1.0.0',
    'pysoundfile=0.14.0',
  ],
  tensorflow: ['python=3.12', 'tensorflow-cpu=2.19.1'],
  bun: ['bun=1.3.11'],
  deno: ['deno=2.8.0'],
};

/**
 * @typedef {object} Toolchain
 * @property {string} id changes whenever the compiler does
 * @property {NodeJS.ProcessEnv} env the environment to run its programs in
 */

const findInstaller = () => ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);

/**
 * @param {keyof typeof PREFIXES} name
 * @returns {Promise<string | undefined>} the prefix, unless it is absent and nothing can install it
 */
async function condaPrefix(name) {
  const packages = PREFIXES[name];
  const key = digest(packages);
  const prefix = join(cacheFolder, `${name}-${key.slice(0, 12)}`);
  const stamp = join(prefix, '.installed');
  if (isCurrent(stamp, key)) return prefix;

  const installer = findInstaller();
  if (!installer) return undefined;
  // A prefix has its own path built in, so it cannot be made elsewhere and renamed when complete.
  await withLock(prefix, () =>
    unlessCurrent(stamp, key, async () => {
      progress(`Installing ${packages.join(' ')} into ${prefix} (once per user)`);
      rmSync(prefix, { recursive: true, force: true });
      const channel = ['--override-channels', '--channel', 'conda-forge'];
      await run(installer, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...packages]);
    }),
  );
  return prefix;
}

/**
 * @param {string} prefix
 * @param {NodeJS.ProcessEnv} variables
 * @returns {Toolchain}
 */
function toolchainIn(prefix, variables) {
  const PATH = join(prefix, 'bin') + delimiter + process.env.PATH;
  return { id: prefix, env: { ...process.env, PATH, ...variables } };
}

/**
 * @param {string} purpose
 * @param {string} alternative
 */
const missing = (purpose, alternative) =>
  new CommandError(`${purpose} needs micromamba, mamba or conda on PATH, or else ${alternative}.`);

/** @returns {Promise<Toolchain | undefined>} */
async function emscriptenOnPath() {
  const emcc = findOnPath('emcc');
  if (!emcc || !findOnPath('cmake') || !findOnPath('ninja')) return undefined;
  const version = (await capture(emcc, ['-dumpversion'])).stdout.trim();
  const isRecent = version.localeCompare(EMSCRIPTEN, 'en', { numeric: true }) >= 0;
  return isRecent ? { id: `${emcc} ${version}`, env: process.env } : undefined;
}

/**
 * Emscripten, CMake and Ninja.
 * @returns {Promise<Toolchain>}
 */
export async function wasmToolchain() {
  const installed = await emscriptenOnPath();
  if (installed) return installed;
  const emscripten = await condaPrefix('emscripten');
  const binaryen = await condaPrefix('binaryen');
  if (emscripten && binaryen) return toolchainIn(emscripten, { EM_BINARYEN_ROOT: binaryen });
  throw missing('Building the wasm module', `emcc (Emscripten ${EMSCRIPTEN} or newer), cmake and ninja`);
}

/**
 * Clang with its sanitizers, clang-tidy, clang-format, GoogleTest, CMake and Ninja.
 * @param {string[]} programs those of them that the caller runs
 * @returns {Promise<Toolchain>}
 */
export async function nativeToolchain(programs) {
  const prefix = await condaPrefix('native');
  if (prefix) {
    const LDFLAGS = process.platform === 'linux' ? '-fuse-ld=lld' : '';
    return toolchainIn(prefix, { CXX: 'clang++', CMAKE_PREFIX_PATH: prefix, LDFLAGS });
  }
  const absent = programs.filter((name) => !findOnPath(name));
  if (absent.length > 0) throw missing('Checking the C++ code', absent.join(', '));
  return { id: 'system', env: { CXX: 'clang++', ...process.env } };
}

/** The variable that names each Python, to the tests, and to these scripts if the user has their own. */
const PYTHON_VARIABLES = {
  oracles: 'TENSORLANE_PYTHON',
  opencv: 'TENSORLANE_OPENCV_PYTHON',
  processors: 'TENSORLANE_PROCESSORS_PYTHON',
  tensorflow: 'TENSORLANE_TENSORFLOW_PYTHON',
};

/**
 * A Python with libraries that tests compare against.
 * @param {keyof typeof PYTHON_VARIABLES} name
 */
export async function oraclePython(name = 'oracles') {
  const given = process.env[PYTHON_VARIABLES[name]];
  if (given) return given;
  const prefix = await condaPrefix(name);
  if (prefix) return join(prefix, 'bin/python');
  const packages = PREFIXES[name].slice(1).join(' ');
  throw missing('Testing', `${PYTHON_VARIABLES[name]} set to a Python with ${packages}`);
}

/**
 * Another runtime that the package is tested in.
 * @param {'bun' | 'deno'} name
 */
export async function otherRuntime(name) {
  const prefix = await condaPrefix(name);
  const program = prefix ? join(prefix, 'bin', name) : findOnPath(name);
  if (program) return program;
  throw missing('Testing the package', name);
}
