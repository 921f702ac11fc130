const { readFileSync } = require('node:fs');
const { join } = require('node:path');

/** The source of the module in a page of docs/ that exports a function of this name. */
function recipeSource(name, file = 'recipes.md') {
  const page = readFileSync(join(__dirname, '../../../docs', file), 'utf8');
  const blocks = Array.from(page.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
  return blocks.find((code) => new RegExp(`function\\*? ${name}\\(`).test(code));
}

module.exports = { recipeSource };
