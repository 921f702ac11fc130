#pragma once

// The numbers that the reader and the writer share.

#include <cstdint>

namespace tensorlane::audio::wav {

inline constexpr int kIntegerTag = 1;
inline constexpr int kFloatTag = 3;
inline constexpr int kALawTag = 6;
inline constexpr int kMuLawTag = 7;
inline constexpr int kExtensibleTag = 0xFFFE;

// Four characters, as the little-endian number that they are in a file.
consteval uint32_t id(const char (&name)[5]) {
  uint32_t value = 0;
  for (int i = 3; i >= 0; --i) value = value << 8 | static_cast<uint8_t>(name[i]);
  return value;
}

}  // namespace tensorlane::audio::wav
