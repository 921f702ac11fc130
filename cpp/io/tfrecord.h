#pragma once

// TFRecord framing. A record is its length as a uint64, a checksum of that, the payload and a checksum of the
// payload, all little-endian.

#include <optional>
#include <span>
#include <string_view>

#include "core/tensor.h"

namespace tensorlane::io {

struct RecordScan {
  // uint32 [n, 2]: where the payload starts and ends, for the whole and sound records with which the bytes
  // start.
  Tensor payloads;
  // Where the record after those starts.
  size_t consumed = 0;
  // What is wrong with that record, other than being incomplete.
  std::string_view fault = {};
  // Its payload's length, if its header is whole and sound.
  std::optional<uint64_t> next_length = std::nullopt;

  // The bytes of it that the next scan needs to get any further.
  double needed() const;
};

// Stops before a record that is damaged, incomplete or longer than `max_length`.
RecordScan scan_records(std::span<const std::byte> bytes, uint64_t max_length);

// The records for payloads that lie one after another. The lengths must add up to their size.
Tensor frame_records(std::span<const std::byte> payloads, std::span<const uint32_t> lengths);

}  // namespace tensorlane::io
