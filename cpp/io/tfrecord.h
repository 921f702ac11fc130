#pragma once

// TFRecord framing. A record is its length as a uint64, a checksum of that, the payload and a checksum of the
// payload, all little-endian.

#include <optional>
#include <span>

#include "core/tensor.h"

namespace tensorlane::io {

enum class RecordFault : uint8_t { None, LengthChecksum, PayloadChecksum };

struct RecordScan {
  // The uint32 payload lengths of the whole and sound records with which the bytes start.
  Tensor lengths;
  // What is wrong with the record after those, other than being incomplete.
  RecordFault fault = RecordFault::None;
  // The payload length of that record, if its header is whole and sound.
  std::optional<uint64_t> next_length;
};

// Stops before a record that is damaged, incomplete or longer than `max_length`.
RecordScan scan_records(std::span<const std::byte> bytes, uint64_t max_length);

// The records for payloads that lie one after another. The lengths must add up to their size.
Tensor frame_records(std::span<const std::byte> payloads, std::span<const uint32_t> lengths);

}  // namespace tensorlane::io
