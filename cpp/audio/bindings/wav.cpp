#include "audio/wav.h"

#include <cstring>

#include "audio/bindings/arguments.h"
#include "core/index_spec.h"

namespace tensorlane::bindings {
namespace {

using namespace audio;

std::span<const std::byte> bytes_in(const Value& array) {
  const Tensor bytes = array.array();
  return {bytes.bytes(), static_cast<size_t>(bytes.size())};
}

// JavaScript holds a header as the bytes that scanWav gave it.
WavHeader header_in(const Call& call) {
  WavHeader header;
  const Value held = call.arg(0, "the header");
  if (held.is_given()) std::memcpy(static_cast<void*>(&header), bytes_in(held).data(), sizeof(header));
  return header;
}

// The arguments are the header so far, the bytes that it asked for, and the file's size. It gives nothing for
// a file of another format.
void bind_scan(Call& call) {
  WavHeader header = header_in(call);
  scan_wav(header, bytes_in(call.arg(1, "bytes")), call.arg(2, "size").integer());
  if (header.scan == WavScan::Foreign) return;
  const Record result = call.give_record();
  if (header.scan == WavScan::Compressed) return result["codec"].give_number(header.format_tag);
  const Tensor bytes = Tensor::empty(DType::UInt8, {sizeof(header)});
  std::memcpy(bytes.bytes(), &header, sizeof(header));
  result["header"].give_array(bytes);
  if (header.scan == WavScan::Unfinished) return result["next"].give_number(header.next);
  result["sampleRate"].give_number(header.sample_rate);
  result["channels"].give_number(header.channels);
  result["frames"].give_number(header.frames());
}

// The arguments are options and, before them, the keys that those may have.
void bind_check_options(Call& call) {
  const Value options = options_argument(call, call.arg(0, "keys").string());
  options["start"].optional_integer();
  options["stop"].limit();
}

// Gives room for the frames in a range, and where their bytes are.
void bind_start_reading(Call& call) {
  const WavHeader header = header_in(call);
  const Value options = call.arg(1, "options");
  const Progression range =
      resolve_slice({options["start"].optional_integer(), options["stop"].limit()}, header.frames());
  const Tensor samples = Tensor::empty(DType::Float32, {header.channels, range.count});
  const Record result = call.give_record();
  result["samples"].give(samples);
  result["start"].give_number(header.data_start + range.first * header.frame_bytes());
  result["step"].give_number(header.frame_bytes());
}

// The arguments are the header, the bytes of some frames, the samples, and the first frame's place in those.
void bind_decode(Call& call) {
  decode_wav(header_in(call), bytes_in(call.arg(1, "bytes")), call.arg(2, "samples").target(),
             call.arg(3, "first").integer());
}

void bind_write(Call& call) {
  const Tensor samples = signal_argument(call, "samples");
  const Value options = options_argument(call, "sampleRate dtype");
  call.give_array(encode_wav(samples, options["sampleRate"].integer(),
                             options["dtype"].choice(kWavDTypeNames, PcmEncoding::Int16)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(wav) {
  expose<bind_scan>("scanWav");
  expose<bind_check_options>("checkWavOptions");
  expose<bind_start_reading>("startWav");
  expose<bind_decode>("decodeWav");
  expose<bind_write>("writeWav");
}

}  // namespace tensorlane::bindings
