const { readFileSync } = require('node:fs');
const { join } = require('node:path');

/** The source of the module in docs/recipes.md that exports a function of this name. */
function recipeSource(name) {
  const page = readFileSync(join(__dirname, '../../../docs/recipes.md'), 'utf8');
  const blocks = Array.from(page.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
  return blocks.find((code) => code.includes(`function ${name}(`));
}

module.exports = { recipeSource };
