#pragma once

#include <optional>
#include <span>

#include "core/scalar.h"
#include "vision/image_axes.h"
#include "vision/sampler.h"

namespace tensorlane::vision {

struct WarpOptions {
  int64_t width;
  int64_t height;
  std::span<const Scalar> fill;  // One value, or one for each channel.
  Filter filter = Filter::Bilinear;
  Border border = Border::Constant;
  std::optional<ImageLayout> layout = std::nullopt;
};

// OpenCV's warpAffine and warpPerspective, without their rounding of positions. It keeps the dtype.
Tensor warp(const Tensor& t, const Homography& map, const WarpOptions& options);

// PyTorch's grid_sample: [items, channels, rows, columns] at a grid of [items, rows, columns, 2], whose x and
// y run from -1 to 1. It keeps the dtype.
Tensor grid_sample(const Tensor& t, const Tensor& grid, Filter filter, Border border, bool align_corners);

}  // namespace tensorlane::vision
