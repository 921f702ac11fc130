#include "vision/kernels/rgba.h"

#include <algorithm>

#include "kernels/simd/opaque.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Calls `use(at, first pair, second pair)` on each four values. Past the end, the last is repeated.
template <class Use>
TL_INLINE void for_each_four(const double* values, size_t count, Use use) {
  std::array<double, 4> last{};
  const size_t whole = count / 4 * 4;
  for (size_t i = 0; i < 4 && whole < count; ++i) last[i] = values[std::min(whole + i, count - 1)];
#pragma GCC unroll 1
  for (size_t at = 0; at < count; at += 4) {
    const double* four = at < whole ? values + at : last.data();
    use(at, load<F64>(four), load<F64>(four + 2));
  }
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
  const F64 zero = splat<F64>(opaque(0));
  for_each_four(values, count, [&](size_t /*at*/, F64 first, F64 second) {
    // An infinity becomes a NaN, which min() and max() pass over.
    first += first * zero;
    second += second * zero;
    low = min(min(low, first), second);
    high = max(max(high, first), second);
  });
  range = {std::min(low[0], low[1]), std::max(high[0], high[1])};
}

void find_levels(int32_t* levels, const double* values, size_t count, std::array<double, 2> range) {
  // In halves, whose difference cannot overflow.
  const F64 half = splat<F64>(0.5 * opaque(1));
  const F64 low = range[0] * half;
  const F64 span = range[1] * half - low;
  const F64 parts = splat<F64>(opaque(256));
  const F32 bottom = splat<F32>(static_cast<float>(opaque(0)));
  const F32 top = splat<F32>(static_cast<float>(opaque(255)));
  const F32 for_nan = splat<F32>(static_cast<float>(opaque(kLevelOfNan)));
  const auto floors = [&](F64 pair) { return floor((pair * half - low) / span * parts); };
  for_each_four(values, count, [&](size_t at, F64 first, F64 second) {
    store(levels + at, to_int(min(for_nan, min(max(demote(floors(first), floors(second)), bottom), top))));
  });
}

void pack_levels(uint8_t* rgba, const int32_t* levels, size_t count, size_t channels) {
  // Of three channels, the fourth lane is the next pixel's.
  const I32 kept = {-1, -1, -1, channels == 4 ? -1 : 0};
  const uint32_t alpha = channels == 4 ? 0 : 0xFF000000;
  const I32 for_nan = splat<I32>(opaque(kLevelOfNan));
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i, levels += channels) {
    const I32 pixel = load<I32>(levels) & kept;
    const I16 shorts = narrow<I16>(pixel, pixel);
    store<uint32_t>(rgba + 4 * i, any(pixel & for_nan) ? 0 : as<U32>(narrow<U8>(shorts, shorts))[0] | alpha);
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
