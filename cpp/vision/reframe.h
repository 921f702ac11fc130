#pragma once

// Changes of an image's frame that resample nothing, and so suit every dtype.

#include <optional>
#include <span>

#include "core/scalar.h"
#include "core/tensor.h"
#include "vision/image_axes.h"

namespace tensorlane::vision {

// A copy with each side cut or padded around the centre; an odd pixel is at the right or the bottom. `fill`
// has one value, or one for each channel.
Tensor crop_or_pad(const Tensor& t, int64_t width, int64_t height, std::span<const Scalar> fill,
                   std::optional<ImageLayout> layout);

// A view, turned counter-clockwise.
Tensor rot90(const Tensor& t, int64_t turns, std::optional<ImageLayout> layout);

}  // namespace tensorlane::vision
