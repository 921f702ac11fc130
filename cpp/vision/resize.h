#pragma once

#include <optional>

#include "vision/image_axes.h"
#include "vision/resample.h"

namespace tensorlane::vision {

struct ResizeOptions {
  int64_t width;
  int64_t height;
  Filter filter = Filter::Bilinear;
  std::optional<ImageLayout> layout = std::nullopt;
  bool aligns_corners = false;  // For PyTorch's bilinear and bicubic.
};

// Keeps the dtype. The nearest filters take any computable one; the others uint8, and floats of up to 32
// bits. `out` may have any strides, and may overlap `t`.
Tensor resize(const Tensor& t, const ResizeOptions& options, const std::optional<Tensor>& out = std::nullopt);

// The int32 position of the largest channel of a resize in float32, which is never stored.
Tensor resize_argmax(const Tensor& t, const ResizeOptions& options);

}  // namespace tensorlane::vision
