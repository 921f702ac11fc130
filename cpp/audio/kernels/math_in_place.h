#pragma once

#include <cstddef>

#include "kernels/elementwise/elementwise_table.h"

namespace tensorlane::kernels {

// Runs one of the tensor's elementwise kernels over dense floats, so that this family carries no logarithm or
// power of its own. An op of two operands has `second` as the other.
void apply_in_place(Op op, DType dtype, void* values, size_t count, double second = 0);

inline double applied(Op op, double value, double second = 0) {
  apply_in_place(op, DType::Float64, &value, 1, second);
  return value;
}

}  // namespace tensorlane::kernels
