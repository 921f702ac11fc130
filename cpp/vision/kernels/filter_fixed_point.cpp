#include "vision/kernels/filter_fixed_point.h"

#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// zip_low() and zip_high() of 16- or 32-bit lanes, each kept as the one instruction that it is everywhere.
// Left to itself the compiler merges them into patterns that cost x86 a dozen.
template <class Lanes>
TL_INLINE std::array<U16, 2> zips(U16 a, U16 b) {
#ifdef __wasm_simd128__
  const auto x = as<v128_t>(a);
  const auto y = as<v128_t>(b);
  if constexpr (kLanes<Lanes> == 4)
    return {as<U16>(wasm_i32x4_shuffle(x, y, 0, 4, 1, 5)), as<U16>(wasm_i32x4_shuffle(x, y, 2, 6, 3, 7))};
  return {as<U16>(wasm_i16x8_shuffle(x, y, 0, 8, 1, 9, 2, 10, 3, 11)),
          as<U16>(wasm_i16x8_shuffle(x, y, 4, 12, 5, 13, 6, 14, 7, 15))};
#else
  return {as<U16>(zip_low(as<Lanes>(a), as<Lanes>(b))), as<U16>(zip_high(as<Lanes>(a), as<Lanes>(b)))};
#endif
}

// For each two samples and each channel, a vector of int16: both samples of the first row, then of the next.
template <int Channels>
TL_INLINE void transpose_pairs(const FixedPointRows& rows) {
  const U16 low_byte = splat<U16>(static_cast<uint16_t>(opaque(0xFF)));
  auto* to = reinterpret_cast<U16*>(rows.scratch);
  const auto add_four_samples = [&](auto fetch) {
    const auto ab = zips<U16>(as<U16>(fetch(0)), as<U16>(fetch(1)));
    const auto cd = zips<U16>(as<U16>(fetch(2)), as<U16>(fetch(3)));
    for (size_t pair = 0; pair < 2; ++pair) {
      const auto [first, second] = zips<U32>(ab[pair], cd[pair]);
      const auto halves = zips<U16>(first, second);
      for (int channel = 0; channel < Channels; ++channel)
        to[pair * Channels + channel] =
            channel % 2 == 0 ? halves[channel / 2] & low_byte : halves[channel / 2] >> 8;
    }
    to += 2 * Channels;
  };
  const auto from = rows.from;
  const size_t size = 4 * rows.samples;
  size_t at = 0;
#pragma GCC unroll 1
  for (; at + 16 <= size; at += 16) add_four_samples([&](size_t row) { return load<U8>(from[row] + at); });
  if (at < size) add_four_samples([&](size_t row) { return load_partly(from[row] + at, size - at); });
}

// A weight has 23 bits and the dot product takes 16, so its two parts are summed apart.
template <int Channels>
void filter_rows(const FixedPointRows& rows, const LaneTaps& shared) {
  transpose_pairs<Channels>(rows);
  const LaneTaps taps = shared;  // Stores cannot alias a copy.
  const auto* pairs = reinterpret_cast<const I16*>(rows.scratch);
  const Weight* weights = taps.weights;
  for (size_t x = 0; x < taps.results; x += 4) {
    I32 results[Channels][4];
#pragma GCC unroll 1
    for (size_t i = 0; i < 4; ++i) {
      const I16* samples = pairs + taps.offsets[x + i] * Channels;
      I32 high_sums[Channels] = {};
      I32 low_sums[Channels];
      for (I32& sum : low_sums) sum = empty_sum<I32>();
#pragma GCC unroll 1
      for (const Weight* end = weights + 2 * taps.count; weights < end; weights += 2, samples += Channels) {
        const auto high = as<I16>(splat<U32>(weights[0]));
        const auto low = as<I16>(splat<U32>(weights[1]));
        for (int channel = 0; channel < Channels; ++channel) {
          high_sums[channel] += dot_pairs(samples[channel], high);
          low_sums[channel] += dot_pairs(samples[channel], low);
        }
      }
      for (int channel = 0; channel < Channels; ++channel) {
        const U32 sum = (as<U32>(high_sums[channel]) << kLowWeightBits) + as<U32>(low_sums[channel]);
        results[channel][i] = finish_sum(as<I32>(sum));
      }
    }
#pragma GCC unroll 1
    for (size_t channel = 0; channel < Channels; ++channel) {
      I32 block[] = {results[channel][0], results[channel][1], results[channel][2], results[channel][3]};
      transpose(block);
      for (size_t row = 0; row < kRowsAtOnce; ++row)
        store(rows.to[row] + 4 * (channel * taps.results + x), block[row]);
    }
  }
}

}  // namespace

void filter_fixed_point(const FixedPointRows& rows, const LaneTaps& taps) {
  if (rows.channels == 1) return filter_rows<1>(rows, taps);
  (rows.channels == 4 ? filter_rows<4> : filter_rows<3>)(rows, taps);
}

}  // namespace tensorlane::kernels
