#include "vision/kernels/rgba.h"

#include <algorithm>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Past the end, the last value is repeated.
TL_INLINE F64 pair_at(const double* values, size_t i, size_t count) {
  return i + 1 < count ? load<F64>(values + i) : splat<F64>(values[count - 1]);
}

}  // namespace

void expand_to_rgba(uint8_t* rgba, const uint8_t* pixels, size_t count, size_t channels) {
  constexpr U8 kFromGrey = {0, 0, 0, 0, 1, 1, 1, 0, 2, 2, 2, 0, 3, 3, 3, 0};
  constexpr U8 kFromRgb = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
  constexpr U8 kOpaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
  const U8 order = channels == 1 ? kFromGrey : kFromRgb;
  size_t i = 0;
  for (; (count - i) * channels >= sizeof(U8); i += 4) {
    store(rgba + 4 * i, swizzle(load<U8>(pixels + i * channels), order) | kOpaque);
  }
  for (; i < count; ++i) {
    for (size_t c = 0; c < 4; ++c) rgba[4 * i + c] = pixels[i * channels + order[c]] | kOpaque[c];
  }
}

void widen_to_finite(std::array<double, 2>& range, const double* values, size_t count) {
  F64 low = splat<F64>(range[0]);
  F64 high = splat<F64>(range[1]);
#pragma GCC unroll 2
  for (size_t i = 0; i < count; i += 2) {
    const F64 pair = pair_at(values, i, count);
    // An infinity becomes a NaN, which min() and max() pass over.
    const F64 finite = pair + pair * 0;
    low = min(low, finite);
    high = max(high, finite);
  }
  range = {std::min(low[0], low[1]), std::max(high[0], high[1])};
}

void find_levels(int32_t* levels, const double* values, size_t count, std::array<double, 2> range) {
  // In halves, whose difference cannot overflow.
  const double low = range[0] / 2;
  const double span = range[1] / 2 - low;
  const auto floors = [&](size_t i) { return floor((pair_at(values, i, count) * 0.5 - low) / span * 256); };
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    const F32 clamped = min(max(demote(floors(i), floors(i + 2)), F32{}), splat<F32>(255));
    store(levels + i, to_int(min(splat<F32>(kLevelOfNan), clamped)));
  }
}

void pack_levels(uint8_t* rgba, const int32_t* levels, size_t count, size_t channels) {
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i, levels += channels) {
    const I32 pixel = {levels[0], levels[1], levels[2], channels == 4 ? levels[3] : 255};
    const I16 shorts = narrow<I16>(pixel, pixel);
    store<uint32_t>(rgba + 4 * i, any(pixel == kLevelOfNan) ? 0 : as<U32>(narrow<U8>(shorts, shorts))[0]);
  }
}

bool look_alike(const uint8_t* rgba, const uint8_t* other, size_t count) {
#pragma GCC unroll 1
  for (size_t at = 0; at < 4 * count; at += 4) {
    const int alpha = rgba[at + 3];
    const auto distance = [&](size_t i) { return std::abs(rgba[at + i] - other[at + i]); };
    if (distance(3) != 0 || std::max({distance(0), distance(1), distance(2)}) * alpha > 2 * 255) return false;
  }
  return true;
}

size_t paint_labels(uint8_t* rgba, const int32_t* labels, size_t count, const uint8_t* palette,
                    size_t colors) {
  for (size_t i = 0; i < count; ++i) {
    const size_t label = static_cast<uint32_t>(labels[i]);
    if (label >= colors) return i;
    store(rgba + 4 * i, load<uint32_t>(palette + 4 * label));
  }
  return count;
}

}  // namespace tensorlane::kernels
