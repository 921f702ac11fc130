#pragma once

#include "core/tensor.h"

namespace tensorlane::stats {

// `count` int32 positions on the last axis of each row, each drawn in proportion to its weight. It works in
// float64. Without replacement they come in the order in which they were drawn.
Tensor multinomial(const Tensor& weights, int64_t count, uint64_t seed, bool replacement = false);

}  // namespace tensorlane::stats
