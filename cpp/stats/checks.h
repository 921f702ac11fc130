#pragma once

// What several of this family's ops ask of their operands.

#include "ops/index_offsets.h"

namespace tensorlane::stats {

// Refuses a tensor of another rank than 1. `name` is for the message, here and below.
void require_line(const Tensor& t, const char* name);

// Refuses all but integers from 0 to below `limit`. Returns one more than the highest, or 0 if there is none.
int64_t require_below(const Tensor& t, int64_t limit, const char* name);

// Refuses a line that descends anywhere, or has NaN.
void require_ascending(const Tensor& t, const char* name);

// The least and the greatest value of a tensor that has some.
std::pair<double, double> extremes_of(const Tensor& t);

}  // namespace tensorlane::stats
