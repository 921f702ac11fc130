// Replaces a few functions of embind's JavaScript, which makes it smaller and quicker to start.
/* global addToLibrary, HEAPU8 */
/* eslint no-unused-vars: ["error", { "args": "none" }] -- Emscripten counts the parameters. */
addToLibrary({
  // Text and 64-bit integers cross on the tape. A binding that took one directly would throw on its first call.
  _embind_register_std_string__deps: [],
  _embind_register_std_string: (type, name) => {},
  _embind_register_std_wstring__deps: [],
  _embind_register_std_wstring: (type, size, name) => {},
  _embind_register_bigint__deps: [],
  _embind_register_bigint: (type, name, size, least, most) => {},

  // embind's own asks twice for each character whether the memory has grown.
  $readLatin1String__deps: [],
  $readLatin1String: (address) => {
    const heap = HEAPU8;
    let text = '';
    while (heap[address]) text += String.fromCharCode(heap[address++]);
    return text;
  },
});
