// The files that the wasm build puts in generated/.

declare module '*/core.mjs' {
  /** Starts the module on the given memory and returns it, with its bindings, before the call ends. */
  export default function createCore(options: {
    wasmMemory: WebAssembly.Memory;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): unknown;
}

declare module '*.wasm' {
  const inlined: import('./runtime/binary.js').InlinedBinary;
  export default inlined;
}
