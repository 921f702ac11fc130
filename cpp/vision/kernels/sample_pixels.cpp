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

// Loads the two pixels that start at each of four places, as words.
class PairLoader {
 public:
  explicit PairLoader(int pixel_bytes)
      : order_(kSideBySide + as<U8>(U64{0, 0x0101010101010101} * static_cast<uint64_t>(pixel_bytes))) {}

  TL_INLINE std::array<I32, 2> operator()(const std::byte* origin, const int32_t* offsets) const {
    const auto two_pairs = [&](size_t i) {
      const U64 pairs = {load<uint64_t>(origin + offsets[i]), load<uint64_t>(origin + offsets[i + 1])};
      return as<U64>(swizzle(as<U8>(pairs), order_));
    };
    const U64 first = two_pairs(0);
    const U64 second = two_pairs(2);
    return {as<I32>(zip_low(first, second)), as<I32>(zip_high(first, second))};
  }

 private:
  static constexpr U8 kSideBySide = {0, 1, 2, 3, 8, 9, 10, 11, 0, 1, 2, 3, 8, 9, 10, 11};
  U8 order_;
};

// Four taps of four results, for each channel. A byte is converted where it lies in its word, so `take` gets
// the sum times 2 to the power of its last argument, which is exact.
template <class Take>
TL_INLINE void weigh_words(const I32* words, const F32* shares, I32 low_byte, int channels, Take take) {
  const auto sum_under = [&](I32 mask, int shift) {
    return sum_of_four([&](int tap) { return to_float(words[tap] >> shift & mask) * shares[tap]; });
  };
  take(0, sum_under(low_byte, 0), std::integral_constant<int, 0>{});
  if (channels == 1) return;
  take(1, sum_under(low_byte << 8, 0), std::integral_constant<int, 8>{});
  take(2, sum_under(low_byte << 16, 0), std::integral_constant<int, 16>{});
  if (channels == 4) take(3, sum_under(low_byte, 24), std::integral_constant<int, 0>{});
}

template <int Power>
TL_INLINE F32 scaled_back(F32 sum, std::integral_constant<int, Power> /*power*/) {
  return Power == 0 ? sum : sum * constant<F32, 1.0 / (1 << Power)>;
}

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
    weigh_words(samples, shares, low_byte, channels, [&](size_t channel, F32 sum, auto power) {
      float* place = to + channel * count + i;
      store(place, IsFirst ? scaled_back(sum, power) : load<F32>(place) + scaled_back(sum, power));
    });
  }
}

// Calls `weigh(i, words, shares, low_byte)` for each four results.
template <class Weigh>
TL_INLINE void for_each_square(const PixelSquares& squares, Weigh weigh) {
  const auto [origin, offsets, count] = squares.places;
  const std::byte* below = origin + squares.row_stride;
  const float* across = squares.across.weights[0];
  const float* down = squares.down.weights[0];
  const PairLoader pairs_at(squares.pixel_bytes);
  const I32 low_byte = splat<I32>(opaque(0xFF));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    const auto upper = pairs_at(origin, offsets + i);
    const auto lower = pairs_at(below, offsets + i);
    const I32 words[] = {upper[0], upper[1], lower[0], lower[1]};
    F32 shares[4];
    for (size_t tap = 0; tap < 4; ++tap)
      shares[tap] = load<F32>(across + tap % 2 * kSpan + i) * load<F32>(down + tap / 2 * kSpan + i);
    weigh(i, words, shares, low_byte);
  }
}

}  // namespace

void gather_samples(std::byte* to, size_t step, const Places& places, int width) {
  with_width(width, [&]<class T>(T) { gather_as<T>(to, step, places); });
}

void gather_pairs(std::byte* left, std::byte* right, const Places& places, int pixel_bytes) {
  const auto [origin, offsets, count] = places;
  const PairLoader pairs_at(pixel_bytes);
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    const auto words = pairs_at(origin, offsets + i);
    store(left + 4 * i, words[0]);
    store(right + 4 * i, words[1]);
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

void blend_squares(float* to, const PixelSquares& squares, int channels) {
  const size_t count = squares.places.count;
  for_each_square(squares, [&](size_t i, const I32* words, const F32* shares, I32 low_byte) {
    weigh_words(words, shares, low_byte, channels, [&](size_t channel, F32 sum, auto power) {
      store(to + channel * count + i, scaled_back(sum, power));
    });
  });
}

void blend_squares_to_words(std::byte* to, const PixelSquares& squares, int channels) {
  for_each_square(squares, [&](size_t i, const I32* words, const F32* shares, I32 low_byte) {
    U32 result = {};
    weigh_words(words, shares, low_byte, channels,
                [&]<int Power>(int channel, F32 sum, std::integral_constant<int, Power> /*power*/) {
                  // A sum with this has the rounded level in its low byte, and zeros in the next. No level is
                  // out of range.
                  const U32 rounded = as<U32>(sum + constant<F32, 0x1p23 * (1 << Power)>);
                  result |= channel == 0 ? rounded & as<U32>(low_byte) : rounded << 8 * channel;
                });
    store(to + 4 * i, result);
  });
}

}  // namespace tensorlane::kernels
