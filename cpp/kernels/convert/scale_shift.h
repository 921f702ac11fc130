#pragma once

// Map kernels that shift and scale. Their inputs are the values, a scale and a shift, all in one float dtype:
// float32, or with `wide` float64.

#include "kernels/loops/map.h"

namespace tensorlane::kernels {

// round(x / scale) + zero point, with NaN as the zero point. The quotient is a float32 also when `wide`,
// which serves only to keep a 32-bit sum exact. The context is the Rounding.
MapKernel quantize_kernel(bool wide);

// (q - zero point) * scale. The difference is exact until it is rounded to float32 for the product, which
// makes two roundings at most once the result is a float32.
MapKernel dequantize_kernel(bool wide);

// (x - mean) / deviation, each step rounded once.
MapKernel normalize_kernel(bool wide);

}  // namespace tensorlane::kernels
