#pragma once

// The first half of a warp: where a span of results lies in the source, and which pixels each draws on.
// Positions are float64, so the only error that reaches a result is that of its weights, half a unit in their
// last place. Counts are multiples of kRowBlock.

#include <array>
#include <cstddef>
#include <cstdint>

#include "vision/kernels/border.h"

namespace tensorlane::kernels {

// The most results that are made at once: part of a row.
inline constexpr size_t kSpan = 128;

// Along each axis, nearest draws on 1 pixel, bilinear on 2 and bicubic on 4.
inline constexpr int kMostTaps = 4;

// x, then y. Those that are infinite, NaN or huge are replaced by some that lie far outside any picture.
using SpanPositions = std::array<std::array<double, kSpan>, 2>;

// Maps (x, y), (x + 1, y) and so on by a 3 by 3 matrix.
void project_span(SpanPositions& to, size_t count, const std::array<double, 9>& matrix, bool is_affine, int x,
                  int y);

struct GridScaling {
  std::array<int32_t, 2> sizes;
  bool align_corners;  // -1 and 1 are the centres of the outermost pixels, not their edges.
  bool is_float32;
  bool is_nearest;
  Border border;
};

// From a grid's -1 to 1 to pixels, rounding each step as PyTorch does, so that ties fall the same way.
void scale_grid(SpanPositions& positions, size_t count, const GridScaling& scaling);

struct SampledAxis {
  int32_t size;
  int taps;
  Border border;
};

template <class Real>
struct SpanTaps {
  alignas(16) int32_t pixels[kMostTaps][kSpan];
  alignas(16) Real weights[kMostTaps][kSpan];  // Zero for what a constant border stands for.
  alignas(16) Real coverage[kSpan];            // The sum of the others, and exactly 1 if none is zeroed.
  // Of the pixels, before the border was applied.
  int32_t lowest;
  int32_t highest;

  // Finds the weights, and the pixels of the first tap. Nearest rounds halves up. Bicubic is Keys' with
  // a = -0.75, as in OpenCV and PyTorch.
  void find(double* positions, size_t count, const SampledAxis& axis);

  // Finds the coverage, and for every tap a pixel inside the source.
  void apply_border(size_t count, const SampledAxis& axis);
};

// An axis of a plane, on which a pixel's sample is at ((pixel + phase) >> shift) * stride.
struct PlaneAxis {
  const int32_t* pixels;
  int32_t stride;
  int phase;
};

// The offset of each result's sample, in bytes.
void find_offsets(int32_t* to, size_t count, const PlaneAxis& across, const PlaneAxis& down, int shift);

}  // namespace tensorlane::kernels
