#pragma once

// Comparisons of whole tensors.

#include "kernels/elementwise/closeness.h"
#include "ops/elementwise.h"

namespace tensorlane {

using kernels::Tolerance;

// The same shape, and values that Op::Eq finds equal. Strings compare by their text, and equal no number.
bool equals(const Tensor& a, const Tensor& b);

// With broadcasting, and in float64.
bool all_close(const Tensor& t, const Operand& reference, const Tolerance& tolerance = {});

}  // namespace tensorlane
