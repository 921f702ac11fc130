// node tests/promises/declarations.mjs <dist/types>                  prints the record of a release
// node tests/promises/declarations.mjs <dist/types> <record.json>    prints what it drops or narrows of that record
//
// A record holds the text of every public declaration, and of every type that one of them names. A declaration is kept
// if its text is the same, or if the compiler proves that it takes all that it took, and gives what it gave. A type that
// works out a dtype is kept if it gives the same for every dtype for which it gave one.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';

const OPTIONS = { lib: ['lib.es2022.d.ts', 'lib.esnext.disposable.d.ts'], types: [], strict: true };
/** No call gives one of these, so their read-only and required members may widen as optional ones may. */
const ONLY_TAKEN = /^(OnnxRuntime|PackedPixels|YuvPixels|YuvPlane|\w+Options)\./;
const printer = ts.createPrinter({ removeComments: true });

const print = (node) =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^(export |declare )+/, '')
    .replace(/import\(["'].*?["']\)\./g, '')
    .replace(/\s+/g, ' ');

const isPublic = (node) =>
  !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
  !(node.name && ts.isPrivateIdentifier(node.name));

/** The declarations by name: `zeros`, `Tensor.reshape`, `TensorInfo.static hog`, `type Operand`. */
function declarationsIn(index) {
  const program = ts.createProgram([index], OPTIONS);
  const checker = program.getTypeChecker();
  const found = new Map();
  const seen = new Set();
  const isOwn = (node) => !program.isSourceFileDefaultLibrary(node.getSourceFile());
  const resolved = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  function followNames(node) {
    const name = node.typeName ?? node.exprName ?? node.qualifier;
    const symbol = name && checker.getSymbolAtLocation(name);
    if (symbol) addSymbol(resolved(symbol));
    ts.forEachChild(node, followNames);
  }

  function add(key, nodes) {
    const shown = nodes.filter((node) => isOwn(node) && isPublic(node));
    if (shown.length > 0) found.set(key, shown);
    shown.forEach(followNames);
  }

  function addSymbol(symbol) {
    if (seen.has(symbol) || !symbol.declarations?.every(isOwn)) return;
    seen.add(symbol);
    const { name, flags, declarations } = symbol;
    add(
      name,
      declarations.filter((node) => ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node)),
    );
    add(`type ${name}`, declarations.filter(ts.isTypeAliasDeclaration));
    if (!(flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return;
    const addMembers = (prefix, members) => {
      for (const { declarations: nodes = [] } of members)
        add(`${name}.${prefix}${nodes[0]?.name?.getText() ?? 'new'}`, nodes);
    };
    addMembers('', checker.getDeclaredTypeOfSymbol(symbol).getProperties());
    addMembers(
      '',
      [ts.InternalSymbolName.Constructor, ts.InternalSymbolName.New].flatMap(
        (key) => symbol.members.get(key) ?? [],
      ),
    );
    if (flags & ts.SymbolFlags.Class) addMembers('static ', checker.getTypeOfSymbol(symbol).getProperties());
  }

  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(index)));
  for (const symbol of exported) addSymbol(resolved(symbol));
  return { exports: exported.map(({ name }) => name).sort(), found };
}

/** A declaration's text as a type that can be compared, or nothing if only the same text will do. */
function asType(text) {
  const signature = /^(?:function |static )?\w+([<(].*);$/.exec(text);
  // A type literal cannot return `this`, so a mark stands for it.
  if (signature) return { given: `{ ${signature[1].replace(/: this$/, ": 'this'")} }` };
  const accepted = /^(?:type \w+ =|\w+\?:) (.*);$/.exec(text);
  return accepted ? { accepted: accepted[1] } : undefined;
}

const DTYPES = [
  ...'bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64'.split(' '),
  ...'float8e4m3fn float8e5m2 int4 uint4 nf4 uint2 uint1 string'.split(' '),
]
  .map((name) => `'${name}'`)
  .concat('DType', "'uint8' | 'float32'");

const combinations = ([first, ...rest]) =>
  first ? combinations(rest).flatMap((others) => first.map((each) => [each, ...others])) : [[]];

/** What a type parameter is tried with, by its constraint. One without any is an operand. */
const TYPE_ARGUMENTS = {
  DType: DTYPES,
  'readonly Tensor[]': [
    ...DTYPES.flatMap((dtype) => [`[Tensor<${dtype}>]`, `Tensor<${dtype}>[]`]),
    ...combinations([DTYPES, DTYPES]).map(([a, b]) => `[Tensor<${a}>, Tensor<${b}>]`),
    ...DTYPES.map((dtype) => `[Tensor<'uint8'>, Tensor<${dtype}>, Tensor<'float16'>]`),
  ],
  undefined: ['number', 'bigint', 'boolean'].concat(
    ["'bool'", "'uint8'", "'int64'", "'float16'", "'float32'", 'DType'].map((dtype) => `Tensor<${dtype}>`),
  ),
};

/** Source that compiles only if today's generic type and the released one agree on all of those. */
function proofByCases(released, [node], id) {
  const cases = node.typeParameters.map(({ constraint }) => TYPE_ARGUMENTS[constraint && print(constraint)]);
  const { text: name } = node.name;
  // Every case gives all the arguments, so none would show a change of their defaults.
  const head = `type ${name}<${node.typeParameters.map(print).join(', ')}> =`;
  if (cases.includes(undefined) || !released.startsWith(head)) return undefined;
  const pairs = combinations(cases).map((args) => `Same${id}<${name}<${args}>, Released${id}<${args}>>`);
  return `${released.replace(name, `Released${id}`)}
    type Same${id}<A, B> = [B] extends [never] ? true : 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
    type Holds${id}<Truth extends true> = Truth; type Proof${id} = Holds${id}<${pairs.join(' | ')}>;`;
}

/** Source that compiles beside today's declaration only if that is as wide as the released one. */
function proofOf(released, nodes, id, isOnlyTaken) {
  if (ts.isTypeAliasDeclaration(nodes[0]) && nodes[0].typeParameters)
    return proofByCases(released, nodes, id);
  const wasRequired = /^(readonly )?\w+:/.test(released);
  const loosened = (text) => text.replace(/^readonly /, '').replace(/^\w+(?=:)/, wasRequired ? '$&?' : '$&');
  const typeOf = (text) => asType(isOnlyTaken ? loosened(text) : text);
  const before = typeOf(released);
  const today = nodes.map((node) => typeOf(print(node)));
  const side = before?.given ? 'given' : 'accepted';
  if (!before || !today.every((type) => type?.[side])) return undefined;
  const now = today.map((type) => type[side]).join(' & ');
  const [narrow, wide] = before.given ? [now, before.given] : [before.accepted, now];
  const parameters = nodes[0].parent.typeParameters?.map(print).join(', ');
  const head = parameters ? `<${parameters}>` : '';
  return `type Fits${id}<A extends B, B> = A; type Proof${id}${head} = Fits${id}<${narrow}, ${wide}>;`;
}

function breaksOf(index, record) {
  const { exports, found } = declarationsIn(index);
  const breaks = record.exports
    .filter((name) => !exports.includes(name))
    .map((name) => `${name} is not exported`);
  const proofs = new Map();
  for (const [key, texts] of Object.entries(record.declarations)) {
    const nodes = found.get(key);
    for (const text of texts) {
      if (nodes?.some((node) => print(node) === text)) continue;
      const proof = nodes && proofOf(text, nodes, proofs.size, ONLY_TAKEN.test(key));
      if (proof) proofs.set(proof, { key, file: nodes[0].getSourceFile().fileName });
      else breaks.push(`${key} is ${nodes ? 'changed' : 'gone'}`);
    }
  }
  const released = Object.keys(record.declarations);
  for (const [key, [node]] of found) {
    const [owner] = key.split('.');
    const isNewDemand = /Options\./.test(key) && !node.questionToken && !released.includes(key);
    if (isNewDemand && released.some((each) => each.startsWith(`${owner}.`)))
      breaks.push(`${key} is required`);
  }

  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (name) =>
    [
      ts.sys.readFile(name),
      ...[...proofs].filter(([, { file }]) => file === name).map(([proof]) => proof),
    ].join('\n');
  const program = ts.createProgram([index], OPTIONS, host);
  for (const [proof, { key, file }] of proofs) {
    const source = program.getSourceFile(file);
    const at = source.text.indexOf(proof);
    const errors = program.getSemanticDiagnostics(source);
    if (errors.some(({ start }) => start >= at && start < at + proof.length))
      breaks.push(`${key} is narrowed`);
  }
  return breaks;
}

function recordOf(index) {
  const { exports, found } = declarationsIn(index);
  const keys = [...found.keys()].sort();
  return { exports, declarations: Object.fromEntries(keys.map((key) => [key, found.get(key).map(print)])) };
}

const [folder, recordFile] = process.argv.slice(2);
const index = resolve(join(folder, 'index.d.ts'));
const result = recordFile ? breaksOf(index, JSON.parse(readFileSync(recordFile, 'utf8'))) : recordOf(index);
console.log(JSON.stringify(result, null, 1));
