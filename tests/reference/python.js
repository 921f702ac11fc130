const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const readline = require('node:readline');
const { Tensor } = require('tensorlane');
const { ARRAY_TYPES, NdArray } = require('./nd-array.js');

const tagOf = (value) => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** The dtype of a bare typed array: the integer one, where several dtypes share a class. */
function dtypeOfArray(array) {
  const tag = tagOf(array).replace('Clamped', '');
  return Object.keys(ARRAY_TYPES).find((dtype) => dtype !== 'bool' && ARRAY_TYPES[dtype].name === tag);
}

function encode(value) {
  if (value instanceof Tensor) return encode(NdArray.of(value));
  if (value instanceof NdArray) {
    const { dtype, shape } = value;
    return { $array: dtype === 'string' ? value.data : value.bytes.toString('base64'), dtype, shape };
  }
  if (Buffer.isBuffer(value)) return { $bytes: value.toString('base64') };
  if (ArrayBuffer.isView(value)) return encode(new NdArray(dtypeOfArray(value), [value.length], value));
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: '-0' };
  // Python would read a large whole number as an integer of those digits, which is another value.
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
    return { $number: String(value) };
  if (Array.isArray(value)) return value.map(encode);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, encode(item)]));
}

function decode(_key, value) {
  if (typeof value !== 'object' || value === null) return value;
  if ('$array' in value) {
    const { $array: data, dtype, shape } = value;
    if (dtype === 'string') return new NdArray(dtype, shape, data);
    return NdArray.fromBytes(dtype, shape, Buffer.from(data, 'base64'));
  }
  if ('$bytes' in value) return Buffer.from(value.$bytes, 'base64');
  if ('$bigint' in value) return BigInt(value.$bigint);
  if ('$number' in value) return Number(value.$number);
  return value;
}

class Interpreter {
  #process;
  #closed;
  #replies;

  constructor(program) {
    this.#process = spawn(program, [path.join(__dirname, 'bridge.py')], {
      stdio: ['pipe', 'pipe', 'inherit'],
      // On some Intel processors, MKL's own choice of Fourier transform has twenty times the error of the one that all can run.
      env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', MKL_CBWR: 'COMPATIBLE' },
    });
    this.#closed = once(this.#process, 'close');
    this.#replies = readline.createInterface({ input: this.#process.stdout })[Symbol.asyncIterator]();
  }

  async call(module, name, args) {
    this.#process.stdin.write(`${JSON.stringify([module, name, encode(args)])}\n`);
    const { value: line, done } = await this.#replies.next();
    if (done) throw new Error(`Python ended during ${module}.${name}`);
    const { result, error } = JSON.parse(line, decode);
    if (error) throw new Error(error);
    return result;
  }

  async close() {
    this.#process.stdin.end();
    await this.#closed;
  }
}

const interpreters = {};
afterAll(() => Promise.all(Object.values(interpreters).map((interpreter) => interpreter.close())));

/**
 * The functions of a Python module, as async functions: `await python('numpy').add(a, b)`. The module is a file
 * in this folder or an installed one. A test file has one process of each Python, started by its first call.
 *
 * | JavaScript                   | Python                                          | and back                 |
 * | ---------------------------- | ----------------------------------------------- | ------------------------ |
 * | NdArray, Tensor, typed array | ndarray                                         | NdArray                  |
 * | Buffer                       | bytes                                           | Buffer                   |
 * | number                       | int if whole, else float (NaN, -0 and infinity) | number                   |
 * | bigint                       | int                                             | number, or bigint > 2^53 |
 *
 * NumPy's scalars come back as plain values; `np.asarray` keeps them arrays. An exception rejects the call.
 */
function python(module, program = process.env.TENSORLANE_PYTHON) {
  const call = (name, args) => (interpreters[program] ??= new Interpreter(program)).call(module, name, args);
  return new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...args) =>
          call(name, args),
    },
  );
}

/** As {@link python}, in the Python that has OpenCV, scikit-image and Shapely, and no PyTorch. */
const opencvPython = (module) => python(module, process.env.TENSORLANE_OPENCV_PYTHON);

/** As {@link python}, in the Python that has transformers, torchaudio, librosa and soundfile. */
const processorsPython = (module) => python(module, process.env.TENSORLANE_PROCESSORS_PYTHON);

module.exports = { NdArray, opencvPython, processorsPython, python };
