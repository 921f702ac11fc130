#include "io/kernels/encodings.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

void swap_bytes(std::span<std::byte> elements, int width) {
  using simd::U8;
  constexpr U8 kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const U8 mirrored = kLaneNumbers ^ static_cast<uint8_t>(width - 1);
  for (; elements.size() >= sizeof(U8); elements = elements.subspan(sizeof(U8))) {
    simd::store(elements.data(), simd::swizzle(simd::load<U8>(elements.data()), mirrored));
  }
  if (elements.empty()) return;
  U8 tail{};
  std::memcpy(&tail, elements.data(), elements.size());
  tail = simd::swizzle(tail, mirrored);
  std::memcpy(elements.data(), &tail, elements.size());
}

void normalize_bools(std::span<std::byte> elements) {
  for (std::byte& element : elements) element = std::min(element, std::byte{1});
}

int64_t varint_bytes(std::span<const uint64_t> values) {
  int64_t bytes = 0;
  for (const uint64_t value : values) bytes += (70 - std::countl_zero(value | 1)) / 7;
  return bytes;
}

void encode_varints(std::byte* to, std::span<const uint64_t> values) {
  for (uint64_t value : values) {
    for (; value >= 0x80; value >>= 7) *to++ = static_cast<std::byte>(value | 0x80);
    *to++ = static_cast<std::byte>(value);
  }
}

size_t count_varints(std::span<const std::byte> bytes) {
  return static_cast<size_t>(
      std::ranges::count_if(bytes, [](std::byte byte) { return byte < std::byte{0x80}; }));
}

bool decode_varints(uint64_t* to, std::span<const std::byte> bytes) {
  uint64_t value = 0;
  int shift = 0;
  for (const std::byte byte : bytes) {
    if (shift >= 64) return false;
    value |= (static_cast<uint64_t>(byte) & 0x7F) << shift;
    shift += 7;
    if (byte < std::byte{0x80}) {
      *to++ = std::exchange(value, 0);
      shift = 0;
    }
  }
  return shift == 0;
}

}  // namespace tensorlane::kernels
