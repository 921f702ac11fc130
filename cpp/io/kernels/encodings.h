#pragma once

// The encodings in which files hold elements.

#include <cstddef>
#include <cstdint>
#include <span>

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

}  // namespace tensorlane::kernels
