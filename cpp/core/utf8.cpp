#include "core/utf8.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tensorlane {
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
    if (first < 0x80 && to == nullptr) {
      ++at;
      continue;
    }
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

}  // namespace tensorlane
