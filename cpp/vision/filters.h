#pragma once

// Filters over a rectangle around each pixel, as OpenCV's. Each channel is filtered on its own, and the
// result has the shape and the dtype of the image. A side of even length reaches one pixel further up or
// left.

#include <optional>

#include "core/layout.h"
#include "core/tensor.h"
#include "vision/image_axes.h"
#include "vision/kernels/border.h"

namespace tensorlane::vision {

using kernels::Border;

// The longest side of a blur. Morphology has no limit.
inline constexpr int64_t kMostBlurSide = 4095;

// Either of `sigma` and `size` follows from the other.
Tensor gaussian_blur(const Tensor& t, std::optional<double> sigma, std::optional<Size2d> size, Border border,
                     std::optional<ImageLayout> layout);
Tensor box_blur(const Tensor& t, Size2d size, Border border, std::optional<ImageLayout> layout);

// The largest and the smallest value. What lies outside the image does not count, and a NaN wins.
Tensor dilate(const Tensor& t, Size2d size, std::optional<ImageLayout> layout);
Tensor erode(const Tensor& t, Size2d size, std::optional<ImageLayout> layout);

}  // namespace tensorlane::vision
