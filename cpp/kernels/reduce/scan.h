#pragma once

#include "kernels/loops/lines.h"

namespace tensorlane::kernels {

// Running totals from first to last, in float64 for a float dtype and otherwise in 64 wrapping bits.
LineTask running_sum_task(DType result_dtype);
LineTask running_product_task(DType result_dtype);

}  // namespace tensorlane::kernels
