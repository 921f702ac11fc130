// One suite, so that the demo is built once: Vite refuses two builds of a project at the same time.
require('./demo/page.js');
require('./demo/access.js');
require('./demo/image.js');
require('./demo/sound.js');
require('./demo/memory.js');
require('./demo/files.js');
require('./demo/speed.js');
