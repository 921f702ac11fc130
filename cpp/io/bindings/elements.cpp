// What the formats share: elements, text, checksums and options.

#include "io/bindings/elements.h"

#include "core/utf8.h"
#include "io/kernels/checksums.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

// Not initialised: JavaScript fills it.
void bind_empty_bytes(Call& call) {
  call.give(Tensor::empty(DType::UInt8, {call.arg(0, "length").integer()}));
}

void bind_decode_file_elements(Call& call) {
  call.give(
      decode_file_elements(call.arg(0, "bytes").target(), read_element_format(call.arg(1, "the format"))));
}

void bind_encode_file_elements(Call& call) {
  call.give(encode_file_elements(call.arg(0, "the value").tensor()).bytes);
}

void bind_prepare_file_elements(Call& call) {
  call.give(prepare_file_elements(call.arg(0, "the value").tensor()).bytes);
}

void bind_next_file_piece(Call& call) {
  // Wide enough that a transposed view is still read in whole cache lines.
  constexpr int64_t kPieceBytes = 1 << 21;
  call.give_array(
      next_file_piece(call.arg(0, "the value").tensor(), call.arg(1, "position").integer(), kPieceBytes));
}

// Gives nothing for bytes that are not UTF-8.
void bind_decode_text(Call& call) {
  const std::string_view text = as_text(bytes_argument(call));
  if (is_utf8(text)) call.give_string(text);
}

void bind_encode_text(Call& call) { call.give_array(byte_tensor(call.arg(0, "the text").string())); }

void bind_crc32(Call& call) {
  call.give_number(
      kernels::crc32(bytes_argument(call), static_cast<uint32_t>(call.arg(1, "previous").integer())));
}

// The arguments are a reader's or writer's options, and the keys that it has.
void bind_check_file_options(Call& call) {
  std::vector<std::string_view> keys;
  for (const Value& key : call.arg(1, "keys").list()) keys.push_back(key.string());
  const Value options = call.arg(0, "options").options(keys);
  for (const char* key : {"maxHeaderBytes", "maxInflatedBytes", "maxRecordBytes"}) {
    const Value limit = options[key];
    if (limit.is_given() && !(limit.is(Tag::Number) && limit.number() >= 0))
      limit.refuse("a number of bytes");
  }
  if (const Value most = options["maxEntries"];
      most.is_given() && !(most.is(Tag::Number) && most.number() >= 0))
    most.refuse("a count");
  read_selection(options);
  options["compress"].boolean(false);
  const Value compression = options["compression"];
  const std::string_view name = compression.is(Tag::String) ? compression.string() : "";
  if (compression.is_given() && name != "gzip" && name != "zlib") compression.refuse("'gzip' or 'zlib'");
}

}  // namespace

std::span<const std::byte> bytes_argument(const Call& call) {
  return byte_span(call.arg(0, "bytes").array());
}

ElementFormat read_element_format(const Value& format) {
  return {.dtype = format["dtype"].dtype(),
          .shape = format["shape"].shape(),
          .reversed_axes = static_cast<int>(format["reversedAxes"].integer(0)),
          .is_big_endian = format["isBigEndian"].boolean(false),
          .is_utf32 = format["isUtf32"].boolean(false),
          .string_length = format["stringLength"].integer(0)};
}

// What is false or zero is left out.
void give_format(Call& call, const ElementFormat& format) {
  const Record record = call.give_record();
  record["dtype"].give_string(name_of(format.dtype));
  record["shape"].give(format.shape);
  if (format.reversed_axes != 0) record["reversedAxes"].give_number(format.reversed_axes);
  if (format.is_big_endian) record["isBigEndian"].give(true);
  if (format.is_utf32) record["isUtf32"].give(true);
  if (format.string_length != 0) record["stringLength"].give_number(format.string_length);
}

void give_stored(Call& call, const StoredArray& array) {
  const Record record = call.give_record();
  give_format(record["format"], array.format);
  if (!array.descr.empty()) record["descr"].give_string(array.descr);
}

void give_header_place(Call& call, const HeaderPlace& place) {
  const Record record = call.give_record();
  if (!place.foreign_cause.empty()) return record["foreignCause"].give_string(place.foreign_cause);
  record["start"].give_number(place.start);
  record["end"].give_number(place.end);
}

EMSCRIPTEN_BINDINGS(elements) {
  expose<bind_empty_bytes>("emptyBytes");
  expose<bind_decode_file_elements>("decodeFileElements");
  expose<bind_encode_file_elements>("encodeFileElements");
  expose<bind_prepare_file_elements>("prepareFileElements");
  expose<bind_next_file_piece>("nextFilePiece");
  expose<bind_decode_text>("decodeText");
  expose<bind_encode_text>("encodeText");
  expose<bind_crc32>("crc32");
  expose<bind_check_file_options>("checkFileOptions");
}

}  // namespace tensorlane::bindings
