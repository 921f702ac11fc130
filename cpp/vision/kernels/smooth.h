#pragma once

// The loops of the blurs and of morphology, over rows whose length is a multiple of kFilterBlock elements.

#include <cstddef>
#include <cstdint>

#include "kernels/loops/map.h"
#include "vision/kernels/border.h"

namespace tensorlane::kernels {

inline constexpr size_t kFilterBlock = 64;

// A row of `width` pixels that starts at `first`.
struct BorderedRow {
  int32_t width;
  int32_t before;
  int32_t after;
  Border border;  // A constant one is zero.
};

// Writes the pixels before and after the row.
void write_border(std::byte* first, size_t pixel_bytes, const BorderedRow& row);

// Taps that are the same on both sides. `rows` has 2 * radius + 1, and `weights` runs from the outermost to
// the centre, which is also the order of the sum.
template <class Weight>
struct SymmetricTaps {
  const std::byte* const* rows;
  const Weight* weights;
  int radius;
};

// For float and double. With weights that are positive and sum to 1, the error is below (radius + 2) / 2
// units in the last place of the largest sample.
template <class Real>
void weigh_rows(Real* to, size_t count, const SymmetricTaps<Real>& taps);

// OpenCV's fixed point for bytes, which is exact until its one rounding: the weights of an axis sum to 256.
// The first pass gives 16-bit sums.
void weigh_byte_rows(uint16_t* to, size_t count, const SymmetricTaps<uint16_t>& taps);

// The second weighs every `step`th of those, by `pairs` pairs of weights, and rounds halves up. It reads
// count + 2 * pairs * step sums and up to a block more, and needs twice as many bytes of scratch as they
// take.
struct PairedTaps {
  const uint16_t* weights;
  size_t pairs;
  size_t step;
};
void weigh_along_row(std::byte* to, const uint16_t* sums, size_t count, const PairedTaps& taps,
                     std::byte* scratch);

// Map kernels for uint8, which the op table would widen.
void larger_bytes(const MapRun& run);
void smaller_bytes(const MapRun& run);

// Likewise for sums of bytes that fit uint16. The quotient is that of in[0] by the first of in[1], rounded
// to nearest.
void add_short_sums(const MapRun& run);
void divide_short_sums(const MapRun& run);

}  // namespace tensorlane::kernels
