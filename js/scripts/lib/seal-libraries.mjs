// A library that sets up tables as it loads would slow every start, and stay in every application, since a bundler
// cannot know that nothing else depends on that. So a file in a `libraries` folder, which exports only functions, is
// bundled into one more that runs when the first of them is called.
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
          `export const ${exported} = (...args) => (library ??= load()).${exported}(...args);`,
      );
      const load = `function load() {\n${body}return { ${members.join(', ')} };\n}`;
      return { contents: ['let library;', load, ...exports].join('\n') };
    });
  },
};
