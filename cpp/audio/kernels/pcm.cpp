#include "audio/kernels/pcm.h"

#include <algorithm>
#include <cmath>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using simd::load;
using simd::store;

// ITU-T G.711: a sign, a segment of three bits and a step of four, as 16-bit samples.
TL_INLINE int from_mu_law(uint8_t stored) {
  const int code = stored ^ 0xFF;
  const int magnitude = ((8 * (code & 15) + 132) << (code >> 4 & 7)) - 132;
  return code < 128 ? magnitude : -magnitude;
}

TL_INLINE int from_a_law(uint8_t stored) {
  const int code = stored ^ 0x55;
  const int segment = code >> 4 & 7;
  const int step = 16 * (code & 15) + 8;
  const int magnitude = segment == 0 ? step : (step + 256) << (segment - 1);
  return code < 128 ? -magnitude : magnitude;
}

}  // namespace

void decode_pcm(PcmEncoding encoding, float* to, const std::byte* from, size_t stride, size_t count) {
  const auto each = [&](float unit, auto sample) {
#pragma GCC unroll 1
    for (const float* end = to + count; to != end; from += stride)
      *to++ = static_cast<float>(sample()) * unit;
  };
  switch (encoding) {
    case PcmEncoding::UInt8:
      return each(0x1p-7F, [&] { return load<uint8_t>(from) - 128; });
    case PcmEncoding::Int16:
      return each(0x1p-15F, [&] { return load<int16_t>(from); });
    case PcmEncoding::Int24:
      return each(0x1p-23F, [&] { return load<int8_t>(from + 2) * 65536 + load<uint16_t>(from); });
    case PcmEncoding::Int32:
      return each(0x1p-31F, [&] { return load<int32_t>(from); });
    case PcmEncoding::Float32:
      return each(1, [&] { return load<float>(from); });
    case PcmEncoding::Float64:
      return each(1, [&] { return load<double>(from); });
    case PcmEncoding::MuLaw:
      return each(0x1p-15F, [&] { return from_mu_law(load<uint8_t>(from)); });
    case PcmEncoding::ALaw:
      return each(0x1p-15F, [&] { return from_a_law(load<uint8_t>(from)); });
  }
}

void encode_pcm(int width, std::byte* to, size_t stride, const double* from, size_t count) {
  const auto full = static_cast<double>(int64_t{1} << (8 * width - 1));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i, to += stride) {
    const double scaled = std::isnan(from[i]) ? 0 : std::clamp(from[i] * full, -full, full - 1);
    const auto sample = static_cast<int32_t>(std::nearbyint(scaled));
    if (width == 1) store(to, static_cast<uint8_t>(sample + 128));
    if (width >= 2) store(to, static_cast<uint16_t>(sample));
    if (width >= 3) store(to + width - 2, static_cast<uint16_t>(sample >> (8 * width - 16)));
  }
}

}  // namespace tensorlane::kernels
