#include "bindings/call.h"
#include "io/example_feature.h"
#include "io/file_elements.h"
#include "io/kernels/checksums.h"
#include "io/npy.h"
#include "io/tfrecord.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

// Borrowed from the call, so it outlives the tensor that array() returns.
std::span<const std::byte> bytes_argument(const Call& call) {
  return byte_span(call.arg(0, "bytes").array());
}

// The lengths of the runs that those bytes are made of.
std::span<const uint32_t> lengths_argument(const Call& call) {
  const Tensor lengths = call.arg(1, "lengths").array();
  return {lengths.data<uint32_t>(), static_cast<size_t>(lengths.size())};
}

void give_number(Call& call, int64_t value) { call.give(static_cast<double>(value)); }

// Not initialised: JavaScript fills it.
void bind_empty_bytes(Call& call) {
  call.give(Tensor::empty(DType::UInt8, {call.arg(0, "length").integer()}));
}

// The arguments are the bytes, then the fields of a StoredFormat in their order. Those left out are zero.
void bind_decode_stored(Call& call) {
  const StoredFormat format{
      .dtype = call.arg(1, "dtype").dtype(),
      .shape = call.arg(2, "shape").shape(),
      .is_column_major = call.arg(3, "order").boolean(false),
      .is_big_endian = call.arg(4, "byte order").boolean(false),
      .is_utf32 = call.arg(5, "encoding").boolean(false),
      .string_length = call.arg(6, "length").integer(0),
  };
  call.give(decode_stored(call.arg(0, "bytes").target(), format));
}

void bind_encode_stored(Call& call) { call.give(encode_stored(call.arg(0, "the value").tensor()).bytes); }

// Gives the size of the elements, then the fields of their format.
void bind_parse_npy_header(Call& call) {
  const std::span<const std::byte> text = bytes_argument(call);
  const StoredFormat format = parse_npy_header({reinterpret_cast<const char*>(text.data()), text.size()});
  call.give_list(7);
  give_number(call, checked_count(format.shape) * format.item_bytes());
  call.give_string(name_of(format.dtype));
  call.give(format.shape);
  for (const bool flag : {format.is_column_major, format.is_big_endian, format.is_utf32}) call.give(flag);
  give_number(call, format.string_length);
}

// Gives the header and the elements.
void bind_encode_npy(Call& call) {
  const Stored stored = encode_stored(call.arg(0, "the value").tensor());
  std::string header = npy_header(stored.format);
  call.give_list(2);
  call.give_array(
      {TensorInfo::dense(DType::UInt8, {std::ssize(header)}), Storage::borrow(header.data(), header.size())});
  call.give(stored.bytes);
}

template <auto Checksum>
void bind_checksum(Call& call) {
  give_number(call, Checksum(bytes_argument(call), static_cast<uint32_t>(call.arg(1, "previous").integer())));
}

// Gives the fields of a RecordScan.
void bind_scan_records(Call& call) {
  const RecordScan scan = scan_records(bytes_argument(call), call.arg(1, "maxRecordBytes").integer());
  call.give_list(3);
  call.give_array(scan.lengths);
  give_number(call, static_cast<int64_t>(scan.fault));
  if (!scan.next_length) return call.give_undefined();
  call.give(static_cast<double>(*scan.next_length));
}

void bind_frame_records(Call& call) {
  call.give_array(frame_records(bytes_argument(call), lengths_argument(call)));
}

FeatureSpec read_spec(const Value& value) {
  const Value entry = value.options({"dtype", "shape"});
  FeatureSpec spec{entry["dtype"].dtype(), std::nullopt};
  if (!entry["shape"].is_given()) return spec;
  Shape& shape = spec.shape.emplace();
  for (const Value& extent : entry["shape"].list()) shape.push_back(extent.integer(-1));
  return spec;
}

// Gives the kind of list, then its packed bytes unless it holds strings.
void bind_pack_feature(Call& call) {
  const Tensor t = call.arg(0, "the value").tensor();
  const Value spec = call.arg(1, "the spec");
  if (spec.is_given()) check_feature(t, read_spec(spec));
  const FeatureKind kind = feature_kind(t.dtype());
  call.give_list(kind == FeatureKind::Bytes ? 1 : 2);
  give_number(call, static_cast<int64_t>(kind));
  if (kind != FeatureKind::Bytes) call.give_array(pack_feature(t));
}

// The arguments are a list's bytes, the lengths of its strings if it has those, its kind, and the spec. A
// Feature may have no kind, and is then an empty list of whichever is wanted.
void bind_unpack_feature(Call& call) {
  const Value entry = call.arg(3, "the spec");
  const FeatureSpec spec = entry.is_given() ? read_spec(entry) : FeatureSpec{DType::Float32, std::nullopt};
  const auto kind =
      static_cast<FeatureKind>(call.arg(2, "kind").integer(static_cast<int64_t>(feature_kind(spec.dtype))));
  const std::span bytes = bytes_argument(call);
  const Tensor values = kind == FeatureKind::Bytes ? unpack_strings(bytes, lengths_argument(call))
                                                   : unpack_numbers(kind, bytes);
  call.give(entry.is_given() ? restore_feature(values, spec) : values);
}

}  // namespace

EMSCRIPTEN_BINDINGS(files) {
  expose<bind_empty_bytes>("emptyBytes");
  expose<bind_decode_stored>("decodeStored");
  expose<bind_encode_stored>("encodeStored");
  expose<bind_parse_npy_header>("parseNpyHeader");
  expose<bind_encode_npy>("encodeNpy");
  expose<bind_checksum<kernels::crc32>>("crc32");
  expose<bind_checksum<kernels::adler32>>("adler32");
  expose<bind_scan_records>("scanRecords");
  expose<bind_frame_records>("frameRecords");
  expose<bind_pack_feature>("packFeature");
  expose<bind_unpack_feature>("unpackFeature");
}

}  // namespace tensorlane::bindings
