#include "vision/kernels/smooth.h"

#include "kernels/simd/constant.h"
#include "kernels/simd/opaque.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr size_t kAtOnce = 4;  // Vectors.

template <class V, class Weight, class Read>
TL_INLINE void weigh_symmetric(Lane<V>* to, size_t count, const SymmetricTaps<Weight>& taps, Read read) {
  const auto [rows, weights, radius] = taps;
  for (size_t x = 0; x < count; x += kAtOnce * kLanes<V>) {
    V sums[kAtOnce] = {};
#pragma GCC unroll 1
    for (int tap = 0; tap < radius; ++tap) {
      const V weight = splat<V>(weights[tap]);
      const std::byte* before = rows[tap];
      const std::byte* after = rows[2 * radius - tap];
      for (size_t i = 0; i < kAtOnce; ++i) sums[i] += (read(before, x, i) + read(after, x, i)) * weight;
    }
    const std::byte* centre = rows[radius];
    const V weight = splat<V>(weights[radius]);
    for (size_t i = 0; i < kAtOnce; ++i) store(to + x + i * kLanes<V>, sums[i] + read(centre, x, i) * weight);
  }
}

template <class V, class Combine>
TL_INLINE void combine_rows(const MapRun& run, Combine combine) {
  const auto [out, in, advance, groups, context] = run;
#pragma GCC unroll 1
  for (size_t at = 0; at < groups * kGroup * sizeof(Lane<V>); at += 16 * kAtOnce) {
    V results[kAtOnce];
    for (size_t i = 0; i < kAtOnce; ++i)
      results[i] = combine(load<V>(in[0] + at + 16 * i), load<V>(in[1] + at + 16 * i));
    for (size_t i = 0; i < kAtOnce; ++i) store(out + at + 16 * i, results[i]);
  }
}

}  // namespace

void write_border(std::byte* first, size_t pixel_bytes, const BorderedRow& row) {
  const auto [width, before, after, border] = row;
  const auto pixel = [&](int32_t x) { return first + x * static_cast<ptrdiff_t>(pixel_bytes); };
#pragma GCC unroll 1
  for (int32_t i = -before; i < after; ++i) {
    const int32_t x = i < 0 ? i : width + i;
    const std::byte* from = pixel(pixel_for(x, width, border));
    const std::byte kept = border == Border::Constant ? std::byte{} : ~std::byte{};
    // Pixels are short, and a call of memcpy costs more than this.
#pragma GCC unroll 1
    for (size_t k = 0; k < pixel_bytes; ++k) pixel(x)[k] = from[k] & kept;
  }
}

template <class Real>
void weigh_rows(Real* to, size_t count, const SymmetricTaps<Real>& taps) {
  weigh_symmetric<Vec<Real>>(to, count, taps, [](const std::byte* row, size_t x, size_t i) {
    return load<Vec<Real>>(row + sizeof(Real) * x + 16 * i);
  });
}
template void weigh_rows(float* to, size_t count, const SymmetricTaps<float>& taps);
template void weigh_rows(double* to, size_t count, const SymmetricTaps<double>& taps);

void weigh_byte_rows(uint16_t* to, size_t count, const SymmetricTaps<uint16_t>& taps) {
  weigh_symmetric<U16>(to, count, taps, [](const std::byte* row, size_t x, size_t i) {
    return __builtin_convertvector(load<Vec<uint8_t, 8>>(row + x + 8 * i), U16);
  });
}

void weigh_along_row(std::byte* to, const uint16_t* sums, size_t count, const PairedTaps& taps,
                     std::byte* scratch) {
  const auto [weights, pairs, step] = taps;
  // Each sum beside the next of its channel, less 2^15, since the dot product is signed.
  const U16 sign = constant<U16, 0x8000>;
#pragma GCC unroll 2
  for (size_t x = 0; x < count + 2 * (pairs - 1) * step; x += 8) {
    const U16 first = load<U16>(sums + x) ^ sign;
    const U16 second = load<U16>(sums + x + step) ^ sign;
    store(scratch + 4 * x, zip_low(first, second));
    store(scratch + 4 * x + 16, zip_high(first, second));
  }
  constexpr size_t kVectors = 8;
  for (size_t x = 0; x < count; x += 4 * kVectors) {
    I32 totals[kVectors];
    for (I32& total : totals) total = constant<I32, 0x8000 * 256 + 0x8000>;
    const std::byte* next = scratch + 4 * x;
#pragma GCC unroll 1
    for (size_t pair = 0; pair < pairs; ++pair, next += 8 * step) {
      const auto weight = as<I16>(splat<U32>(load<uint32_t>(weights + 2 * pair)));
      for (size_t i = 0; i < kVectors; ++i) totals[i] += dot_pairs(load<I16>(next + 16 * i), weight);
    }
    const auto eight = [&](size_t i) { return narrow<I16>(totals[i] >> 16, totals[i + 1] >> 16); };
    for (size_t i = 0; i < kVectors; i += 4) store(to + x + 4 * i, narrow<U8>(eight(i), eight(i + 2)));
  }
}

void larger_bytes(const MapRun& run) {
  combine_rows<U8>(run, [](U8 a, U8 b) { return max(a, b); });
}

void smaller_bytes(const MapRun& run) {
  combine_rows<U8>(run, [](U8 a, U8 b) { return min(a, b); });
}

void add_short_sums(const MapRun& run) {
  combine_rows<U16>(run, [](U16 a, U16 b) { return a + b; });
}

void divide_short_sums(const MapRun& run) {
  const auto [out, in, advance, groups, context] = run;
  // The product is within 3e-5, and a quotient that is no tie is at least 1 / 514 from one.
  const F32 share = splat<F32>(1.0F / load<uint16_t>(in[1]));
  const F32 rounder = constant<F32, 0x1p23>;  // A sum with this has the rounded value in its low bits.
  const I32 low_half = splat<I32>(opaque(0xFFFF));
  const auto quotient = [&](I32 sums) { return as<U32>(to_float(sums & low_half) * share + rounder); };
#pragma GCC unroll 2
  for (size_t at = 0; at < 2 * groups * kGroup; at += 16) {
    const I32 pairs = load<I32>(in[0] + at);
    store(out + at, (quotient(pairs) & as<U32>(low_half)) | quotient(pairs >> 16) << 16);
  }
}

}  // namespace tensorlane::kernels
