// Runs the code of docs/recipes.md against scikit-learn and OpenCV.
const tl = require('tensorlane');
const { opencvPython, processorsPython } = require('../../reference/python.js');
const { recipe } = require('../support/doc-recipes.js');

const isNear = (t, expected) => t.allClose(expected.toTensor(), { rtol: 1e-4, atol: 1e-4 });

test.each([
  [300, 24],
  [10, 24],
])("the principal components of %d rows of %d are scikit-learn's", async (n, d) => {
  const [rows, others] = [n, 5].map((count) =>
    tl
      .randn([count, d], { seed: count })
      .mul(tl.arange(1, d + 1))
      .add(7),
  );
  const expected = await processorsPython('embeddings').principal_components(rows, 3, others);
  const { components, variances, project } = recipe('principalComponents')(rows, 3);
  const found = { components, variances, projected: project(others) };
  for (const [name, t] of Object.entries(found))
    expect([name, t.shape, isNear(t, expected[name])]).toEqual([name, expected[name].shape, true]);
});

test("the Kalman filter follows each point as OpenCV's does", async () => {
  const [predict, correct] = [recipe('predict'), recipe('correct')];
  const paths = tl
    .randn([40, 3, 2], { seed: 1 })
    .add([
      [2, 1],
      [-3, 0],
      [0, 5],
    ])
    .cumsum(0);
  const [first, ...later] = paths;
  let tracks = {
    state: first
      .pad([
        [0, 0],
        [0, 2],
      ])
      .expandDims(-1),
    covariance: tl.eye(4).mul(100).tile([3, 1, 1]),
  };
  for (const points of later) tracks = correct(predict(tracks, 0.02), points, 1.5);
  for (const track of [0, 1, 2]) {
    const { state, covariance } = await opencvPython('tracking').follow(paths.index(':', track), 0.02, 1.5);
    expect([
      isNear(tracks.state.index(track), state),
      isNear(tracks.covariance.index(track), covariance),
    ]).toEqual([true, true]);
  }
});
