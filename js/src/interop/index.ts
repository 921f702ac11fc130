export * from './onnx.js';
export * from './tfjs.js';
