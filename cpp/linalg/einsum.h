#pragma once

#include <span>
#include <string_view>

#include "core/tensor.h"

namespace tensorlane::linalg {

// NumPy's einsum. The result is new, and has the operands' common dtype; as in matmul, several 8-bit integer
// operands give int32, and 16-bit floats are summed in float32.
Tensor einsum(std::string_view equation, std::span<const Tensor> operands);

}  // namespace tensorlane::linalg
