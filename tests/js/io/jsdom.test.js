/** @jest-environment jsdom */
const tl = require('tensorlane');

test('files work without TextDecoder, TextEncoder or streams', async () => {
  expect([globalThis.TextDecoder, globalThis.DecompressionStream]).toEqual([undefined, undefined]);
  const name = 'é 猫 😀';
  const tensors = { [name]: tl.tensor([1, 2]) };
  const read = [
    tl.readNpy(tl.writeNpy(tensors[name])),
    await (await tl.openNpz(tl.writeNpz(tensors, { compress: true }))).read(name),
    await (await tl.openSafetensors(tl.writeSafetensors(tensors))).read(name),
    tl.decodeExample(tl.encodeExample(tensors))[name],
  ];
  expect(read.map((t) => t.toArray())).toEqual(Array(4).fill([1, 2]));
});
