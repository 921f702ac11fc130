// The engine prints the numbers in messages, as printf would, which keeps printf out of the module.

#include <emscripten/em_js.h>

#include "core/error.h"

// clang-format off
EM_JS(void, print_number, (double address, double value, bool isWhole), {
  const [digits, power] = value.toExponential(14).split('e');
  const text = isWhole ? value.toFixed(0)
      : power < -4 || power > 14 ? Number(digits) + 'e' + power[0] + power.slice(1).padStart(2, '0')
      : String(Number(digits + 'e' + power));
  new Uint8Array(wasmMemory.buffer, address).set(Array.from(text, (letter) => letter.charCodeAt(0)));
})
// clang-format on

namespace tensorlane {

void print_finite(NumberText& text, double value, bool is_whole) {
  print_number(reinterpret_cast<uintptr_t>(text.data()), value, is_whole);
}

}  // namespace tensorlane
