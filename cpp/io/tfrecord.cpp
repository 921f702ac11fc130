#include "io/tfrecord.h"

#include <bit>
#include <cstring>

#include "io/kernels/checksums.h"

namespace tensorlane::io {
namespace {

constexpr size_t kLengthBytes = sizeof(uint64_t);
constexpr size_t kChecksumBytes = sizeof(uint32_t);
constexpr size_t kHeaderBytes = kLengthBytes + kChecksumBytes;
constexpr size_t kFrameBytes = kHeaderBytes + kChecksumBytes;

// Masked, because the plain CRC of data that embeds its own CRC is a constant.
uint32_t checksum(std::span<const std::byte> bytes) {
  return std::rotr(kernels::crc32c(bytes), 15) + 0xA282EAD8;
}

// Whether the checksum that follows `size` bytes is theirs.
bool is_sound(const std::byte* bytes, size_t size) {
  const uint32_t expected = checksum({bytes, size});
  return std::memcmp(bytes + size, &expected, kChecksumBytes) == 0;
}

std::byte* put_with_checksum(std::byte* to, std::span<const std::byte> bytes) {
  const uint32_t sum = checksum(bytes);
  to = std::ranges::copy(bytes, to).out;
  std::memcpy(to, &sum, kChecksumBytes);
  return to + kChecksumBytes;
}

}  // namespace

RecordScan scan_records(std::span<const std::byte> bytes, uint64_t max_length) {
  const Tensor room = Tensor::empty(DType::UInt32, {static_cast<int64_t>(bytes.size() / kFrameBytes)});
  auto* lengths = room.data<uint32_t>();
  int64_t count = 0;
  const auto stop = [&](RecordFault fault, std::optional<uint64_t> next_length) {
    return RecordScan{room.view(TensorInfo::dense(DType::UInt32, {count})), fault, next_length};
  };
  while (bytes.size() >= kHeaderBytes) {
    if (!is_sound(bytes.data(), kLengthBytes)) return stop(RecordFault::LengthChecksum, std::nullopt);
    uint64_t claimed = 0;
    std::memcpy(&claimed, bytes.data(), kLengthBytes);
    if (claimed > max_length || bytes.size() < kFrameBytes || claimed > bytes.size() - kFrameBytes) {
      return stop(RecordFault::None, claimed);
    }
    const auto length = static_cast<uint32_t>(claimed);
    if (!is_sound(&bytes[kHeaderBytes], length)) return stop(RecordFault::PayloadChecksum, claimed);
    lengths[count++] = length;
    bytes = bytes.subspan(kFrameBytes + length);
  }
  return stop(RecordFault::None, std::nullopt);
}

Tensor frame_records(std::span<const std::byte> payloads, std::span<const uint32_t> lengths) {
  Tensor records =
      Tensor::empty(DType::UInt8, {std::ssize(payloads) + std::ssize(lengths) * int64_t{kFrameBytes}});
  std::byte* to = records.bytes();
  for (const uint64_t length : lengths) {
    const std::span payload = payloads.first(static_cast<size_t>(length));
    to = put_with_checksum(put_with_checksum(to, std::as_bytes(std::span(&length, 1))), payload);
    payloads = payloads.subspan(payload.size());
  }
  return records;
}

}  // namespace tensorlane::io
