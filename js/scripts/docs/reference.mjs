// Lays the public names out as the API reference.
import { format } from 'prettier';
import { CommandError } from '../lib/process.mjs';

/** @import { Entry } from './declarations.mjs' */

/** Each section, and the files of js/src whose names it holds. The first pattern that matches decides. */
const SECTIONS = Object.entries({
  'Creating tensors': /^tensor\/(create|generate)$/,
  Inspecting: /^tensor\/methods\/inspect$/,
  'Reading and writing elements': /^tensor\/methods\/(read|conversions)$/,
  Views: /^tensor\/methods\/views$/,
  'Copies and casts': /^tensor\/methods\/copy$/,
  'Quantizing and normalising': /^tensor\/methods\/quantize$/,
  'Arithmetic and logic': /^tensor\/methods\/elementwise$/,
  'Math functions': /^tensor\/methods\/math$/,
  'Fused chains': /^fusion\//,
  Reductions: /^tensor\/methods\/reduce$/,
  Sorting: /^tensor\/methods\/sort$/,
  'Matrix products': /^tensor\/methods\/matmul$|^relaxed\//,
  'Joining, gathering and padding': /^tensor\/methods\/rearrange$/,
  'Differences, rolls and triangles': /^tensor\/methods\/shifts$/,
  'Linear algebra and einsum': /^linalg\/|^tensor\/numbers$/,
  Sampling: /^stats\/sampling$/,
  'Counting, searching and batching': /^stats\//,
  'Boxes and labels': /^(vision\/(boxes|assignment)|tensor\/labels)$/,
  Warps: /^vision\/warp$/,
  'Regions and polygons': /^regions\/|^tensor\/points$/,
  'Blurs and morphology': /^vision\/filters$/,
  Images: /^vision\//,
  'Fourier transforms and windows': /^audio\/(fft|windows)$/,
  Audio: /^audio\//,
  Files: /^(io|files)\//,
  'Runtimes and workers': /^interop\/|^tensor\/methods\/message$/,
  'Layout without data': /^tensor\/(info|storage-options)$/,
  Errors: /^runtime\/errors$/,
  Dtypes: /^runtime\/dtypes$/,
  'Lifetime, memory and threads': /^runtime\/|^tensor\/allocate$/,
});

const INTRODUCTION = `# API reference

Every name that \`tensorlane\` exports. \`t\` stands for a \`Tensor<D>\`, whose dtype is \`D\`. Axes run outermost
first, and negative axes and indices count from the end. A refused call throws a [\`TensorError\`](#tensorerror).

\`npm run docs\` writes this page from the TSDoc in \`js/src\`.`;

/** @param {Entry} entry */
const isType = ({ kind }) => kind === 'interface' || kind === 'type';

/** @param {string} text */
const inCell = (text) =>
  text
    .replace(/\s*\n\s*- /g, '<br>- ')
    .replace(/\s*\n\s*/g, ' ')
    .replaceAll('|', '\\|');

/** @param {string} code */
const codeBlock = (code) => `\`\`\`ts\n${code.replace(/^\s*```\w*\n|\n```\s*$/g, '')}\n\`\`\``;

/**
 * An entry's declaration, broken into lines. Prettier takes a bare signature only as a member of a class.
 * @param {Entry} entry
 */
async function declarationOf({ kind, signatures }) {
  const text = signatures.join('\n');
  if (kind === 'class' || kind === 'interface') return text;
  const options = { parser: 'typescript', printWidth: 100, semi: false, singleQuote: true };
  if (kind === 'type') return (await format(text, options)).trim();
  if (kind === 'constant') return (await format(`const ${text}`, options)).trim();
  const inClass = await format(`declare class Owner {\n${text}\n}`, options);
  return inClass
    .split('\n')
    .slice(1, -2)
    .join('\n')
    .replace(/^ {2};?/gm, '');
}

/**
 * The entries that get a heading. A class's members are among them, under the name that they are used by.
 * @param {Entry} entry
 * @returns {Entry[]}
 */
function withMembers(entry) {
  if (entry.kind !== 'class') return [entry];
  const instance =
    { Tensor: 't', TensorInfo: 'info', TensorError: 'error' }[entry.name] ?? entry.name.toLowerCase();
  const members = entry.members.map((member) => {
    if (member.name === 'constructor') return { ...member, name: `new ${entry.name}` };
    const separator = member.name.startsWith('[') ? '' : '.';
    return { ...member, name: (member.isStatic ? entry.name : instance) + separator + member.name };
  });
  return [{ ...entry, members: [] }, ...members];
}

