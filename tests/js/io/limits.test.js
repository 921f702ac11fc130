// Small files that claim much. Each is read in a process whose two heaps are capped.
const { writeFileSync } = require('node:fs');
const { crc32, deflateRawSync } = require('node:zlib');
const tl = require('tensorlane');
const { inNewProcess } = require('../support/new-process.js');
const { refusal, safetensorsWith, useFolder } = require('./helpers.js');

const { newPath } = useFolder();

/** What `read(tl, bytes)` gives, or its error, and the megabytes that it took beside the file. */
async function underCap(bytes, read) {
  const path = newPath();
  writeFileSync(path, bytes);
  const program = `async ({ tl, input }) => {
    tl.configure({ maxHeapBytes: 2 ** 29 });
    const bytes = require('node:fs').readFileSync(input);
    const before = process.memoryUsage.rss() / 1e6;
    try {
      return { before, outcome: await (${read})(tl, bytes) };
    } catch (error) {
      return { before, outcome: error.code + ' ' + error.message };
    }
  }`;
  const { result, peakMegabytes } = await inNewProcess(program, {
    input: path,
    flags: ['--max-old-space-size=128'],
  });
  return { outcome: result.outcome, megabytes: peakMegabytes - result.before };
}

function sized(number, ...parts) {
  const content = Buffer.concat(parts);
  const head = [(number << 3) | 2];
  let length = content.length;
  for (; length > 127; length >>>= 7) head.push((length & 127) | 128);
  return Buffer.concat([Buffer.from([...head, length]), content]);
}

describe('an Example', () => {
  test('of 40 million empty strings loads, at 8 bytes for each', async () => {
    const list = Buffer.alloc(80e6, Buffer.from([10, 0]));
    const bytes = sized(1, sized(1, sized(1, Buffer.from('a')), sized(2, sized(1, list))));
    const { outcome, megabytes } = await underCap(bytes, (library, file) => {
      const { a } = library.decodeExample(file);
      const codes = ['toArray', 'toByteArrays', 'toMessage'].map((method) => {
        try {
          return a[method]();
        } catch ({ code }) {
          return code;
        }
      });
      return [a.dtype, a.size, a.get(-1), ...codes];
    });
    expect(outcome).toEqual(['string', 40e6, '', 'limit', 'limit', 'limit']);
    expect(megabytes).toBeLessThan(80 + 320 + 50);
  });

  test('of a million features is past the limit, unless a spec picks some', async () => {
    const entries = Array.from({ length: 1e6 }, (_, i) => `\n\x08\n\x06${String(i).padStart(6, '0')}`);
    const bytes = sized(1, Buffer.from(entries.join(''), 'latin1'));
    const all = await underCap(bytes, (library, file) => library.decodeExample(file));
    expect(all.outcome).toMatch(
      /^limit decodeExample: .* 100000 features; name those that you need in a spec/,
    );
    expect(all.megabytes).toBeLessThan(50);
    const one = await underCap(
      bytes,
      (library, file) => library.decodeExample(file, { 999999: { dtype: 'int64' } })[999999].size,
    );
    expect(one.outcome).toBe(0);
  });
});

