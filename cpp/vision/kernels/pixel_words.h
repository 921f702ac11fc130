#pragma once

// The filters read rows of 32-bit words: a float each, or up to four channels of one byte. These kernels make
// and unmake the latter. They read exactly the pixels asked for, and may write up to kWordSlack words more.

#include <array>
#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

inline constexpr size_t kWordSlack = 32;

// From dense pixels of three bytes. The fourth byte of a word is arbitrary.
void words_from_triples(std::byte* to, const std::byte* from, size_t pixels);

// From a dense row for each of the four bytes.
void words_from_planes(std::byte* to, const std::array<const std::byte*, 4>& planes, size_t pixels);

// Dense pixels of `channels` bytes, which are those of each word in `order`. It writes exactly the pixels.
void pixels_from_words(std::byte* to, const std::byte* from, size_t pixels, int channels,
                       const std::array<uint8_t, 4>& order);

// In fixed point, each channel is luma * Y, plus its weights of U and V, plus its constant.
struct YuvWeights {
  static constexpr int kFractionBits = 20;
  int32_t luma;
  int32_t red_v;
  int32_t green_u;
  int32_t green_v;
  int32_t blue_u;
  std::array<int32_t, 3> constants;  // They include the rounding.
};

// RGB from dense rows of Y, U and V, where pixel x has chroma (x + phase) / 2, or with kOwnChroma its own.
inline constexpr int kOwnChroma = 2;
void words_from_yuv(std::byte* to, const std::array<const std::byte*, 3>& planes, size_t pixels, int phase,
                    const YuvWeights& weights);

// Exactly `pixels` floats: one byte of each word, times the gain, plus the bias.
void floats_from_words(float* to, const std::byte* from, size_t pixels, int byte, float gain, float bias);

// These go from words to words, and `to` may be `from`.

// The weights of the first three bytes in grey, with 16 fraction bits.
using GrayWeights = std::array<int32_t, 3>;
inline constexpr GrayWeights kPillowGray = {19595, 38470, 7471};  // convert('L')
inline constexpr GrayWeights kOpenCvGray = {19596, 38470, 7470};  // cvtColor
void gray_words(std::byte* to, const std::byte* from, size_t pixels, GrayWeights weights);

// Lays pixels whose last byte is alpha over a colour, and rounds to nearest: Pillow's alpha_composite.
void composite_words(std::byte* to, const std::byte* from, size_t pixels, uint32_t color);

}  // namespace tensorlane::kernels
