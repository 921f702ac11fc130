#include "io/protobuf.h"

#include "core/error.h"
#include "io/kernels/encodings.h"

namespace tensorlane::io {
namespace {

// As in Google's readers.
constexpr int kMostDepth = 100;

[[noreturn]] void refuse(const char* cause) { fail(ErrorCode::Format, "{}", cause); }

int64_t varint_bytes(uint64_t value) { return kernels::varint_bytes({&value, 1}); }

}  // namespace

std::optional<Field> FieldReader::next() {
  if (rest_.empty()) return std::nullopt;
  const Field field = read(0);
  if (field.type == WireType::GroupEnd) refuse("a group ends that has not started");
  return field;
}

std::optional<std::string_view> FieldReader::next_part(uint32_t number) {
  while (const std::optional<Field> field = next()) {
    if (field->number == number && field->type == WireType::Sized) return field->content;
  }
  return std::nullopt;
}

Field FieldReader::read(int depth) {
  const uint64_t tag = varint();
  if (tag >> 3 == 0 || tag > UINT32_MAX || (tag & 7) > static_cast<int>(WireType::Fixed32))
    refuse("a field has an illegal tag");
  const auto number = static_cast<uint32_t>(tag >> 3);
  const auto type = static_cast<WireType>(tag & 7);
  if (type == WireType::Sized) return {number, type, take(varint())};
  if (type == WireType::Fixed32 || type == WireType::Fixed64)
    return {number, type, take(type == WireType::Fixed32 ? 4 : 8)};
  const std::string_view start = rest_;
  if (type == WireType::Varint) {
    // One that is too long is left for whoever decodes it.
    while (static_cast<uint8_t>(take(1)[0]) >= 0x80) continue;
  } else if (type == WireType::GroupStart) {
    if (depth == kMostDepth) refuse("its groups are nested too deeply");
    Field inner = read(depth + 1);
    while (inner.type != WireType::GroupEnd) inner = read(depth + 1);
    if (inner.number != number) refuse("a group ends that has not started");
  }
  return {number, type, start.substr(0, start.size() - rest_.size())};
}

std::string_view FieldReader::take(uint64_t bytes) {
  if (bytes > rest_.size()) refuse("a field runs past the end");
  const std::string_view taken(rest_.data(), static_cast<size_t>(bytes));
  rest_.remove_prefix(taken.size());
  return taken;
}

uint64_t FieldReader::varint() {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<uint8_t>(take(1)[0]);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  refuse("invalid varint");
}

int64_t sized_field_bytes(int64_t content_bytes) { return 1 + varint_bytes(content_bytes) + content_bytes; }

char* begin_sized_field(char* to, uint32_t number, int64_t content_bytes) {
  const uint64_t head[] = {number << 3 | static_cast<uint32_t>(WireType::Sized),
                           static_cast<uint64_t>(content_bytes)};
  kernels::encode_varints(reinterpret_cast<std::byte*>(to), head);
  return to + kernels::varint_bytes(head);
}

}  // namespace tensorlane::io
