#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorlane::kernels {

// In each, `previous` is the checksum of the bytes that came before these.

// As zip and gzip use it.
uint32_t crc32(std::span<const std::byte> bytes, uint32_t previous = 0);

// Castagnoli's, as TFRecord uses it.
uint32_t crc32c(std::span<const std::byte> bytes, uint32_t previous = 0);

}  // namespace tensorlane::kernels
