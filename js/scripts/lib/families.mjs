import { existsSync, readdirSync } from 'node:fs';
import { inRoot } from './paths.mjs';

/** A family is a folder of cpp/ with bindings of its own, as in CMakeLists.txt. */
export const families = readdirSync(inRoot('cpp')).filter((name) =>
  existsSync(inRoot('cpp', name, 'bindings')),
);
