const { useDemo } = require('./site.js');

const PARTS = {
  opening: require('./files/opening.js'),
  numbers: require('./files/numbers.js'),
  plots: require('./files/plots.js'),
  records: require('./files/records.js'),
  saving: require('./files/saving.js'),
  large: require('./files/large.js'),
};

describe('Files', () => {
  const { onView } = useDemo();
  const onFiles = (use, options) => onView('files', use, options);

  for (const [name, addTests] of Object.entries(PARTS)) describe(name, () => addTests(onFiles));
});
