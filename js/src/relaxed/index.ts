export { useRelaxedSimd } from './relaxed-simd.js';
