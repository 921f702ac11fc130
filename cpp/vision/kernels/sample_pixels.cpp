#include "vision/kernels/sample_pixels.h"

#include "kernels/loops/with_width.h"
#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class T>
void gather_as(std::byte* to, size_t step, const Places& places) {
  const auto [origin, across, down, count] = places;
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    for (size_t k = i; k < i + 4; ++k, to += step) store(to, load<T>(origin + across[k] + down[k]));
  }
}

template <class V, class Sample, class Times>
TL_INLINE V weighted_sum(const SpanBlend<Lane<V>>& span, int taps, size_t at, Sample sample, Times times) {
  V sum = empty_sum<V>();
  for (int j = 0; j < taps; ++j) {
    V row = empty_sum<V>();
    for (int k = 0; k < taps; ++k)
      row += times(load<V>(span.across.weights[k] + at), sample((j * taps + k) * kSpan + at));
    sum += times(load<V>(span.down.weights[j] + at), row);
  }
  return sum;
}

template <int Taps>
void blend_byte(float* to, const std::byte* words, U8 pick, const SpanBlend<float> span) {
  const auto sample = [&](size_t at) { return to_float(as<I32>(swizzle(load<U8>(words + 4 * at), pick))); };
#pragma GCC unroll 1
  for (size_t i = 0; i < span.count; i += 4) {
    store(to + i, Taps == 1 ? sample(i)
                            : weighted_sum<F32>(span, Taps, i, sample, [](F32 a, F32 b) { return a * b; }));
  }
}

template <int Taps, class Real>
void blend_real(Real* to, const Real* samples, const SpanBlend<Real> span) {
  using V = Vec<Real>;
  const auto sample = [&](size_t at) { return load<V>(samples + at); };
  const auto times = [](V weight, V value) { return as<V>(as<Mask<V>>(weight * value) & (weight != 0)); };
#pragma GCC unroll 1
  for (size_t i = 0; i < span.count; i += kLanes<V>)
    store(to + i, weighted_sum<V>(span, Taps, i, sample, times));
}

}  // namespace

void gather_samples(std::byte* to, size_t step, const Places& places, int width) {
  with_width(width, [&]<class T>(T) { gather_as<T>(to, step, places); });
}

void gather_pairs(std::byte* left, std::byte* right, const Places& places, int pixel_bytes) {
  const auto [origin, across, down, count] = places;
  constexpr U8 kSideBySide = {0, 1, 2, 3, 8, 9, 10, 11, 0, 1, 2, 3, 8, 9, 10, 11};
  const U8 order = kSideBySide + as<U8>(U64{0, 0x0101010101010101} * static_cast<uint64_t>(pixel_bytes));
  const auto two_pairs = [&](size_t i) {
    const U64 pairs = {load<uint64_t>(origin + across[i] + down[i]),
                       load<uint64_t>(origin + across[i + 1] + down[i + 1])};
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

template <class Real>
void SpanBlend<Real>::blend(Real* to, const Real* samples) const {
  if (taps == 2) return blend_real<2>(to, samples, *this);
  if (taps == 4) return blend_real<4>(to, samples, *this);
  std::memcpy(to, samples, count * sizeof(Real));
}

template <class Real>
void SpanBlend<Real>::add_border(Real* to, Real value, bool is_all) const {
  using V = Vec<Real>;
  const V border = as<V>(splat<Bits<V>>(as<Lane<Bits<V>>>(value)));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += kLanes<V>) {
    if (is_all) {
      store(to + i, border);
      continue;
    }
    const V coverage = load<V>(across.coverage + i) * load<V>(down.coverage + i);
    const V inside = load<V>(to + i);
    store(to + i,
          select(coverage == 1, inside, select(coverage == 0, border, inside + (1 - coverage) * border)));
  }
}

template struct SpanBlend<float>;
template struct SpanBlend<double>;

void blend_words(float* to, const std::byte* words, int channels, const SpanBlend<float>& span) {
  const auto kernel = span.taps == 1 ? blend_byte<1> : span.taps == 2 ? blend_byte<2> : blend_byte<4>;
  constexpr U32 kFirstBytes = {0x80808000, 0x80808004, 0x80808008, 0x8080800C};
  for (int channel = 0; channel < channels; ++channel)
    kernel(to + channel * span.count, words, as<U8>(kFirstBytes + static_cast<uint32_t>(channel)), span);
}

}  // namespace tensorlane::kernels
