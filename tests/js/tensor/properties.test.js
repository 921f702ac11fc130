const tl = require('tensorlane');
const { ARRAY_TYPES } = require('../../reference/nd-array.js');
const { python } = require('../../reference/python.js');

test.each(Object.keys(ARRAY_TYPES))("a %s tensor describes itself as NumPy's array does", async (dtype) => {
  for (const shape of [[], [5], [2, 1, 3]]) {
    const t = tl.zeros(shape, { dtype });
    const attributes = ['ndim', 'size', 'itemsize', 'nbytes', 'strides'];
    const numpy = await Promise.all(attributes.map((name) => python('builtins').getattr(t, name)));
    expect([t.dtype, t.ndim, t.size, t.itemSize, t.byteSize, [...t.byteStrides]]).toEqual([dtype, ...numpy]);
  }
});
