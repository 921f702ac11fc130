#pragma once

// The encodings in which files hold elements.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tensorlane::kernels {

// Reverses, in place, each element of 2, 4 or 8 bytes.
void swap_bytes(std::span<std::byte> elements, int width);

// Makes each byte 0 or 1. Other programs take any byte but zero for true.
void normalize_bools(std::span<std::byte> elements);

// Protocol Buffers' varints: seven bits a byte, lowest first, with the top bit set on all bytes but the last.
int64_t varint_bytes(std::span<const uint64_t> values);
void encode_varints(std::byte* to, std::span<const uint64_t> values);
size_t count_varints(std::span<const std::byte> bytes);

// Fills count_varints() values. Returns false if a varint has over ten bytes, or no end.
bool decode_varints(uint64_t* to, std::span<const std::byte> bytes);

// These two return the length of the result, or nothing if the text is not well-formed Unicode. With a null
// `to` they only measure.
std::optional<size_t> utf32_to_utf8(char* to, std::u32string_view text);
std::optional<size_t> utf8_to_utf32(char32_t* to, std::string_view text);

}  // namespace tensorlane::kernels
