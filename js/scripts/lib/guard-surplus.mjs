// JavaScript ignores an argument too many, so an option that a call does not have would pass in silence. This gives
// each public function and method two more parameters, which js/src/runtime/surplus.ts checks. It is done here so that
// no call can forget it, and since a wrapper would slow every call and keep bundlers from dropping unused ones.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { inRoot } from './paths.mjs';

const IMPORT = `import { refuseSurplus } from ${JSON.stringify(inRoot('js/src/runtime/surplus.ts'))};`;

/**
 * The functions of a file that users call: those that are exported, and the methods of Tensor and of exported classes.
 * @param {ts.SourceFile} file
 * @param {string[]} exports
 * @returns {(ts.FunctionDeclaration | ts.MethodDeclaration)[]}
 */
function publicCallsIn(file, exports) {
  /** @type {(node: ts.FunctionDeclaration | ts.ClassDeclaration) => boolean} */
  const isPublic = ({ name, modifiers }) =>
    modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword) === true &&
    name !== undefined &&
    (exports.includes(name.text) || name.text.endsWith('Methods'));
  const classes = file.statements.filter(ts.isClassDeclaration).filter(isPublic);
  return [
    ...file.statements.filter(ts.isFunctionDeclaration).filter(isPublic),
    ...classes.flatMap(({ members }) => members.filter(ts.isMethodDeclaration)),
  ];
}

/**
 * @param {string} path
 * @param {string[]} exports
 */
function guarded(path, exports) {
  let text = readFileSync(path, 'utf8');
  const calls = publicCallsIn(ts.createSourceFile(path, text, ts.ScriptTarget.Latest), exports);
  /** @type {(at: number, added: string) => void} */
  const insert = (at, added) => void (text = text.slice(0, at) + added + text.slice(at));
  // From the end, so that the positions before stay right.
  for (const { name, parameters, body } of calls.sort((a, b) => b.pos - a.pos)) {
    // `dispose` is passed around as a listener, and so may get anything.
    if (!body || !name || !ts.isIdentifier(name) || name.text === 'dispose') continue;
    const last = parameters.at(-1);
    if (last && (last.dotDotDotToken || (ts.isIdentifier(last.name) && last.name.text === 'options')))
      continue;
    insert(
      body.statements.pos,
      `if (surplus !== undefined) refuseSurplus('${name.text}', surplus, collection);`,
    );
    // With a default, the function's `length` stays as it was.
    insert(last?.end ?? parameters.pos, `${last ? ', ' : ''}surplus = undefined, collection`);
  }
  return calls.length > 0 ? IMPORT + text : text;
}

/**
 * @param {string[]} exports the package's public names
 * @returns {import('esbuild').Plugin}
 */
export const guardSurplus = (exports) => ({
  name: 'guard-surplus',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: guarded(path, exports), loader: 'ts' }));
  },
});
