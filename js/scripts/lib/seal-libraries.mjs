// A library that sets up tables as it loads would stay in every application, since a bundler cannot know that
// nothing else depends on that. So a file in a `libraries` folder, which only re-exports, is bundled into one
// expression that is marked as having no effects.
import * as esbuild from 'esbuild';
import { root } from './paths.mjs';

/** @type {import('esbuild').Plugin} */
export const sealLibraries = {
  name: 'seal-libraries',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]libraries[\\/][\w-]+\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await esbuild.build({
        absWorkingDir: root,
        entryPoints: [path],
        bundle: true,
        format: 'esm',
        platform: 'browser',
        write: false,
      });
      const [body, list] = outputFiles[0].text.split(/^export \{([^}]*)\};\s*$/m);
      const names = list.split(',').map((entry) => entry.trim().split(' as '));
      const members = names.map(([own, exported = own]) => `${exported}: ${own}`);
      const exports = names.map(
        ([own, exported = own]) =>
          `export const ${exported} = /* @__PURE__ */ (() => library.${exported})();`,
      );
      return {
        contents: [
          `const library = /* @__PURE__ */ (() => {\n${body}return { ${members.join(', ')} };\n})();`,
          ...exports,
        ].join('\n'),
      };
    });
  },
};
