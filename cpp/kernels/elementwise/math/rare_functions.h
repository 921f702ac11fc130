#pragma once

// The functions that models call seldom. Every app downloads them, so each exists once, in float64 and out of
// line. A float32 result is that value rounded, which is within 0.501 ULP. The bounds below are float64's.

#include "kernels/simd/simd.h"

namespace tensorlane::kernels::math {

simd::F64 tan(simd::F64 x);    // 3 ULP.
simd::F64 asin(simd::F64 x);   // 3.5 ULP.
simd::F64 acos(simd::F64 x);   // 3.5 ULP.
simd::F64 atan(simd::F64 x);   // 3 ULP.
simd::F64 sinh(simd::F64 x);   // 3.5 ULP.
simd::F64 cosh(simd::F64 x);   // 3.5 ULP.
simd::F64 asinh(simd::F64 x);  // 2.5 ULP.
simd::F64 acosh(simd::F64 x);  // 2.5 ULP.
simd::F64 atanh(simd::F64 x);  // 2.5 ULP.

simd::F64 atan2(simd::F64 y, simd::F64 x);  // 3 ULP.
simd::F64 hypot(simd::F64 x, simd::F64 y);  // 1.5 ULP.

// Within 1.5 ULP of the result or of 1, whichever is larger: near zero its two terms cancel.
simd::F64 log_add_exp(simd::F64 x, simd::F64 y);

}  // namespace tensorlane::kernels::math
