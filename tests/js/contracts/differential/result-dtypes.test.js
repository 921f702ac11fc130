// The dtype that TypeScript declares for a result is the one that the call gives.

const path = require('node:path');
const vm = require('node:vm');
const ts = require('typescript');
const tl = require('tensorlane');
const { ops } = require('./public-names.js');

const FLOATS = ['float16', 'bfloat16', 'float32', 'float64'];
const INTEGERS = [8, 16, 32, 64].flatMap((bits) => [`int${bits}`, `uint${bits}`]);
const DTYPES = ['bool', ...INTEGERS, ...FLOATS];
const SCALARS = ['1', '1n', 'true'];
const OPERANDS = [...DTYPES, ...SCALARS];
const MATRICES = [...DTYPES.map((dtype) => `${dtype}.tril().triu()`), '[[1, 0], [0, 1]]'];
const LINES = [
  ...DTYPES.map((dtype) => `${dtype}.index(0)`),
  '[1, 2]',
  'new Float64Array(2)',
  'new Int16Array(2)',
];

// In the expressions below, the name of a dtype stands for a tensor of ones of that dtype, of shape [2, 2].
const each = (write, firsts = DTYPES) => firsts.flatMap(write);
const pairs = (write, seconds = OPERANDS, firsts = DTYPES) =>
  each((a) => seconds.map((b) => write(a, b)), firsts);
const withArguments =
  (args, suffix = '') =>
  (op) =>
    each((a) => `${a}.${op}(${args})${suffix}`);
const created =
  (...forms) =>
  (op) =>
    forms.flatMap((args) => [`tl.${op}(${args})`, ...each((a) => `tl.${op}(${args}, { dtype: '${a}' })`)]);
const forAll = (names, write) => Object.fromEntries(names.split(' ').map((name) => [name, write]));

/** The calls to try for each op that needs arguments. */
const CALLS = {
  ...forAll(
    'add sub mul div floorDiv mod pow minimum maximum and or xor shiftLeft shiftRight eq ne lt le gt ge',
    (op) => pairs((a, b) => `${a}.${op}(${b})`),
  ),
  ...forAll('rsub rdiv copySign atan2 hypot logAddExp', (op) =>
    pairs((a, b) => `${a}.${op}(${b})`, [...OPERANDS, '[1, 1]']),
  ),
  ...forAll('swapAxes moveAxis', withArguments('0, 1')),
  ...forAll('slidingWindow roll', withArguments('1')),
  put: withArguments('int32, 1, 0'),
  ...forAll('concat stack', (op) => [
    ...pairs((a, b) => `tl.${op}([${a}, ${b}])`, DTYPES),
    ...pairs((a, b) => `tl.${op}([${a}, uint8, ${b}])`, DTYPES),
    ...each((a) => `tl.${op}(${a}.unstack())`),
  ]),
  ...forAll('astype bitcast', (op) => pairs((a, b) => `${a}.tile(4).${op}('${b}')`, DTYPES)),
  ...forAll('index pad tile repeat take expandDims assign', withArguments('1')),
  ...forAll('reshape broadcastTo', withArguments('[1, 2, 2]')),
  ...forAll('zeros ones rand randn', created('[2]')),
  matmul: () => pairs((a, b) => `${a}.matmul(${b})`, DTYPES),
  clip: () => [
    ...pairs((a, b) => `${a}.clip(${b})`),
    ...pairs((a, b) => `${a}.clip(null, ${b})`),
    ...pairs((a, b) => `bool.clip(${a}, ${b})`, OPERANDS, OPERANDS),
  ],
  where: () => pairs((a, b) => `tl.where(bool, ${a}, ${b})`, OPERANDS, OPERANDS),
  full: created(...SCALARS.map((value) => `[2], ${value}`)),
  arange: created('2', '2n', '0, 2', '0, 2n', '0, 2, 1', '0, 2, 1n'),
  linspace: created('0, 1', '0, 1, 2'),
  eye: created('2', '2, 3'),
  T: () => each((a) => `${a}.T`),
  region: withArguments('[0, 0], [1, 1]'),
  split: withArguments('2', '[0]'),
  unstack: withArguments('', '[0]'),
  topk: (op) => ['.values', '.indices'].flatMap((part) => withArguments('1', part)(op)),
  quantize: () => pairs((a, b) => `${a}.quantize({ dtype: '${b}', scale: 1 })`, DTYPES),
  dequantize: () => each((a) => `float32.quantize({ dtype: '${a}', scale: 1 }).dequantize()`),
  normalize: withArguments('{ mean: 0, std: 1 }'),
  takeAlongAxis: withArguments('int32'),
  putAlongAxis: withArguments('int32, 1'),
  compress: withArguments('bool'),

  ...forAll('inv det cholesky pinv', (op) => each((a) => `tl.${op}(${a})`, MATRICES)),
  ...forAll('solve lstsq', (op) => pairs((a, b) => `tl.${op}(${a}, ${b})`, MATRICES, MATRICES)),
  slogdet: () => pairs((a, part) => `tl.slogdet(${a}).${part}`, ['sign', 'logAbsDet'], MATRICES),
  qr: () => pairs((a, part) => `tl.qr(${a}).${part}`, ['q', 'r'], MATRICES),
  einsum: () => [
    ...each((a) => `tl.einsum('ij->i', ${a})`),
    ...pairs((a, b) => `tl.einsum('ij,jk', ${a}, ${b})`, DTYPES),
    ...pairs((a, b) => `tl.einsum('ij,jk,kl', ${a}, uint8, ${b})`, DTYPES),
  ],

  ...forAll('searchSorted isIn', (op) => each((a) => `tl.${op}(${a}, 1)`, LINES)),
  interp: () => pairs((a, b) => `tl.interp(${a}, [0, 1], ${b})`, LINES, [...LINES, '1']),
  unique: () => pairs((a, part) => `tl.unique(${a}).${part}`, ['values', 'counts', 'inverse']),
  histogram: () => pairs((a, part) => `tl.histogram(${a}).${part}`, ['counts', 'edges']),
  bincount: () => ['tl.bincount(uint8)', ...each((a) => `tl.bincount([0, 1], { weights: ${a} })`, LINES)],
  quantile: () => each((a) => `tl.quantile(${a}, 0.5)`),
  median: () => each((a) => `tl.median(${a})`),
  hamming: () => each((a) => `tl.hamming(${a}, ${a})`),
  oneHot: created('int32, 2'),
  meshgrid: () => each((a) => `tl.meshgrid([[1], ${a}])[1]`, LINES),
  padSequences: () => [
    ...each((a) => `tl.padSequences([${a}, ${a}]).values`, [...LINES, '[1n]']),
    ...each((a) => `tl.padSequences([[1], ${a}]).values`, LINES),
    ...each((a) => `tl.padSequences([[1]], { dtype: '${a}' }).values`),
    'tl.padSequences([[1]]).mask',
  ],
};
const WITHOUT_A_TENSOR_RESULT = ['copyTo', 'equals', 'allClose'];

