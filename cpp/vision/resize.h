#pragma once

#include <optional>

#include "vision/image_axes.h"
#include "vision/resample.h"

namespace tensorlane::vision {

// Keeps the dtype. The nearest filters take any computable one; the others uint8, and floats of up to 32
// bits.
Tensor resize(const Tensor& t, int64_t width, int64_t height, Filter filter = Filter::Bilinear,
              std::optional<ImageLayout> layout = std::nullopt);

// The int32 position of the largest channel of a bilinear resize in float32, which is never stored.
Tensor resize_argmax(const Tensor& t, int64_t width, int64_t height,
                     std::optional<ImageLayout> layout = std::nullopt);

}  // namespace tensorlane::vision
