#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/loops/lines.h"
#include "kernels/loops/map.h"
#include "kernels/reduce/fold.h"

namespace tensorlane::kernels {

// e^(in[0] - in[1]), for float32 or float64.
MapKernel shifted_exp_kernel(DType dtype);

// The softmax of short lines, or its logarithm, in float32. It has the bits that the separate passes give.
LineTask short_softmax_task(bool is_log);

// The rows that softmax_rows() takes: those that a reduction folds along, in at most two passes.
constexpr bool suits_softmax_rows(int64_t length) {
  return length > int64_t{kShortLine} && length <= int64_t{kLongestLine * kLongestLine};
}

// The same for dense float32 rows, each finished while it is in the cache.
// `to` may equal `from` unless `is_log`.
void softmax_rows(float* to, const float* from, size_t rows, size_t length, bool is_log);

}  // namespace tensorlane::kernels
