#pragma once

#include <cstdint>

namespace tensorlane::kernels {

// Calls task(T{}) with the unsigned integer type of `width` bytes, for loops that only move elements. A
// kernel cannot throw, so any other width traps: it would otherwise read or write the wrong bytes.
template <class Task>
[[gnu::always_inline]] inline decltype(auto) with_width(int width, Task&& task) {
  switch (width) {
    case 1:
      return task(uint8_t{});
    case 2:
      return task(uint16_t{});
    case 4:
      return task(uint32_t{});
    case 8:
      return task(uint64_t{});
    default:
      __builtin_trap();
  }
}

}  // namespace tensorlane::kernels
