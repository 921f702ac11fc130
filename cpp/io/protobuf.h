#pragma once

// The wire format of Protocol Buffers: a message is a run of fields, each a number, a type and a content.

#include <cstdint>
#include <optional>
#include <string_view>

namespace tensorlane::io {

enum class WireType : uint8_t { Varint, Fixed64, Sized, GroupStart, GroupEnd, Fixed32 };

struct Field {
  uint32_t number;
  WireType type;
  std::string_view content;  // Without the length of a sized one.
};

// Damage is a 'format' error that names only the cause.
class FieldReader {
 public:
  explicit FieldReader(std::string_view message) : rest_(message) {}

  std::optional<Field> next();

  // The content of the next sized field of this number. By the format's rules, one of another type counts as
  // unknown.
  std::optional<std::string_view> next_part(uint32_t number);

 private:
  Field read(int depth);
  std::string_view take(uint64_t bytes);
  uint64_t varint();

  std::string_view rest_;
};

// The bytes of a sized field whose number is below 16.
int64_t sized_field_bytes(int64_t content_bytes);

// Writes what precedes its content, and returns where that goes.
char* begin_sized_field(char* to, uint32_t number, int64_t content_bytes);

}  // namespace tensorlane::io
