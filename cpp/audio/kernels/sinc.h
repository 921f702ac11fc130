#pragma once

// Resampling by a windowed sinc. Each result is a dot product with the taps of its phase.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

// sinc(t) times a window that ends at |t| = crossings.
struct SincShape {
  double crossings;
  double cutoff;  // How far t moves from one sample to the next, and so also the gain.
  size_t taps;    // A multiple of 4.
  // Kaiser's window as a series in 1 - (t / crossings)^2, lowest power first. Without terms it is Hann's.
  const double* series;
  size_t terms;
};

// The taps for a centre that lies `centre` samples after the first. `spare` has room for twice as many.
void make_sinc_taps(const SincShape& shape, double centre, double* taps, double* spare);

// Consecutive phases, after the last of which the first follows again, `advance` samples on.
struct SincPhases {
  DType dtype;
  size_t count;
  size_t taps;
  size_t advance;
  const uint32_t* starts;  // Of each one's first tap.
  const std::byte* weights;
};

// The order of a result's sum depends on nothing but the number of taps.
void apply_phases(const SincPhases& phases, std::byte* to, const std::byte* samples, size_t count);

}  // namespace tensorlane::kernels
