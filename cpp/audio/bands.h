#pragma once

#include <cstdint>
#include <span>

#include "audio/kernels/frames.h"
#include "audio/workspace.h"

namespace tensorlane::audio {

inline constexpr int64_t kMostBands = int64_t{1} << 16;

// Triangles of height 1: band i rises from edges[i] to edges[i + 1], and falls to edges[i + 2]. `places` are
// the bins' on the same scale. Both ascend. The weights are float64.
kernels::Bands triangular_bands(Workspace& workspace, std::span<const double> edges,
                                std::span<const double> places);

// The same bands with their weights in `dtype`.
kernels::Bands rounded_bands(Workspace& workspace, kernels::Bands bands, DType dtype);

// `count` values, from `first` on in equal steps.
std::span<double> evenly_spaced(Workspace& workspace, int64_t count, double first, double step);

// HTK's mel scale, ln(1 + hz / 700), without its factor, which cancels in every use. Both work in place.
void to_htk_scale(std::span<double> values);
void from_htk_scale(std::span<double> values);

}  // namespace tensorlane::audio
