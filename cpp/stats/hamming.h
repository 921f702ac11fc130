#pragma once

#include "core/tensor.h"

namespace tensorlane::stats {

// How many bits differ between each of the codes [n, k] and a query [k], as int32 [n], or each of the queries
// [m, k], as [n, m]. Both are uint8, or both int8.
Tensor hamming(const Tensor& codes, const Tensor& query);

}  // namespace tensorlane::stats
