#pragma once

// erf and GELU, by the tail of the normal distribution: Q(a) = e^(-a^2 / 2) R(a). R is a rational function
// whose coefficients are all positive, so nothing cancels however small Q is.

#include "kernels/elementwise/math/exponential.h"

namespace tensorlane::kernels::math {

template <class V>
TL_INLINE V scaled_normal_tail(V a) {
  return polynomial<FitsOf<V>::kNormalTop>(a) / polynomial<FitsOf<V>::kNormalBottom>(a);
}

// A polynomial below 1, and from there 1 - 2 Q(|x| sqrt(2)). Within 2 ULP.
template <class V>
TL_INLINE V erf(V x) {
  const V square = x * x;
  const V near = x + x * polynomial<FitsOf<V>::kErf>(square);
  const auto is_far = square > kOne<V>;
  if (!any(is_far)) return near;
  const V a = min(abs(x), constant<V, 6>);
  const auto power = PowerOfTwo<V>::near_exp(-a * a);
  const V bell = (kOne<V> + reduced_expm1(power.reduce(-a * a))) * power.value();
  const V tail = bell * scaled_normal_tail(a * constant<V, std::numbers::sqrt2>);
  return select(is_far, flip_sign(kOne<V> - (tail + tail), x), near);
}

// max(x, 0) - |x| Q(|x|). Within 8 ULP, also far below zero, where 1 + erf(x / sqrt(2)) has no digit left.
template <class V>
TL_INLINE V gelu(V x) {
  const V a = min(abs(x), constant<V, 15, 39>);
  // The exponent is large, so it is kept in two parts, of which the first is exact.
  const V a_high = leading_bits(a);
  const V exponent_high = a_high * a_high * -kHalf<V>;
  const V exponent_low = (a_high - a) * (a_high + a) * kHalf<V>;
  const auto power = PowerOfTwo<V>::near_exp(exponent_high + exponent_low);
  const V factor = a * scaled_normal_tail(a);
  const V shortfall =
      power.scale(factor + factor * reduced_expm1(power.reduce(exponent_high) + exponent_low));
  return flip_sign(abs(max(x, V{}) - shortfall), x);
}

}  // namespace tensorlane::kernels::math
