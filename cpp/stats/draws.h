#pragma once

// What sampling along the last axis shares.

#include <string>

#include "core/tensor.h"

namespace tensorlane::stats {

// The axes before the last. Refuses a tensor with nothing on that to choose from. `name` is for the message.
Shape rows_of(const Tensor& t, const char* name);

// "the row at [1, 2]", or for the only one "the row".
std::string row_name(int64_t position, const Shape& rows);

// The float64 values of rand() for a seed, from position `skipped` on. So no draw depends on how rows are cut
// into pieces.
Tensor uniforms(uint64_t seed, int64_t skipped, const Shape& shape);

}  // namespace tensorlane::stats
