#pragma once

// Tensors as the row-major uint8 [height, width, 4] that a canvas takes. A leading batch axis of 1 is
// dropped.

#include <array>
#include <optional>
#include <span>

#include "core/tensor.h"

namespace tensorlane::vision {

// uint8, bool or float pixels: [height, width], or with a last axis of 1, 3 or 4 channels. True is 255, and
// floats are shaded by default.
Tensor to_rgba(const Tensor& image);

struct Shading {
  // The values that are darkest and brightest. By default the dtype's for uint8 and bool, else the finite
  // extremes of one channel, or 0 and 1 for colours.
  std::optional<std::array<double, 2>> range;
  std::span<const uint8_t> colormap;  // 256 RGB colours for one channel, or empty.
};

// Numbers of any dtype, in the shapes of to_rgba(). The range is cut into 256 equal levels, as in matplotlib.
// A pixel with a NaN is transparent.
Tensor shade(const Tensor& image, const Shading& shading);

// The bytes that a picture stores, as RGBA, if a canvas would round them to those that were `drawn`. Both are
// dense.
std::optional<Tensor> straight_colors(const Tensor& drawn, const Tensor& stored, bool is_bgra);

// Integer or bool labels, [height, width] or [height, width, 1], in the colours of a palette of shape [n, 3]
// or [n, 4].
Tensor paint_labels(const Tensor& labels, const Tensor& palette);

}  // namespace tensorlane::vision
