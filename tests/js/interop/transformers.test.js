// The real classes of transformers.js. The package's overrides give it no native runtime.
const transformers = require('@huggingface/transformers');
const tl = require('tensorlane');
const { ONNX_DTYPES } = require('./runtime-cases.js');

const { RawImage } = transformers;

test.each(Object.keys(ONNX_DTYPES))('a Tensor of %s goes both ways', (dtype) => {
  const [, values] = ONNX_DTYPES[dtype];
  const theirs = tl.toOnnx(tl.tensor(values, { dtype, shape: [2, 3] }), transformers);
  expect(theirs).toBeInstanceOf(transformers.Tensor);
  expect([theirs.type, theirs.dims]).toEqual([dtype, [2, 3]]);
  expect(tl.fromOnnx(theirs).toArray().flat()).toEqual(values);
});

test('what its own methods make is read as it reads it', () => {
  const theirs = tl.toOnnx(tl.arange(24).astype('float32').reshape([4, 3, 2]).T, transformers);
  expect(theirs.tolist()[1][2]).toEqual([5, 11, 17, 23]);
  const results = [
    theirs[1],
    theirs[1][2][3],
    theirs.slice(null, [1, 3]),
    theirs.mean(1),
    theirs.to('int64'),
    theirs.clone().unsqueeze_(0),
  ];
  for (const result of results) expect([tl.fromOnnx(result).toArray()].flat(4)).toEqual([...result.data]);
  expect(results.map((result) => tl.fromOnnx(result).shape)).toEqual(results.map(({ dims }) => dims));
});

describe.each([1, 2, 3, 4])('a RawImage of %i channels', (channels) => {
  const bytes = Uint8ClampedArray.from({ length: 5 * 3 * channels }, (_, i) => 4 * i);
  const image = () => new RawImage(bytes.slice(), 5, 3, channels);

  test('is a source of pixels', () => {
    // Its own rgb() refuses grey with alpha.
    const gray = new RawImage(
      bytes.filter((_, i) => i % 2 === 0),
      5,
      3,
      1,
    );
    const { data } = (channels === 2 ? gray : image()).rgb();
    expect([...tl.fromPixels(image()).toTypedArray()]).toEqual([...data]);
  });

  test('is made from a tensor', () => {
    const t = tl.tensor(Uint8Array.from(bytes), { shape: [3, 5, channels] });
    const made = RawImage.fromTensor(tl.toOnnx(t, transformers), 'HWC');
    expect([made.size, made.channels, [...made.data]]).toEqual([[5, 3], channels, [...bytes]]);
  });
});
