export { fuse, type Fused } from './fuse.js';