const tensors = Object.fromEntries(DTYPES.map((dtype) => [dtype, tl.ones([2, 2], { dtype })]));

/** The calls of an op that the library accepts, each with the dtype that it gives. */
function realDTypes(op) {
  return (CALLS[op] ?? withArguments(''))(op).flatMap((call) => {
    const run = vm.compileFunction(`return ${call}.dtype`, ['tl', ...DTYPES]);
    try {
      return [{ call, dtype: tl.scope(() => run(tl, ...Object.values(tensors))) }];
    } catch (error) {
      return error.code === 'dtype' ? [] : [{ call, dtype: `"${error.message}"` }];
    }
  });
}

/** Compiles the calls, a line each. Returns the declared dtype of each, or the compiler's complaint. */
function declaredDTypes(calls) {
  const file = path.join(__dirname, 'calls.ts');
  const declarations = DTYPES.map((dtype) => `${dtype}: tl.Tensor<'${dtype}'>`).join(', ');
  const head = `import * as tl from '../../../../js/src/index.js'; declare const ${declarations};`;
  const text = [head, ...calls.map((call) => `${call}.dtype;`)].join('\n');

  const options = { strict: true, target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve, types: [] };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (path.resolve(name) === file ? text : readFile(name));
  const program = ts.createProgram([file], options, host);
  const [source, checker] = [program.getSourceFile(file), program.getTypeChecker()];

  const declared = new Map();
  for (const { start, messageText } of program.getSemanticDiagnostics(source)) {
    const { line } = source.getLineAndCharacterOfPosition(start);
    declared.set(calls[line - 1], ts.flattenDiagnosticMessageText(messageText, ' '));
  }
  source.statements.filter(ts.isExpressionStatement).forEach(({ expression }, i) => {
    const type = checker.getTypeAtLocation(expression);
    if (!declared.has(calls[i])) declared.set(calls[i], type.value ?? checker.typeToString(type));
  });
  return declared;
}

const checked = ops.filter((op) => !WITHOUT_A_TENSOR_RESULT.includes(op));
let real, declared;

beforeAll(() => {
  real = new Map(checked.map((op) => [op, realDTypes(op)]));
  declared = declaredDTypes([...real.values()].flat().map(({ call }) => call));
});

test.each(checked)('%s', (op) => {
  expect(real.get(op).length).toBeGreaterThan(0);
  const wrong = real.get(op).filter(({ call, dtype }) => declared.get(call) !== dtype);
  expect(wrong.map(({ call, dtype }) => `${call} is ${dtype}, declared ${declared.get(call)}`)).toEqual([]);
});
