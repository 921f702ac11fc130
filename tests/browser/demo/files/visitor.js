// What a visitor does in the Files view, and what NumPy says about the same files.
const tl = require('tensorlane');
const { python } = require('../../../reference/python.js');
const { scratch, shows, textsOf } = require('../site.js');

const numpy = python('demo_files');

/** Waits until the inspector shows all of the tensor of this name, or why it cannot. The summary comes last. */
async function inspected(page, name, options) {
  await page.locator('#entry-name').getByText(name, { exact: true }).waitFor(options);
  await page.waitForFunction(
    () => document.querySelector('#summary:not([data-stale]), #entry-error:not(:empty)') !== null,
    null,
    options,
  );
}

/** Has NumPy save an array, or a dict of them, and chooses that file. Returns a way to ask NumPy about it as `a`. */
async function choose(page, name, expression) {
  await numpy.save(scratch.path(name), expression);
  await page.setInputFiles('#tensor-file', scratch.path(name));
  return (question) => numpy.of_file(scratch.path(name), question);
}

/** As `choose`, for a .npy file of numbers, and waits for its statistics. */
async function view(page, name, expression) {
  const ask = await choose(page, `${name}.npy`, expression);
  await inspected(page, name);
  await shows(page, '#summary', 'Elements');
  return ask;
}

async function pick(page, name) {
  await page.locator('#entries button span:first-child').getByText(name, { exact: true }).first().click();
  await inspected(page, name);
}

async function goTo(page, pager, place) {
  await page.fill(`${pager} input`, place);
  await page.press(`${pager} input`, 'Enter');
}

async function download(page) {
  const [started] = await Promise.all([page.waitForEvent('download'), page.click('#save button')]);
  return { name: started.suggestedFilename(), path: await started.path() };
}

async function chooseFormat(page, format, dtype) {
  await page.selectOption('#save [name=format]', format);
  if (dtype) await page.selectOption('#save [name=dtype]', dtype);
}

const valuesOf = (page) => textsOf(page, '#value-list span');
const indicesOf = (page) => textsOf(page, '#value-list small:first-child');

const recordsOf = async (list, options) =>
  Buffer.from(await new Response(tl.writeTFRecords(list, options)).arrayBuffer());

module.exports = {
  choose,
  chooseFormat,
  download,
  goTo,
  indicesOf,
  inspected,
  numpy,
  pick,
  recordsOf,
  valuesOf,
  view,
};
