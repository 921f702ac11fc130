#pragma once

#include <optional>

#include "kernels/loops/map.h"

namespace tensorlane::kernels {

// A kernel of pow that needs no logarithm, if there is one for this exponent and float32 or float64. Every
// element of its second input must be that exponent.
std::optional<MapTask> simple_power(double exponent, DType kernel_dtype);

}  // namespace tensorlane::kernels
