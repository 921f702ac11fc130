#pragma once

#include "kernels/elementwise/math/common.h"

namespace tensorlane::kernels::math {

[[gnu::noinline, gnu::cold]] inline F64 fmod_by_lanes(F64 a, F64 b) {
  return each_lane([](double x, double y) { return std::fmod(x, y); }, a, b);
}

// The exact remainder of truncated division, with the sign of `a`. A quotient of 26 bits times either half of
// the divisor is exact. Larger quotients, and whatever is not finite, are left to the C library.
TL_INLINE F64 fmod(F64 a, F64 b) {
  const F64 divisor = abs(b);
  const F64 quotient = trunc(abs(a) / divisor);
  const F64 high = leading_bits(divisor);
  const F64 rest = abs(a) - quotient * high - quotient * (divisor - high);
  if (any(~((quotient < constant<F64, 0x1p26>)&(abs(rest) < divisor)))) [[unlikely]]
    return fmod_by_lanes(a, b);
  // The quotient is one too large where the division rounded up to a whole number.
  return flip_sign(rest + select(rest < 0, divisor, F64{}), a);
}

TL_INLINE F32 fmod(F32 a, F32 b) {
  return demote(fmod(promote_low(a), promote_low(b)), fmod(promote_high(a), promote_high(b)));
}

}  // namespace tensorlane::kernels::math
