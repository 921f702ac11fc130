#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

// The position of the first of `count` dense elements that `target`, an integer dtype or bool, does not hold
// exactly, or -1. As for Scalar::fits, a float must also be a safe integer.
int64_t find_misfit(const std::byte* elements, DType dtype, int64_t count, DType target);

// Converts to int32, and returns whether that held every value exactly.
bool narrow_exactly(int32_t* to, const double* from, size_t count);

}  // namespace tensorlane::kernels
