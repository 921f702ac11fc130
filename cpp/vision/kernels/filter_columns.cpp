// A vector holds four neighbouring results. Their samples are fetched several taps at a time, and transposed.

#include "vision/kernels/filter_columns.h"

#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Where the samples of four results start.
struct Windows {
  TL_INLINE Windows(const std::byte* words, const int32_t* offsets)
      : a(words + offsets[0]), b(words + offsets[1]), c(words + offsets[2]), d(words + offsets[3]) {}

  TL_INLINE I32 one_tap(size_t at) const {
    return I32{load<int32_t>(a + at), load<int32_t>(b + at), load<int32_t>(c + at), load<int32_t>(d + at)};
  }

  // Two samples of each result, as they lie.
  TL_INLINE std::array<I32, 2> pairs(size_t at) const {
    return {as<I32>(U64{load<uint64_t>(a + at), load<uint64_t>(b + at)}),
            as<I32>(U64{load<uint64_t>(c + at), load<uint64_t>(d + at)})};
  }

  TL_INLINE std::array<I32, 2> two_taps(size_t at) const {
    const auto [low, high] = pairs(at);
    return {shuffle<0, 2, 4, 6>(low, high), shuffle<1, 3, 5, 7>(low, high)};
  }

  const std::byte* a;
  const std::byte* b;
  const std::byte* c;
  const std::byte* d;
};

constexpr int kAnyCount = 0;

// `value(words, channel, weights)` gives the samples of one tap as floats.
template <int Channels, int Count, class Value>
TL_INLINE void filter_in_floats(std::byte* to, const std::byte* words, const LaneTaps& taps, Value value) {
  const size_t pitch = 4 * taps.results;
  const size_t count = Count == kAnyCount ? taps.count : Count;
  const int32_t* offsets = taps.offsets;
  const Weight* weights = taps.weights;
  for (const std::byte* end = to + pitch; to < end; to += 16, offsets += 4) {
    const Windows windows(words, offsets);
    F32 sums[Channels];
    for (F32& sum : sums) sum = empty_sum<F32>();
    const auto add_tap = [&](I32 samples) {
      const F32 weight = load<F32>(weights);
      for (int channel = 0; channel < Channels; ++channel)
        sums[channel] += value(samples, channel, weight) * weight;
      weights += 4;
    };
    size_t at = 0;
#pragma GCC unroll 1
    for (; at < count / 2 * 8; at += 8) {
      for (const I32 samples : windows.two_taps(at)) add_tap(samples);
    }
    if (count % 2 != 0) add_tap(windows.one_tap(at));
    for (int channel = 0; channel < Channels; ++channel) store(to + channel * pitch, sums[channel]);
  }
}

template <int Channels, int Count = kAnyCount>
void filter_bytes(std::byte* to, const std::byte* words, const LaneTaps& taps) {
  const I32 low_byte = splat<I32>(opaque(0xFF));
  filter_in_floats<Channels, Count>(to, words, taps, [=](I32 samples, int channel, F32 /*weight*/) {
    return to_float(samples >> (8 * channel) & low_byte);
  });
}

template <int Count>
void filter_floats(std::byte* to, const std::byte* words, const LaneTaps& taps) {
  filter_in_floats<1, Count>(to, words, taps, [](I32 samples, int /*channel*/, F32 weight) {
    return as<F32>(samples & (weight != 0));
  });
}

// These filter three channels of four results with two taps. Each channel comes out times its kScales,
// a power of two that the gains undo exactly.

struct FloatTaps {
  static constexpr std::array<float, 3> kScales = {1, 1 << 8, 1 << 16};
  static constexpr size_t kWeights = 8;

  TL_INLINE std::array<F32, 3> operator()(const Windows& windows, const Weight* weights) const {
    const auto [left, right] = windows.two_taps(0);
    const auto channel = [&](I32 mask) {
      return to_float(left & mask) * load<F32>(weights) + to_float(right & mask) * load<F32>(weights + 4);
    };
    return {channel(masks[0]), channel(masks[1]), channel(masks[2])};
  }

  I32 masks[3] = {splat<I32>(opaque(0xFF)), splat<I32>(opaque(0xFF00)), splat<I32>(opaque(0xFF0000))};
};

// A byte times a short weight is exact in float32 too, so this gives the same values.
struct ShortTaps {
  static constexpr std::array<float, 3> kScales = {kShortWeightScale, kShortWeightScale, kShortWeightScale};
  static constexpr size_t kWeights = 4;

