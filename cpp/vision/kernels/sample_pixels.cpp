#include "vision/kernels/sample_pixels.h"

#include "kernels/loops/with_width.h"
#include "kernels/simd/constant.h"
#include "kernels/simd/opaque.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class T>
void gather_as(std::byte* to, size_t step, const Places& places) {
  const auto [origin, offsets, count] = places;
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    for (size_t k = i; k < i + 4; ++k, to += step) store(to, load<T>(origin + offsets[k]));
  }
}

template <class Term>
TL_INLINE auto sum_of_four(Term term) {
  return (term(0) + term(1)) + (term(2) + term(3));
}

// Four taps. A byte is converted where it lies in its word, and the sum scaled back, which is exact.
template <bool IsFirst>
void blend_four_words(float* to, const std::byte* words, int channels, const float* weights, size_t count) {
  const I32 low_byte = splat<I32>(opaque(0xFF));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    I32 samples[4];
    F32 shares[4];
    for (size_t tap = 0; tap < 4; ++tap) {
      samples[tap] = load<I32>(words + 4 * (tap * kSpan + i));
      shares[tap] = load<F32>(weights + tap * kSpan + i);
    }
    const auto add = [&](size_t channel, F32 sum) {
      float* place = to + channel * count + i;
      store(place, IsFirst ? sum : load<F32>(place) + sum);
    };
    const auto sum_under = [&](I32 mask, int shift) {
      return sum_of_four([&](int tap) { return to_float(samples[tap] >> shift & mask) * shares[tap]; });
    };
    add(0, sum_under(low_byte, 0));
    if (channels == 1) continue;
    add(1, sum_under(low_byte << 8, 0) * constant<F32, 0x1p-8>);
    add(2, sum_under(low_byte << 16, 0) * constant<F32, 0x1p-16>);
    if (channels == 4) add(3, sum_under(low_byte, 24));
  }
}

}  // namespace

void gather_samples(std::byte* to, size_t step, const Places& places, int width) {
  with_width(width, [&]<class T>(T) { gather_as<T>(to, step, places); });
}

void gather_pairs(std::byte* left, std::byte* right, const Places& places, int pixel_bytes) {
  const auto [origin, offsets, count] = places;
  constexpr U8 kSideBySide = {0, 1, 2, 3, 8, 9, 10, 11, 0, 1, 2, 3, 8, 9, 10, 11};
  const U8 order = kSideBySide + as<U8>(U64{0, 0x0101010101010101} * static_cast<uint64_t>(pixel_bytes));
  const auto two_pairs = [&](size_t i) {
    const U64 pairs = {load<uint64_t>(origin + offsets[i]), load<uint64_t>(origin + offsets[i + 1])};
    return as<U64>(swizzle(as<U8>(pairs), order));
  };
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    const U64 first = two_pairs(i);
    const U64 second = two_pairs(i + 2);
    store(left + 4 * i, zip_low(first, second));
    store(right + 4 * i, zip_high(first, second));
  }
}

void touch_rows(const std::byte* first, size_t row_bytes, ptrdiff_t row_stride, int rows) {
  uint32_t seen = 0;
#pragma GCC unroll 1
  for (int y = 0; y < rows; ++y) {
    const std::byte* row = first + y * row_stride;
#pragma GCC unroll 1
    for (size_t at = 0; at < row_bytes; at += 64) seen |= static_cast<uint32_t>(row[at]);
  }
  // Stored, so that neither the compiler nor the engine drops the loads.
  [[maybe_unused]] const volatile uint32_t kept = seen;
}

template <class Real>
void SpanBlend<Real>::find_weights(const SpanTaps<Real>& across, const SpanTaps<Real>& down,
                                   int taps_each_way) {
  using V = Vec<Real>;
  taps = taps_each_way * taps_each_way;
  const size_t end = count;
  for (int tap = 0; tap < taps && taps > 1; ++tap) {
    const Real* x = across.weights[tap % taps_each_way];
    const Real* y = down.weights[tap / taps_each_way];
    for (size_t i = 0; i < end; i += 4 * kLanes<V>) {
      for (size_t k = i; k < i + 4 * kLanes<V>; k += kLanes<V>)
        store(weights[tap] + k, load<V>(x + k) * load<V>(y + k));
    }
  }
}

template <class Real>
void SpanBlend<Real>::blend(Real* to, const Real* samples) const {
  using V = Vec<Real>;
  const size_t end = count;
  if (taps == 1) std::memcpy(to, samples, end * sizeof(Real));
  for (int first = 0; first + 4 <= taps; first += 4) {
#pragma GCC unroll 1
    for (size_t i = 0; i < end; i += kLanes<V>) {
      const V sum = sum_of_four([&](int tap) {
        const V weight = load<V>(weights[first + tap] + i);
        return as<V>(as<Mask<V>>(load<V>(samples + (first + tap) * kSpan + i) * weight) & (weight != 0));
      });
      store(to + i, first == 0 ? sum : load<V>(to + i) + sum);
    }
  }
}

template <class Real>
void SpanBlend<Real>::add_border(Real* to, Real value, const Real* across, const Real* down) const {
  using V = Vec<Real>;
  const V border = as<V>(splat<Bits<V>>(as<Lane<Bits<V>>>(value)));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += kLanes<V>) {
    const V coverage = across == nullptr ? V{} : load<V>(across + i) * load<V>(down + i);
    const V inside = load<V>(to + i);
    store(to + i,
          select(coverage == 1, inside, select(coverage == 0, border, inside + (1 - coverage) * border)));
  }
}

template struct SpanBlend<float>;
template struct SpanBlend<double>;

void blend_words(float* to, const std::byte* words, int channels, const SpanBlend<float>& span) {
  const size_t count = span.count;
  if (span.taps == 1) {
    const I32 low_byte = splat<I32>(opaque(0xFF));
    for (int channel = 0; channel < channels; ++channel, to += count) {
#pragma GCC unroll 1
      for (size_t i = 0; i < count; i += 4)
        store(to + i, to_float(load<I32>(words + 4 * i) >> 8 * channel & low_byte));
    }
    return;
  }
  blend_four_words<true>(to, words, channels, span.weights[0], count);
  for (int tap = 4; tap < span.taps; tap += 4)
    blend_four_words<false>(to, words + 4 * kSpan * tap, channels, span.weights[tap], count);
}

}  // namespace tensorlane::kernels
