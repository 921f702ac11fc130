#pragma once

// Tensors as the row-major uint8 [height, width, 4] that a canvas takes. A leading batch axis of 1 is
// dropped.

#include "core/tensor.h"

namespace tensorlane::vision {

// uint8 or bool pixels: [height, width], or with a last axis of 1, 3 or 4 channels. True is 255.
Tensor to_rgba(const Tensor& image);

// Integer or bool labels, [height, width] or [height, width, 1], in the colours of a palette of shape [n, 3]
// or [n, 4].
Tensor paint_labels(const Tensor& labels, const Tensor& palette);

}  // namespace tensorlane::vision
