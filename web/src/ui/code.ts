import { element, reporting } from './dom.js';

const KINDS = {
  comment: /\/\/.*/,
  string: /'(?:\\.|[^'\\\n])*'|`[^`]*`/,
  keyword: /\b(?:import|from(?= ')|const|let|function|return|new|await|null|true|false)\b/,
  number: /\b\d+(?:\.\d+)?\b/,
};

/** Split by this, code alternates between plain text and tokens. */
const TOKEN = new RegExp(
  `(${Object.values(KINDS)
    .map(({ source }) => source)
    .join('|')})`,
);

const kindOf = (token: string) =>
  Object.entries(KINDS).find(([, kind]) => token.search(kind) === 0)?.[0] ?? 'keyword';

/** Any text, such as a file's name, as source. */
export const stringLiteral = (text: string) =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

export function objectLiteral(values: Record<string, string | number | boolean>): string {
  const pairs = Object.entries(values).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? stringLiteral(value) : value}`,
  );
  return `{ ${pairs.join(', ')} }`;
}

/** One program, or several forms of it by where they run, such as `{ Browser, Node }`. */
type Code = string | Record<string, string>;

/** Makes a panel show code, with a button that copies it. Returns the function that sets the code. */
export function codePanel(panel: HTMLElement): (code: Code) => void {
  const listing = element('pre', '');
  listing.tabIndex = 0;
  const places = element('div', 'segments small');
  places.setAttribute('role', 'radiogroup');
  places.setAttribute('aria-label', 'Where the code runs');
  const copy = element('button', 'small', 'Copy');
  copy.setAttribute('aria-live', 'polite');
  const alert = element('p', 'error');
  alert.setAttribute('role', 'alert');
  panel.append(element('header', '', element('h2', '', 'Code'), places, copy), alert, listing);
  let forms: Record<string, string> = {};
  let chosen = '';

  function list(): void {
    const source = forms[chosen] ?? Object.values(forms)[0];
    if (source === listing.textContent) return;
    copy.textContent = 'Copy';
    alert.textContent = '';
    listing.replaceChildren(
      ...source.split(TOKEN).map((part, index) => (index % 2 ? element('span', kindOf(part), part) : part)),
    );
  }

  function choice(place: string, index: number): HTMLElement {
    const checked = index === 0 || place === chosen;
    const radio = Object.assign(element('input', ''), { type: 'radio', name: `${panel.id}-place`, checked });
    radio.addEventListener('change', () => {
      chosen = place;
      list();
    });
    return element('label', '', radio, place);
  }

  async function copyListing(): Promise<void> {
    try {
      await navigator.clipboard.writeText(listing.textContent);
      copy.textContent = 'Copied';
    } catch (cause) {
      getSelection()?.selectAllChildren(listing);
      throw new Error('The browser does not let this page copy. The code is selected, for you to copy.', {
        cause,
      });
    }
  }

  copy.addEventListener('click', () => void reporting(alert, copyListing));

  return (code) => {
    forms = typeof code === 'string' ? { '': code } : code;
    const names = Object.keys(forms);
    places.hidden = names.length < 2;
    if (names.join('') !== places.textContent) places.replaceChildren(...names.map(choice));
    list();
  };
}
