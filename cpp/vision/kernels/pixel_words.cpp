#include "vision/kernels/pixel_words.h"

#include "vision/kernels/lanes.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr U8 kSpreadTriples = {0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11};
constexpr U8 kChromaOf[] = {{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7},
                            {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8},
                            {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};

// The 16 bytes at `at` in a row of `size`, with zeros for those past its end.
TL_INLINE U8 load_within(const std::byte* row, size_t at, size_t size) {
  if (at + 16 <= size) [[likely]]
    return load<U8>(row + at);
  return load_partly(row + at, size - at);
}

// Sixteen words, from a vector for each of their bytes.
TL_INLINE void store_words(std::byte* to, U8 a, U8 b, U8 c, U8 d) {
  store(to, zip_low(as<U16>(zip_low(a, b)), as<U16>(zip_low(c, d))));
  store(to + 16, zip_high(as<U16>(zip_low(a, b)), as<U16>(zip_low(c, d))));
  store(to + 32, zip_low(as<U16>(zip_high(a, b)), as<U16>(zip_high(c, d))));
  store(to + 48, zip_high(as<U16>(zip_high(a, b)), as<U16>(zip_high(c, d))));
}

}  // namespace

void words_from_triples(std::byte* to, const std::byte* from, size_t pixels) {
  const U8 spread = *opaque(&kSpreadTriples);
  const size_t size = 3 * pixels;
  size_t at = 0;
  for (; at + 52 <= size; at += 48, to += 64) {
    for (size_t i = 0; i < 4; ++i) store(to + 16 * i, swizzle(load<U8>(from + at + 12 * i), spread));
  }
  for (; at < size; at += 12, to += 16) store(to, swizzle(load_within(from, at, size), spread));
}

void words_from_planes(std::byte* to, const std::array<const std::byte*, 4>& planes, size_t pixels) {
  const auto [first, second, third, fourth] = planes;
  for (size_t at = 0; at < pixels; at += 16, to += 64) {
    store_words(to, load_within(first, at, pixels), load_within(second, at, pixels),
                load_within(third, at, pixels), load_within(fourth, at, pixels));
  }
}

void pixels_from_words(std::byte* to, const std::byte* from, size_t pixels, int channels,
                       const std::array<uint8_t, 4>& order) {
  const size_t step = 4 * static_cast<size_t>(channels);
  // For each number of channels: the word that each byte of the pixels is from, and which channel it is.
  static constexpr U8 kWordOf[] = {{0, 4, 8, 12},
                                   {0, 0, 4, 4, 8, 8, 12, 12},
                                   {0, 0, 0, 4, 4, 4, 8, 8, 8, 12, 12, 12},
                                   {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12}};
  static constexpr U8 kChannelOf[] = {{},
                                      {0, 1, 0, 1, 0, 1, 0, 1},
                                      {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2},
                                      {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}};
  const U8 pick = kWordOf[channels - 1] +
                  swizzle(as<U8>(splat<U32>(load<uint32_t>(order.data()))), kChannelOf[channels - 1]);
  const std::byte* end = to + pixels * channels;
  size_t at = 0;
  for (; end - to >= 64; at += 64, to += 4 * step) {
    for (size_t i = 0; i < 4; ++i) store(to + i * step, swizzle(load<U8>(from + at + 16 * i), pick));
  }
  for (; at < 4 * pixels; at += 16) {
    const U8 last = swizzle(load_within(from, at, 4 * pixels), pick);
    const size_t bytes = std::min<size_t>(step, end - to);
    if (end - to >= 16) {
      store(to, last);
    } else {
      std::memcpy(to, &last, bytes);
    }
    to += bytes;
  }
}

