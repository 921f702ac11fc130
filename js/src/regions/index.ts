export * from './polygons.js';
export * from './regions.js';