/** @param {Entry} entry */
function sectionOf({ name, module }) {
  const section = SECTIONS.find(([, pattern]) => pattern.test(module));
  if (section) return section[0];
  throw new CommandError(
    `${name} is in js/src/${module}.ts, which no section in js/scripts/docs/reference.mjs holds.`,
  );
}

/** @param {Entry[]} members */
function memberTable(members) {
  const rows = members.map(({ name, type, isOptional, signatures, description }) => {
    const declared = type ? `${name}${isOptional ? '?' : ''}: ${type}` : signatures.join('; ');
    return `| \`${inCell(declared)}\` | ${inCell(description)} |`;
  });
  return ['| Member | Meaning |', '| --- | --- |', ...rows].join('\n');
}

/** @param {Entry['tags'][number]} tag */
function renderTag({ name, text }) {
  if (name === 'example') return codeBlock(text);
  if (name === 'param' || name === 'typeParam') return text.replace(/^(\S+)\s+(- )?/, '- `$1`: ');
  return `${name[0].toUpperCase()}${name.slice(1)}: ${text}`;
}

/** Gives headings the anchors that GitHub does, when called in the order of the page. */
function anchorMaker() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return (/** @type {string} */ heading) => {
    const slug = heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    return count === 0 ? slug : `${slug}-${count}`;
  };
}

/**
 * @param {Entry[]} exported
 * @returns {Promise<string>} Markdown
 */
export async function apiReference(exported) {
  const entries = exported
    .flatMap(withMembers)
    .sort(
      (a, b) =>
        +isType(a) - +isType(b) ||
        +(b.kind === 'class') - +(a.kind === 'class') ||
        a.module.localeCompare(b.module, 'en') ||
        a.position - b.position,
    );
  const anchorOf = anchorMaker();
  /** @type {Map<string, string>} */
  const anchors = new Map();
  const sections = SECTIONS.map(([title]) => ({
    title,
    held: entries.filter((entry) => sectionOf(entry) === title),
  }))
    .filter(({ held }) => held.length > 0)
    .map(({ title, held }) => {
      const anchor = anchorOf(title);
      for (const { name } of held) anchors.set(name, anchorOf(name));
      return { title, anchor, held };
    });

  /** @param {string} name */
  function link(name) {
    const anchor = anchors.get(name) ?? anchors.get(`t.${name.replace(/^Tensor\./, '')}`);
    return anchor ? `[\`${name}\`](#${anchor})` : `\`${name}\``;
  }

  /** @param {Entry} entry */
  async function render(entry) {
    const { name, signatures, description, tags, members } = entry;
    const words = new Set(
      [...signatures, ...members.flatMap((member) => member.signatures)].join(' ').match(/\w+/g),
    );
    // The types of dtypes are in most signatures, and would crowd out the rest.
    const related = entries.filter(
      (other) =>
        isType(other) && other.module !== 'runtime/dtypes' && other !== entry && words.has(other.name),
    );
    return [
      `### \`${name}\``,
      codeBlock(await declarationOf(entry)),
      description,
      ...tags.map(renderTag),
      ...(members.length > 0 ? [memberTable(members)] : []),
      ...members.flatMap((member) => member.tags.map(renderTag)),
      ...(related.length > 0 ? [`See ${related.map((other) => link(other.name)).join(', ')}.`] : []),
    ];
  }

  const contents = sections.map(({ title, anchor, held }) => {
    const values = held.filter((entry) => !isType(entry));
    const names = (values.length > 0 ? values : held).map(({ name }) => link(name));
    return `| [${title}](#${anchor}) | ${names.join(' ')} |`;
  });
  const blocks = [INTRODUCTION, ['| Section | Names |', '| --- | --- |', ...contents].join('\n')];
  for (const { title, held } of sections) {
    blocks.push(`## ${title}`, ...new Set(held.flatMap(({ family }) => family ?? [])));
    for (const entry of held) blocks.push(...(await render(entry)));
  }
  return `${blocks.join('\n\n').replace(/\{@link\s+([\w.]+)\s*\}/g, (_, name) => link(name))}\n`;
}
