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

double RecordScan::needed() const {
  return next_length ? static_cast<double>(*next_length) + kFrameBytes : kHeaderBytes;
}

RecordScan scan_records(std::span<const std::byte> bytes, uint64_t max_length) {
  RecordScan scan{Tensor::empty(DType::UInt32, {static_cast<int64_t>(bytes.size() / kFrameBytes), 2})};
  auto* next = scan.payloads.data<uint32_t>();
  int64_t count = 0;
  for (std::span rest = bytes; rest.size() >= kHeaderBytes; rest = bytes.subspan(scan.consumed), ++count) {
    if (!is_sound(rest.data(), kLengthBytes)) {
      scan.fault = "the checksum of its length is wrong";
      break;
    }
    uint64_t& length = scan.next_length.emplace();
    std::memcpy(&length, rest.data(), kLengthBytes);
    if (length > max_length || static_cast<double>(rest.size()) < scan.needed()) break;
    if (!is_sound(&rest[kHeaderBytes], static_cast<size_t>(length))) {
      scan.fault = "the checksum of its data is wrong";
      break;
    }
    *next++ = scan.consumed + kHeaderBytes;
    *next++ = scan.consumed + kHeaderBytes + length;
    scan.consumed += kFrameBytes + length;
    scan.next_length.reset();
  }
  scan.payloads = scan.payloads.view(TensorInfo::dense(DType::UInt32, {count, 2}));
  return scan;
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
