#pragma once

// The second half of a warp: fetches the pixels that a span of results draws on, and weighs them. Counts are
// multiples of kRowBlock.

#include <cstddef>
#include <cstdint>

#include "vision/kernels/sample_positions.h"

namespace tensorlane::kernels {

// For each result, a place in the source: `origin` plus an offset in bytes.
struct Places {
  const std::byte* origin;
  const int32_t* offsets;
  size_t count;
};

// Copies `width` bytes, 1, 2, 4 or 8, from each place to every `step`th byte of `to`.
void gather_samples(std::byte* to, size_t step, const Places& places, int width);

// Reads kPairBytes at each place, and writes the first two pixels in them as 32-bit words to two rows.
// `pixel_bytes` is 4 at most, and the bytes of a word after that many are arbitrary.
inline constexpr int kPairBytes = 8;
void gather_pairs(std::byte* left, std::byte* right, const Places& places, int pixel_bytes);

// Reads a byte of every cache line in these rows. Wasm has no prefetch, but loads that nothing waits for
// overlap, which those of a gather mostly do not.
void touch_rows(const std::byte* first, size_t row_bytes, ptrdiff_t row_stride, int rows);

// Weighs fetched samples: a row of kSpan for each tap, the taps across lying together.
template <class Real>
struct SpanBlend {
  size_t count;
  int taps;  // Of both axes together: 1, 4 or 16.
  alignas(16) Real weights[kMostTaps * kMostTaps][kSpan];

  void find_weights(const SpanTaps<Real>& across, const SpanTaps<Real>& down, int taps_each_way);

  // The result is within 4 units in the last place of the largest sample. One whose weight is zero is left
  // out, so a NaN spreads no further than the filter reaches. With one tap, the bits are copied.
  void blend(Real* to, const Real* samples) const;

  // Adds the share of a constant border, by the coverage of both axes; or without them, writes it alone.
  void add_border(Real* to, Real value, const Real* across, const Real* down) const;
};

// As blend(), to the bit, for the first `channels` bytes of 32-bit words, into a row of `count` for each.
// It may write a row more.
void blend_words(float* to, const std::byte* words, int channels, const SpanBlend<float>& span);

// The four taps of bilinear results, among pixels of bytes that gather_pairs() can read.
struct PixelSquares {
  Places places;  // Of the upper left tap.
  ptrdiff_t row_stride;
  int pixel_bytes;
  const SpanTaps<float>& across;
  const SpanTaps<float>& down;
};

// As gather_pairs(), find_weights() and blend_words(), to the bit, but with nothing stored between them.
void blend_squares(float* to, const PixelSquares& squares, int channels);

// The same, and then as round_to_words() for uint8.
void blend_squares_to_words(std::byte* to, const PixelSquares& squares, int channels);

}  // namespace tensorlane::kernels
