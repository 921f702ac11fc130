#pragma once

// The connected regions of a mask of shape [height, width], in which all but zero is set. Time and memory are
// linear in its size.

#include "core/tensor.h"

namespace tensorlane::regions {

struct Components {
  int64_t count;
  Tensor labels;     // int32 [height, width]: 0 for the background, and from 1 in the order of first pixels.
  Tensor boxes;      // int32 [count, 4]: left, top, and just past right and bottom.
  Tensor areas;      // int32 [count]
  Tensor centroids;  // float64 [count, 2]
};

// `connectivity` is 4 or 8.
Components connected_components(const Tensor& mask, int64_t connectivity);

}  // namespace tensorlane::regions
