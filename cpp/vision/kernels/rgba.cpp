#include "vision/kernels/rgba.h"

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

using simd::U8;

void expand_to_rgba(uint8_t* rgba, const uint8_t* pixels, size_t count, size_t channels) {
  constexpr U8 kFromGrey = {0, 0, 0, 0, 1, 1, 1, 0, 2, 2, 2, 0, 3, 3, 3, 0};
  constexpr U8 kFromRgb = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
  constexpr U8 kOpaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
  const U8 order = channels == 1 ? kFromGrey : kFromRgb;
  size_t i = 0;
  for (; (count - i) * channels >= sizeof(U8); i += 4) {
    simd::store(rgba + 4 * i, simd::swizzle(simd::load<U8>(pixels + i * channels), order) | kOpaque);
  }
  for (; i < count; ++i) {
    for (size_t c = 0; c < 4; ++c) rgba[4 * i + c] = pixels[i * channels + order[c]] | kOpaque[c];
  }
}

size_t paint_labels(uint8_t* rgba, const int32_t* labels, size_t count, const uint8_t* palette,
                    size_t colors) {
  for (size_t i = 0; i < count; ++i) {
    const size_t label = static_cast<uint32_t>(labels[i]);
    if (label >= colors) return i;
    simd::store(rgba + 4 * i, simd::load<uint32_t>(palette + 4 * label));
  }
  return count;
}

}  // namespace tensorlane::kernels
