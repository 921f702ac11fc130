#include "vision/kernels/filter_opencv.h"

#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Puts the two samples of each channel side by side, in either half.
constexpr U8 kPairChannels = {0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15};

TL_INLINE I32 shortened(F32 weights) { return to_int(nearest(weights * 2048)); }

}  // namespace

void pair_opencv_weights(const LaneTaps& lanes, Weight* pairs) {
#pragma GCC unroll 1
  for (size_t x = 0; x < lanes.results; x += 4) {
    const Weight* weights = lanes.weights + x * lanes.count;
    const F32 right = lanes.count == 2 ? load<F32>(weights + 4) : F32{};
    store(pairs + x, shortened(load<F32>(weights)) | shortened(right) << 16);
  }
}

void filter_opencv_words(std::byte* to, std::array<const std::byte*, 2> rows, float fraction,
                         const LaneTaps& lanes, const Weight* pairs) {
  // Each load takes two samples, which a row of one does not have.
  std::array<uint64_t, 2> padded{};
  for (size_t i = 0; i < 2 && lanes.count == 1; ++i) {
    padded[i] = load<uint32_t>(rows[i]);
    rows[i] = reinterpret_cast<const std::byte*>(&padded[i]);
  }
  const auto [top, bottom] = rows;
  const U8 pair_channels = *opaque(&kPairChannels);
  const auto top_weight = as<I16>(shortened(splat<F32>(1 - fraction)));
  const auto bottom_weight = as<I16>(shortened(splat<F32>(fraction)));
  const int32_t* offsets = lanes.offsets;
  // The four channels of a result, times four.
  const auto pixel = [&](size_t i) {
    const U64 samples = {load<uint64_t>(top + offsets[i]), load<uint64_t>(bottom + offsets[i])};
    const U8 paired = swizzle(as<U8>(samples), pair_channels);
    const auto weights = as<I16>(splat<U32>(pairs[i]));
    const auto share = [&](U16 row, I16 row_weight) {
      return dot_pairs(as<I16>(dot_pairs(as<I16>(row), weights) >> 4), row_weight) >> 16;
    };
    return share(widen_low(paired), top_weight) + share(widen_high(paired), bottom_weight);
  };
  const I16 half = splat<I16>(static_cast<int16_t>(opaque(2)));
  for (const int32_t* end = offsets + lanes.results; offsets != end; offsets += 4, pairs += 4, to += 16) {
    const auto two = [&](size_t i) { return (narrow<I16>(pixel(i), pixel(i + 1)) + half) >> 2; };
    store(to, narrow<U8>(two(0), two(2)));
  }
}

}  // namespace tensorlane::kernels
