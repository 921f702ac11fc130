#include "io/kernels/encodings.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

constexpr bool is_scalar_value(char32_t point) {
  return point < 0xD800 || (point > 0xDFFF && point <= 0x10FFFF);
}

constexpr size_t utf8_length(char32_t point) {
  if (point < 0x80) return 1;
  if (point < 0x800) return 2;
  return point < 0x10000 ? 3 : 4;
}

}  // namespace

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

std::optional<size_t> utf32_to_utf8(char* to, std::u32string_view text) {
  size_t size = 0;
  for (char32_t point : text) {
    if (!is_scalar_value(point)) return std::nullopt;
    const size_t length = utf8_length(point);
    if (to != nullptr) {
      for (size_t i = length - 1; i > 0; --i, point >>= 6)
        to[size + i] = static_cast<char>(0x80 | (point & 0x3F));
      // The first byte of several starts with a one for each.
      to[size] = static_cast<char>(length == 1 ? point : point | 0xFF00U >> length);
    }
    size += length;
  }
  return size;
}

std::optional<size_t> utf8_to_utf32(char32_t* to, std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); ++count) {
    const auto first = static_cast<uint8_t>(text[at]);
    const int ones = std::countl_one(first);
    const auto length = static_cast<size_t>(std::max(ones, 1));
    if (ones == 1 || length > text.size() - at) return std::nullopt;
    char32_t point = first & 0x7FU >> ones;
    for (size_t i = 1; i < length; ++i) {
      const auto next = static_cast<uint8_t>(text[at + i]);
      if (next >> 6 != 2) return std::nullopt;
      point = point << 6 | (next & 0x3FU);
    }
    if (!is_scalar_value(point) || utf8_length(point) != length) return std::nullopt;
    if (to != nullptr) to[count] = point;
    at += length;
  }
  return count;
}

}  // namespace tensorlane::kernels
