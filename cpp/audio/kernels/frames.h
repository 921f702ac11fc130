#pragma once

// What happens to frames before and after their transform. Unless a function says otherwise, its data is
// vectors of `dtype`, with a frame in each lane.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

// When the sum of a frame's squares is taken: before the emphasis, or after the window.
enum class FrameEnergy : uint8_t { None, Raw, Windowed };

struct FrameShaping {
  const std::byte* window = nullptr;
  bool removes_mean = false;
  double preemphasis = 0;  // The share of each sample's predecessor that is subtracted from it.
  FrameEnergy energy = FrameEnergy::None;
  double energy_floor = 0;

  bool is_only_window() const { return !removes_mean && preemphasis == 0 && energy == FrameEnergy::None; }
};

// Works in place, and writes one vector to `energy` if that is asked for.
void shape_frames(const FrameShaping& shaping, DType dtype, std::byte* samples, size_t length,
                  std::byte* energy);

// Adds noise of this standard deviation, each value the sum of four uniform ones. A sample's noise depends on
// its place and on its frame's key alone. Lane 0 has `key`, and the others count on from it.
void dither_frames(DType dtype, std::byte* samples, size_t length, double deviation, uint64_t key);

// Fills in the n complex points of a real transform from the first n / 2 + 1.
void mirror_spectra(DType dtype, std::byte* spectra, size_t n);

// The bins for which a filter's weight is not zero.
struct Band {
  uint32_t first;
  uint32_t count;
};

// The weights of all bands follow each other.
struct Bands {
  size_t count = 0;
  const Band* list = nullptr;
  std::byte* weights = nullptr;
};

// The weighted sum in each band, from its lowest bin up, or `floor` if that is more.
void sum_bands(const Bands& bands, DType dtype, std::byte* to, const std::byte* bins, double floor);

// factor * ln(x) in place, within 4 ULP. It is the tensor's logarithm without the cases that a floor rules
// out, which take half of its time: x must be positive and normal. Infinity gives NaN, as NaN does.
void take_logarithms(DType dtype, std::byte* values, size_t count, double factor);

// max(value, floor) * scale + shift, in place on dense float32.
void raise_and_scale(float* values, size_t count, float floor, float scale, float shift);

// These two are on dense numbers. The first adds frame * window to `sums`, and the window's square to
// `weights`.
void overlap_add(DType dtype, std::byte* sums, std::byte* weights, const std::byte* frame,
                 const std::byte* window, size_t count);

// Returns whether every weight was at least `least`.
bool divide_by_weights(DType dtype, std::byte* sums, const std::byte* weights, size_t count, double least);

}  // namespace tensorlane::kernels
