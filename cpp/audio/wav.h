#pragma once

// WAV files: RIFF, its big-endian twin RIFX, and RF64 and BW64 for more than 4 GiB.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "audio/kernels/pcm.h"
#include "core/tensor.h"

namespace tensorlane::audio {

using kernels::PcmEncoding;

enum class WavScan : uint8_t {
  Unfinished,  // The walk needs the bytes from `next` on.
  Finished,
  Foreign,     // It is no WAV file.
  Compressed,  // `format_tag` names the codec.
};

// What a walk through a file's chunks has found so far. It is plain data, so a caller can hold it as bytes.
struct WavHeader {
  int64_t next = 0;
  int64_t riff_end = 0;
  int64_t long_data_bytes = -1;  // From RF64's ds64 chunk.
  int64_t data_start = 0;
  int64_t data_end = 0;
  int64_t sample_rate = 0;
  int channels = 0;
  int sample_bytes = 0;
  int format_tag = 0;
  WavScan scan = WavScan::Unfinished;
  PcmEncoding encoding = PcmEncoding::Int16;
  bool is_big_endian = false;
  bool is_after_odd_chunk = false;

  int64_t frame_bytes() const { return int64_t{channels} * sample_bytes; }
  int64_t frames() const { return (data_end - data_start) / frame_bytes(); }
};

// Walks on through `bytes`, which start at `header.next`. They must be at least 64, or reach the file's end.
void scan_wav(WavHeader& header, std::span<const std::byte> bytes, int64_t file_size);

// Writes whole frames into `samples`, which is row-major float32 [channels, frames], from frame `first` on.
void decode_wav(const WavHeader& header, std::span<const std::byte> bytes, const Tensor& samples,
                int64_t first);

// The encodings that can be written, in the order of PcmEncoding.
inline constexpr std::array<std::string_view, 6> kWavDTypeNames = {"uint8", "int16",   "int24",
                                                                   "int32", "float32", "float64"};

// The bytes of a file, from floats of shape [frames] or [channels, frames].
Tensor encode_wav(const Tensor& samples, int64_t sample_rate, PcmEncoding encoding);

}  // namespace tensorlane::audio