void words_from_yuv(std::byte* to, const std::array<const std::byte*, 3>& planes, size_t pixels, int phase,
                    const YuvWeights& weights) {
  const auto [luma_row, u_row, v_row] = planes;
  const YuvWeights w = weights;  // Stores cannot alias a copy.
  const U8 chroma_of = kChromaOf[phase];
  const int shift = phase == kOwnChroma ? 0 : 1;
  const size_t chroma_size = phase == kOwnChroma ? pixels : (pixels + phase + 1) / 2;
  for (size_t at = 0; at < pixels; at += 16, to += 64) {
    const U8 luma = load_within(luma_row, at, pixels);
    const U8 u_bytes = swizzle(load_within(u_row, at >> shift, chroma_size), chroma_of);
    const U8 v_bytes = swizzle(load_within(v_row, at >> shift, chroma_size), chroma_of);
    I32 rgb[3][4];
    for (int i = 0; i < 4; ++i) {
      const auto quarter = [&](U8 bytes) {
        const U16 half = i < 2 ? widen_low(bytes) : widen_high(bytes);
        return as<I32>(i % 2 == 0 ? widen_low(half) : widen_high(half));
      };
      const I32 y = quarter(luma) * w.luma;
      const I32 u = quarter(u_bytes);
      const I32 v = quarter(v_bytes);
      rgb[0][i] = (y + v * w.red_v + w.constants[0]) >> YuvWeights::kFractionBits;
      rgb[1][i] = (y + u * w.green_u + v * w.green_v + w.constants[1]) >> YuvWeights::kFractionBits;
      rgb[2][i] = (y + u * w.blue_u + w.constants[2]) >> YuvWeights::kFractionBits;
    }
    const auto bytes = [](const I32* c) {
      return narrow<U8>(narrow<I16>(c[0], c[1]), narrow<I16>(c[2], c[3]));
    };
    store_words(to, bytes(rgb[0]), bytes(rgb[1]), bytes(rgb[2]), luma);
  }
}

void floats_from_words(float* to, const std::byte* from, size_t pixels, int byte, float gain, float bias) {
  const I32 low_byte = splat<I32>(opaque(0xFF));
  const auto values = [&](U8 words) { return to_float(as<I32>(words) >> 8 * byte & low_byte) * gain + bias; };
  const size_t done = pixels / 4 * 4;
#pragma GCC unroll 2
  for (size_t x = 0; x < done; x += 4) store(to + x, values(load<U8>(from + 4 * x)));
  if (done == pixels) return;
  const F32 last = values(load_partly(from + 4 * done, 4 * (pixels - done)));
  std::memcpy(to + done, &last, 4 * (pixels - done));
}

void composite_words(std::byte* to, const std::byte* from, size_t pixels, uint32_t color) {
  static constexpr U8 kAlphas = {3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15};
  const U8 alphas = *opaque(&kAlphas);
  const U16 behind = widen_low(as<U8>(splat<U32>(color)));
  const auto mix = [&](U16 front, U16 alpha) {
    const U16 sum = front * alpha + behind * (255 - alpha) + 128;
    return as<I16>((sum + (sum >> 8)) >> 8);  // Divides by 255.
  };
  for (size_t at = 0; at < 4 * pixels; at += 16) {
    const U8 front = load_within(from, at, 4 * pixels);
    const U8 alpha = swizzle(front, alphas);
    store(to + at,
          narrow<U8>(mix(widen_low(front), widen_low(alpha)), mix(widen_high(front), widen_high(alpha))));
  }
}

void gray_words(std::byte* to, const std::byte* from, size_t pixels, GrayWeights weights) {
  const I32 low_byte = splat<I32>(opaque(0xFF));
  const auto [first, second, third] = weights;
  for (size_t at = 0; at < 4 * pixels; at += 16) {
    const auto words = as<I32>(load_within(from, at, 4 * pixels));
    const I32 sum =
        (words & low_byte) * first + (words >> 8 & low_byte) * second + (words >> 16 & low_byte) * third;
    store(to + at, (sum + 0x8000) >> 16);
  }
}

}  // namespace tensorlane::kernels