describe('a safetensors header of 40 MB', () => {
  test.each(
    [
      ['nested brackets', `{"a":${'['.repeat(20e6)}${']'.repeat(20e6)}}`, /nested past the limit of 32/],
      ['empty arrays', `{"a":[${'[],'.repeat(13e6)}0]}`, /raise maxEntries/],
      ['2 million empty objects', `{"a":[${'{},'.repeat(2e6)}0]}`.padEnd(40e6), /raise maxEntries/],
      [
        'nests of 29',
        `{"a":[${`${'['.repeat(29)}${']'.repeat(29)},`.repeat(1e5)}0]}`.padEnd(40e6),
        /raise maxEntries/,
      ],
      [
        'notes',
        `{"__metadata__":{${Array.from({ length: 3e6 }, (_, i) => `"${i}":""`).join()}}}`,
        /raise maxEntries/,
      ],
      ['one long shape', `{"a":{"shape":[${'1,'.repeat(20e6)}1]}}`, /raise maxEntries/],
    ].map(([name, header, message]) => ({ name, header, message })),
  )('of $name is refused before it is parsed', async ({ header, message }) => {
    const { outcome, megabytes } = await underCap(safetensorsWith(header), (library, file) =>
      library.openSafetensors(file),
    );
    expect(outcome).toMatch(/^limit openSafetensors: /);
    expect(outcome).toMatch(message);
    expect(megabytes).toBeLessThan(200);
  });

  test('that is one note full of brackets and quotes opens', async () => {
    const note = '[{,\\"'.repeat(5e6);
    const archive = await tl.openSafetensors(safetensorsWith({ __metadata__: { note } }));
    expect(archive.metadata.note === note).toBe(true);
  });
});

/** A zip archive in which every member has the same content. */
function zipOf(count, content) {
  const packed = deflateRawSync(content);
  const fields = Buffer.alloc(26);
  fields.writeUInt16LE(8, 4);
  [crc32(content), packed.length, content.length, 10].forEach((value, i) =>
    fields.writeUInt32LE(value, 10 + 4 * i),
  );
  const [body, directory] = [[], []];
  const memberBytes = 30 + 10 + packed.length;
  for (let i = 0; i < count; i++) {
    const name = Buffer.from(`${String(i).padStart(6, '0')}.npy`);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(i * memberBytes, 10);
    body.push(Buffer.from('PK\x03\x04'), fields, name, packed);
    directory.push(Buffer.from('PK\x01\x02\0\0'), fields, place, name);
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt16LE(count % 2 ** 16, 10);
  end.writeUInt32LE(count * 56, 12);
  end.writeUInt32LE(count * memberBytes, 16);
  return Buffer.concat([...body, ...directory, end]);
}

describe('a .npz file', () => {
  function npyWithHeaderOf(bytes) {
    const file = Buffer.alloc(12 + bytes, ' ');
    file.write("\x93NUMPY\x02\0....{'descr': '<f4', 'fortran_order': False, 'shape': (0,)}", 'latin1');
    file.writeUInt32LE(bytes, 8);
    return file;
  }

  test('whose 200 members have deflated headers of 1 MB is past a limit on their total', async () => {
    const bytes = zipOf(200, npyWithHeaderOf(1e6));
    expect(bytes.length).toBeLessThan(250_000);
    const { outcome, megabytes } = await underCap(bytes, (library, file) => library.openNpz(file));
    expect(outcome).toMatch(
      /^limit openNpz: the members' long headers have 16\d{6} bytes, .* raise maxHeaderBytes/,
    );
    expect(megabytes).toBeLessThan(150);
    const { names } = await tl.openNpz(zipOf(20, npyWithHeaderOf(1e6)), { maxHeaderBytes: 30e6 });
    expect(names).toHaveLength(20);
  });

  test('of more than 500,000 members is refused before any is opened', async () => {
    const { outcome } = await underCap(zipOf(500_001, Buffer.alloc(0)), (library, file) =>
      library.openNpz(file),
    );
    expect(outcome).toMatch(/^limit openNpz: .* 500000 entries; raise maxEntries/);
  });
});

test.each([
  ['openNpz', tl.writeNpz],
  ['openSafetensors', tl.writeSafetensors],
])('%s takes maxEntries', async (open, write) => {
  const file = write({ a: tl.ones([1]), b: tl.ones([1]), c: tl.ones([1]) });
  for (const maxEntries of [3, Infinity])
    expect((await tl[open](file, { maxEntries })).names).toHaveLength(3);
  await expect(tl[open](file, { maxEntries: 2 })).rejects.toEqual(refusal('limit', /limit of 2 entries/));
  await expect(tl[open](file, { maxEntries: -1 })).rejects.toEqual(refusal('invalid-argument', /maxEntries/));
});
