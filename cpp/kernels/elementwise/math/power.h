#pragma once

// x^y = e^(y log|x|). The exponential magnifies the error of that product by its size, so it is carried with
// spare bits: in float64 for float32, and in two parts for float64. Within 1 ULP, and a power that the dtype
// holds exactly, such as 10^2, comes out exact.

#include "kernels/elementwise/math/exponential.h"
#include "kernels/elementwise/math/logarithm.h"

namespace tensorlane::kernels::math {

TL_INLINE F64 coarse_power(F64 k, F64 f, F64 y) {
  const F64 s = f / (kTwo<F64> + f);
  const F64 logarithm =
      k * constant<F64, std::numbers::ln2> + s * (kTwo<F64> + s * s * polynomial<CoarseFits::kLog>(s * s));
  const F64 exponent = clamp(y * logarithm, constant<F64, -120>, constant<F64, 120>);
  const auto power = PowerOfTwo<F64>::near_exp(exponent);
  const F64 r = exponent - power.exponent() * constant<F64, std::numbers::ln2>;
  return (kOne<F64> + r + r * r * polynomial<CoarseFits::kExp>(r)) * power.value();
}

TL_INLINE F32 positive_power(F32 x, F32 y) {
  const auto [k, f] = split_binade(x);
  return demote(coarse_power(promote_low(k), promote_low(f), promote_low(y)),
                coarse_power(promote_high(k), promote_high(f), promote_high(y)));
}

// A number with more bits than one float64 has.
struct TwoParts {
  F64 high;
  F64 low;
};

// Exact, if `larger` is zero or has the larger exponent.
TL_INLINE TwoParts exact_sum(F64 larger, F64 smaller) {
  const F64 sum = larger + smaller;
  return {sum, larger - sum + smaller};
}

// log(1 + f) = 2 s + 2/3 s^3 + ..., to about 64 bits. The first two terms are exact for 17 bits of s.
TL_INLINE TwoParts precise_log1p(F64 f) {
  const F64 s = f / (kTwo<F64> + f);
  const F64 s_high = leading_bits<17>(s);
  const F64 f_high = leading_bits(f);
  const F64 s_low = (f - 2 * s_high - s_high * f_high - s_high * (f - f_high)) / (kTwo<F64> + f);
  const F64 cube = s_high * s_high * s_high;
  const F64 second_term = leading_bits(cube * constant<F64, 2.0 / 3>);
  const F64 square = s * s;
  const F64 rest_of_second =
      (2 * cube - constant<F64, 3> * second_term + 2 * s_low * (square + s_high * (s + s_high))) *
      constant<F64, 1.0 / 3>;
  const F64 later_terms = s * square * square * polynomial<Fits<double>::kPreciseLog>(square);
  const auto [sum, lost] = exact_sum(2 * s_high, second_term);
  return {sum, lost + rest_of_second + 2 * s_low + later_terms};
}

TL_INLINE F64 positive_power(F64 x, F64 y) {
  const auto [k, f] = split_binade(x);
  const TwoParts of_fraction = precise_log1p(f);
  const auto [sum, lost] = exact_sum(k * kLn2High<F64>, of_fraction.high);
  const F64 rest = lost + k * kLn2Low<F64> + of_fraction.low;
  const F64 log_high = leading_bits(sum + rest);
  const F64 y_high = leading_bits(y);

  // Infinities spoil the parts, but the rough product is then all that matters.
  const F64 rough = y * sum;
  const auto is_in_reach = abs(rough) < kExpReach<F64>;
  const F64 high = select(is_in_reach, y_high * log_high, clamp_exponent(rough));
  const F64 low = select(is_in_reach, (y - y_high) * log_high + y * (sum - log_high + rest), F64{});

  const auto power = PowerOfTwo<F64>::near_exp(high);
  const F64 r_high = high - power.exponent() * kLn2High<F64>;
  const F64 r_low = low - power.exponent() * kLn2Low<F64>;
  const F64 r = r_high + r_low;
  const TwoParts start = exact_sum(kOne<F64>, r_high);
  return power.scale(start.high + (start.low + r_low + r * r * polynomial<Fits<double>::kExp>(r)));
}

// The special cases are those of C.
template <class V>
TL_INLINE V pow(V x, V y) {
  const V magnitude = positive_power(abs(x), y);
  if (!any(~((x > 0) & (x < kInfinity<V>)&(abs(y) < kInfinity<V>)))) return magnitude;
  const auto is_whole = trunc(y) == y;
  const V half = y * kHalf<V>;
  const V with_sign = flip_sign(magnitude, select(is_whole & (trunc(half) != half), x, V{}));
  const auto is_complex = ~is_whole & (x < 0) & (x > -kInfinity<V>);
  const auto is_one = (y == 0) | (x == kOne<V>) | ((x == -kOne<V>)&(abs(y) == kInfinity<V>));
  return select(is_one, kOne<V>, select(is_complex, splat<V>(LimitsOf<V>::quiet_NaN()), with_sign));
}

}  // namespace tensorlane::kernels::math
