#include "audio/kernels/pcm.h"

#include "kernels/simd/nan.h"
#include "kernels/simd/opaque.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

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

// 16 bits in one or two channels, as most files have them. Returns how many samples it took. The last few
// are left, since a load reaches past the samples that it uses.
size_t decode_common_pcm(float* to, const std::byte* from, size_t stride, size_t count) {
  const F32 unit = splat<F32>(opaque(0x1p-15F));
  size_t done = 0;
#pragma GCC unroll 1
  for (; done + 8 < count; done += 4, from += 4 * stride) {
    const I32 levels = stride == 2 ? widen_low(load<I16>(from)) : as<I32>(load<U32>(from) << 16) >> 16;
    store(to + done, to_float(levels) * unit);
  }
  return done;
}

}  // namespace

void decode_pcm(PcmEncoding encoding, float* to, const std::byte* from, size_t stride, size_t count) {
  if (encoding == PcmEncoding::Int16 && stride <= 4) {
    const size_t done = decode_common_pcm(to, from, stride, count);
    to += done;
    from += done * stride;
    count -= done;
  }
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

void encode_pcm(int width, std::byte* to, size_t stride, double* samples, size_t count) {
  const F64 full = splat<F64>(static_cast<double>(int64_t{1} << (8 * width - 1)));
  const F64 highest = full - 1;
  // Adding this rounds to a whole number, and leaves that in the low bits.
  const F64 rounder = splat<F64>(opaque(0x1.8p52));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 2) {
    const F64 scaled = load<F64>(samples + i) * full;
    store(samples + i, min(max(select(nan_lanes(scaled), F64{}, scaled), -full), highest) + rounder);
  }
  const auto each = [&](auto put) {
#pragma GCC unroll 2
    for (size_t i = 0; i < count; ++i, to += stride) put(load<uint32_t>(samples + i));
  };
  if (width == 1) each([&](uint32_t level) { store(to, static_cast<uint8_t>(level + 128)); });
  if (width == 2) each([&](uint32_t level) { store(to, static_cast<uint16_t>(level)); });
  if (width == 4) each([&](uint32_t level) { store(to, level); });
  if (width == 3) {
    each([&](uint32_t level) {
      store(to, static_cast<uint16_t>(level));
      store(to + 2, static_cast<uint8_t>(level >> 16));
    });
  }
}

}  // namespace tensorlane::kernels
