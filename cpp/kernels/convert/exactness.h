#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

// The position of the first of `count` dense elements that `target`, an integer dtype or bool, does not hold
// exactly, or -1. As for Scalar::fits, a float must also be a safe integer.
int64_t find_misfit(const std::byte* elements, DType dtype, int64_t count, DType target);

}  // namespace tensorlane::kernels
