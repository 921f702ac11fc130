#pragma once

#include "core/tensor.h"

namespace tensorlane::vision {

// Both int32, with the rows ascending.
struct Assignment {
  Tensor rows;
  Tensor columns;
};

// Pairs each row of a cost matrix with a column of its own, or each column with a row if there are fewer, at
// the least total. An infinite cost forbids a pair. Ties fall as in SciPy's linear_sum_assignment.
Assignment linear_sum_assignment(const Tensor& cost, bool maximize);

}  // namespace tensorlane::vision
