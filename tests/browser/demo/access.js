// Every view with large text on a phone, and in a contrast theme.
const { VIEWS, useDemo } = require('./site.js');

/** In a page: the text that leaves its panel or control, is cut off, or lies on other text. */
function misplacedText() {
  const isBeyond = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  const around = (node) => (node ? [node, ...around(node.parentElement)] : []);
  const [faults, lines] = [[], []];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { currentNode: node } = walker;
    const text = node.data.trim().slice(0, 40);
    const parents = around(node.parentElement);
    const styles = parents.map((parent) => getComputedStyle(parent));
    if (!text || !parents[0].checkVisibility() || styles.some(({ clipPath }) => clipPath !== 'none'))
      continue;
    // What scrolls or floats has a plane of its own, and only its frame must fit the page.
    const plane = styles.findIndex(
      (style) => /auto|scroll/.test(style.overflowX) || /sticky|fixed/.test(style.position),
    );
    const frames = parents
      .slice(0, plane < 0 ? undefined : plane)
      .filter(
        (parent, i) => parent.matches('body, .panel, button, label') || styles[i].overflowX !== 'visible',
      );
    const range = document.createRange();
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    for (const box of range.getClientRects()) {
      // A line may keep spaces past its end.
      const mayHang = styles[0].whiteSpace === 'pre-wrap';
      if (!mayHang && frames.some((frame) => isBeyond(box, frame.getBoundingClientRect())))
        faults.push(`${text} sticks out`);
      const under = lines.find(
        (line) =>
          line.node !== node &&
          line.plane === parents[plane] &&
          shared(line.box, box, 'left', 'right') > 1 &&
          shared(line.box, box, 'top', 'bottom') > box.height / 3,
      );
      if (under) faults.push(`${text} lies on ${under.text}`);
      lines.push({ node, text, box, plane: parents[plane] });
    }
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? ['The page scrolls sideways', ...faults] : faults;
}

/** In a page: the shapes without text, such as bars and swatches, that differ from what is behind them. */
function paintedShapes() {
  const isClear = (color) => /^rgba\(.*, 0\)$/.test(color);
  const colorBehind = (node) => {
    const { backgroundColor } = getComputedStyle(node);
    return isClear(backgroundColor) && node.parentElement ? colorBehind(node.parentElement) : backgroundColor;
  };
  return [...document.querySelectorAll('main *')].flatMap((node) =>
    ['', '::before', '::after'].flatMap((pseudo) => {
      const style = getComputedStyle(node, pseudo);
      const isShape = pseudo ? style.content === '""' : node.matches(':is(div, span, i, li):empty');
      if (!isShape || style.display === 'none' || !node.checkVisibility()) return [];
      const behind = colorBehind(pseudo ? node : node.parentElement);
      const hasFill = !isClear(style.backgroundColor) && style.backgroundColor !== behind;
      const hasLine = parseFloat(style.borderLeftWidth) > 0 || style.outlineStyle !== 'none';
      const name = `${node.tagName}#${node.id}.${node.className}${pseudo}`;
      return hasFill || hasLine || style.backgroundImage !== 'none' ? [name] : [];
    }),
  );
}

/** In a page: text in the page's own colour. In forced colours, the browser puts that colour behind all text. */
function hiddenText() {
  const { backgroundColor } = getComputedStyle(document.documentElement);
  return [...document.querySelectorAll('body *')]
    .filter((node) => {
      const { color, forcedColorAdjust } = getComputedStyle(node);
      return node.checkVisibility() && color === backgroundColor && forcedColorAdjust === 'auto';
    })
    .map((node) => node.textContent);
}

const CHOSEN =
  '[aria-current=page], [aria-current=true], [aria-pressed=true], [aria-selected=true], :checked:is(input)';

/** In a page: takes away what marks an element as chosen. */
function unchoose(node) {
  if (node.checked) node.checked = false;
  for (const name of ['aria-current', 'aria-pressed', 'aria-selected']) {
    if (node.hasAttribute(name)) node.setAttribute(name, 'false');
  }
}

describe('for every visitor,', () => {
  const { onView } = useDemo();

  test.each(VIEWS)('%s works with 150%% text at 360 px, whichever options are chosen', (view) =>
    onView(
      view,
      async (page) => {
        // The browser's own setting, which media queries follow too.
        const browserSettings = await page.context().newCDPSession(page);
        await browserSettings.send('Page.setFontSizes', { fontSizes: { standard: 24, fixed: 20 } });
        await page.waitForFunction(() => getComputedStyle(document.documentElement).fontSize === '24px');
        await page.evaluate(() => document.fonts.ready);
        expect(await page.evaluate(misplacedText)).toEqual([]);
        for (const radio of await page.getByRole('radio', { checked: false }).elementHandles()) {
          if (await radio.isVisible()) await radio.check();
          expect(await page.evaluate(misplacedText)).toEqual([]);
        }
      },
      { context: { viewport: { width: 360, height: 740 } } },
    ),
  );

  test.each(VIEWS)('%s keeps its shapes in forced colours, and shows what is chosen', (view) =>
    onView(view, async (page) => {
      const shapes = await page.evaluate(paintedShapes);
      await page.emulateMedia({ forcedColors: 'active', colorScheme: 'dark' });
      expect(await page.evaluate(paintedShapes)).toEqual(expect.arrayContaining(shapes));
      expect(await page.evaluate(hiddenText)).toEqual([]);

      // A chevron that is drawn as a background is gone.
      const selects = await page.$$eval('select', (all) =>
        all.map((each) => getComputedStyle(each).appearance),
      );
      expect(selects).not.toContain('none');

      const chosen = await page.locator(CHOSEN).filter({ visible: true }).elementHandles();
      expect(chosen.length).toBeGreaterThan(0);
      for (const node of chosen) {
        const before = await node.screenshot();
        await node.evaluate(unchoose);
        const markup = await node.evaluate((each) => each.outerHTML);
        expect([markup, before.equals(await node.screenshot())]).toEqual([markup, false]);
      }
    }),
  );
});
