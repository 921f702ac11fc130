const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { transformSync } = require('esbuild');

/** The source of the module in a page of docs/ that exports a function of this name. */
function recipeSource(name, file = 'recipes.md') {
  const page = readFileSync(join(__dirname, '../../../docs', file), 'utf8');
  const blocks = Array.from(page.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
  return blocks.find((code) => new RegExp(`function\\*? ${name}\\(`).test(code));
}

/** That function itself. */
function recipe(name, file) {
  const loaded = { exports: {} };
  new Function('module', 'require', transformSync(recipeSource(name, file), { format: 'cjs' }).code)(
    loaded,
    require,
  );
  return loaded.exports[name];
}

module.exports = { recipe, recipeSource };