  TL_INLINE std::array<F32, 3> operator()(const Windows& windows, const Weight* weights) const {
    const auto pair = [](const std::byte* at) { return whole(as<U8>(U64{load<uint64_t>(at), 0})); };
    const auto ab = as<U16>(zip_low(pair(windows.a), pair(windows.b)));
    const auto cd = as<U16>(zip_low(pair(windows.c), pair(windows.d)));
    const auto left = as<U8>(zip_low(ab, cd));
    const auto right = as<U8>(zip_high(ab, cd));
    const U8 first_two = whole(zip_low(left, right));
    const auto channel = [&](U16 pairs) { return to_float(dot_pairs(as<I16>(pairs), load<I16>(weights))); };
    return {channel(widen_low(first_two)), channel(widen_high(first_two)),
            channel(widen_low(whole(zip_high(left, right))))};
  }
};

// Results [begin, end), in whole vectors. `weights` are those of the first.
template <class Across>
[[gnu::noinline]] void filter_vectors(const FusedRow& job, const int32_t* offsets, const Weight* weights,
                                      size_t begin, size_t end) {
  const auto [top, bottom] = job.rows;
  auto to = job.to;
  for (float*& channel : to) channel += begin;
  const Across across;
  const F32 top_weight = as<F32>(splat<U32>(job.row_weights[0]));
  const F32 bottom_weight = as<F32>(splat<U32>(job.row_weights[1]));
  F32 gains[3];
  F32 biases[3];
  for (int channel = 0; channel < 3; ++channel) {
    gains[channel] = splat<F32>(job.gains[channel] / Across::kScales[channel]);
    // Adding zero keeps a negative one of kScales from turning black into -0.
    biases[channel] = splat<F32>(job.biases[channel] + 0.0F);
  }
  const int32_t* const last = offsets + end;
  for (offsets += begin; offsets != last; offsets += 4, weights += Across::kWeights) {
    const auto upper = across(Windows(top, offsets), weights);
    const auto lower = across(Windows(bottom, offsets), weights);
    for (int channel = 0; channel < 3; ++channel) {
      const F32 sum = upper[channel] * top_weight + lower[channel] * bottom_weight;
      store(to[channel], sum * gains[channel] + biases[channel]);
      to[channel] = opaque(to[channel] + 4);
    }
  }
}

// The first `count` results, in whole vectors.
[[gnu::noinline]] void pick_vectors(const FusedRow& job, const int32_t* offsets, size_t count) {
  const std::byte* row = job.rows[0];
  const auto to = job.to;
  const I32 low_byte = splat<I32>(opaque(0xFF));
  F32 gains[3];
  F32 biases[3];
  for (int channel = 0; channel < 3; ++channel) {
    gains[channel] = splat<F32>(job.gains[channel]);
    biases[channel] = splat<F32>(job.biases[channel]);
  }
  for (size_t x = 0; x < count; x += 4) {
    const I32 words = Windows(row, offsets + x).one_tap(0);
    for (int channel = 0; channel < 3; ++channel)
      store(to[channel] + x, to_float(words >> (8 * channel) & low_byte) * gains[channel] + biases[channel]);
  }
}

// The results past the last whole vector. `filter(job, first)` makes four, which do not fit the row.
template <class Filter>
TL_INLINE void finish_row(const FusedRow& job, size_t width, Filter filter) {
  const size_t done = width / 4 * 4;
  if (done == width) return;
  float last[3][4];
  FusedRow rest = job;
  rest.to = {last[0], last[1], last[2]};
  filter(rest, done);
  for (size_t channel = 0; channel < 3; ++channel)
    std::memcpy(job.to[channel] + done, last[channel], 4 * (width - done));
}

}  // namespace

ColumnFilter byte_filter(int channels, int taps) {
  if (channels == 1) return filter_bytes<1>;
  if (channels == 4) return filter_bytes<4>;
  return taps == 1 ? filter_bytes<3, 1> : filter_bytes<3>;
}

ColumnFilter float_filter(int taps) { return taps == 2 ? filter_floats<2> : filter_floats<kAnyCount>; }

void pick_samples(const FusedRow& job, const LaneTaps& taps, size_t width) {
  pick_vectors(job, taps.offsets, width / 4 * 4);
  finish_row(job, width,
             [&](const FusedRow& rest, size_t first) { pick_vectors(rest, taps.offsets + first, 4); });
}

void filter_two_by_two(const FusedRow& job, const LaneTaps& taps, const ShortWeights& shorts, size_t width) {
  const size_t done = width / 4 * 4;
  const size_t split = std::min(shorts.begin, done);
  filter_vectors<FloatTaps>(job, taps.offsets, taps.weights, 0, split);
  filter_vectors<ShortTaps>(job, taps.offsets, shorts.pairs + split, split, done);
  finish_row(job, width, [&](const FusedRow& rest, size_t first) {
    filter_vectors<FloatTaps>(rest, taps.offsets + first, taps.weights + 2 * first, 0, 4);
  });
}

}  // namespace tensorlane::kernels
