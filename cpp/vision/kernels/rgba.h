#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// Dense grey or RGB pixels, of 1 or 3 channels, as opaque RGBA.
void expand_to_rgba(uint8_t* rgba, const uint8_t* pixels, size_t count, size_t channels);

// Lowers range[0] and raises range[1] to take in the finite values.
void widen_to_finite(std::array<double, 2>& range, const double* values, size_t count);

// Which of 256 equal parts of the range each value lies in, or the nearest part. `levels` has room for three
// more.
inline constexpr int32_t kLevelOfNan = 256;
void find_levels(int32_t* levels, const double* values, size_t count, std::array<double, 2> range);

// The levels of dense pixels of 3 or 4 channels as RGBA. A NaN makes its pixel transparent black. It may read
// one level more.
void pack_levels(uint8_t* rgba, const int32_t* levels, size_t count, size_t channels);

// Whether two runs of pixels have the same alpha, and times that the same colours, to within what a canvas
// rounds.
bool look_alike(const uint8_t* rgba, const uint8_t* other, size_t count);

// Writes the RGBA colour of each label. Stops at the first that has none, and returns how many it wrote.
size_t paint_labels(uint8_t* rgba, const int32_t* labels, size_t count, const uint8_t* palette,
                    size_t colors);

}  // namespace tensorlane::kernels
