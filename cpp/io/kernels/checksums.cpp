#include "io/kernels/checksums.h"

#include <algorithm>
#include <array>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using simd::U32;

constexpr size_t kBlockBytes = sizeof(U32);

// A CRC by slicing: it is linear, so the remainder of a block is the XOR of one look-up for each byte.
class CrcTables {
 public:
  // Filled at run time: as constants the tables would add 16 kB that do not compress.
  [[gnu::noinline, gnu::cold]] explicit CrcTables(uint32_t reflected_polynomial) {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t remainder = byte;
      for (Table& table : tables_) {
        for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * reflected_polynomial;
        table[byte] = remainder;
      }
    }
  }

  [[gnu::noinline]] uint32_t advance(uint32_t remainder, std::span<const std::byte> bytes) const {
    for (; bytes.size() >= kBlockBytes; bytes = bytes.subspan(kBlockBytes)) {
      const auto word = [&](size_t i) { return simd::load<uint32_t>(&bytes[4 * i]); };
      remainder = slice(word(3), 0) ^ slice(word(2), 4) ^ slice(word(1), 8) ^ slice(word(0) ^ remainder, 12);
    }
    for (const std::byte byte : bytes) {
      remainder = remainder >> 8 ^ tables_[0][(remainder ^ static_cast<uint32_t>(byte)) & 0xFF];
    }
    return remainder;
  }

 private:
  using Table = std::array<uint32_t, 256>;

  // The remainder of a word that `zeros` zero bytes follow.
  uint32_t slice(uint32_t word, size_t zeros) const {
    return (tables_[zeros + 3][word & 0xFF] ^ tables_[zeros + 2][word >> 8 & 0xFF]) ^
           (tables_[zeros + 1][word >> 16 & 0xFF] ^ tables_[zeros][word >> 24]);
  }

  // Table k has the remainder of each byte when k zero bytes follow it.
  std::array<Table, kBlockBytes> tables_{};
};

// Wasm has neither a CRC instruction nor a carry-less product, so a long message is first shortened with XOR
// alone. The CRC's polynomial divides the sparse x^Degree + sum(x^Exponents), and so also its 128th power,
// which over GF(2) is the same polynomial in x^128: in whole blocks. Long division by that leaves `Degree`
// blocks with the message's CRC. Each block of the quotient is the message's, XOR a few earlier ones.
template <size_t Degree, size_t... Exponents>
uint32_t crc(const CrcTables& tables, std::span<const std::byte> bytes, uint32_t previous) {
  constexpr size_t kRingBlocks = 512;
  static_assert(Degree < kRingBlocks);
  const size_t blocks = bytes.size() / kBlockBytes;
  if (blocks < 2 * Degree) return ~tables.advance(~previous, bytes);

  std::array<U32, kRingBlocks> quotient{};
  const auto reduced = [&](size_t i) {
    return (simd::load<U32>(&bytes[i * kBlockBytes]) ^ ... ^
            quotient[(i + Exponents - Degree) % kRingBlocks]);
  };
  quotient[0] = simd::load<U32>(bytes.data()) ^ U32 { ~previous, 0, 0, 0 };
  size_t i = 1;
  for (; i < blocks - Degree; ++i) quotient[i % kRingBlocks] = reduced(i);
  uint32_t remainder = 0;
  for (; i < blocks; ++i) {
    const U32 block = reduced(i);
    quotient[i % kRingBlocks] = U32{};
    remainder = tables.advance(remainder, std::as_bytes(std::span(&block, 1)));
  }
  return ~tables.advance(remainder, bytes.subspan(blocks * kBlockBytes));
}

}  // namespace

uint32_t crc32(std::span<const std::byte> bytes, uint32_t previous) {
  static const CrcTables kTables(0xEDB88320);
  return crc<300, 155, 117, 89, 0>(kTables, bytes, previous);
}

uint32_t crc32c(std::span<const std::byte> bytes, uint32_t previous) {
  static const CrcTables kTables(0x82F63B78);
  return crc<209, 144, 54, 39, 14, 0>(kTables, bytes, previous);
}

}  // namespace tensorlane::kernels
