#pragma once

// log(x) = k ln(2) + log(1 + f), where 1 + f lies within a factor of sqrt(2) of 1. With s = f / (2 + f),
// log(1 + f) = 2 atanh(s), whose series is odd and converges fast.

#include "kernels/elementwise/math/common.h"
#include "kernels/simd/nan.h"

namespace tensorlane::kernels::math {

// x = 2^k (1 + f), exactly. Where the logarithm is infinite or NaN, so is k, and f is finite.
template <class V>
struct Binade {
  V k;
  V f;
};

// For positive normal numbers.
template <class V>
TL_INLINE Binade<V> split_normal(V x) {
  using B = Bits<V>;
  constexpr auto kLowest = std::bit_cast<Lane<B>>(std::numbers::sqrt2_v<Lane<V>> / 2);
  // The offset carries into the exponent field from sqrt(2) on.
  const B shifted = as<B>(x) + constant<B, std::bit_cast<Lane<B>>(Lane<V>{1}) - kLowest>;
  const B fraction = shifted & constant<B, (uint64_t{1} << kFractionBits<V>)-1>;
  return {as<V>((shifted >> kFractionBits<V>) | as<B>(kRounder<V>)) - kBiasedRounder<V>,
          as<V>(fraction + constant<B, kLowest>) - kOne<V>};
}

template <class V>
TL_INLINE Binade<V> split_binade(V x) {
  const auto is_tiny = x < constant<V, LimitsOf<V>::min()>;
  const auto is_finite = x < kInfinity<V>;
  if (any(is_tiny | ~is_finite)) [[unlikely]] {
    const auto [k, f] = split_normal(select(is_tiny, x * constant<V, 0x1p60>, x));
    const V of_others = select(x == 0, -kInfinity<V>, sqrt(x));  // Infinity stays; below zero is NaN.
    return {select((x > 0) & is_finite, select(is_tiny, k - constant<V, 60>, k), of_others), f};
  }
  return split_normal(x);
}

// f - log(1 + f). It is at most a fifth of f, and so is its share of the rounding errors.
template <class V>
TL_INLINE V log_shortfall(V f) {
  const V s = f / (kTwo<V> + f);
  return s * (f - s * s * polynomial<FitsOf<V>::kLog>(s * s));
}

// Within 1 ULP.
template <class V>
TL_INLINE V log(V x) {
  const auto [k, f] = split_binade(x);
  return k * kLn2High<V> + (f - (log_shortfall(f) - k * kLn2Low<V>));
}

// log(u) + d / u, where u is 1 + x as rounded, and d is what that lost. Within 1.5 ULP.
template <class V>
TL_INLINE V log1p(V x) {
  const V u = kOne<V> + x;
  const V lost = (x - (u - kOne<V>)) / u;
  const auto [k, f] = split_binade(u);
  const V small_terms = k * kLn2Low<V> + select(nan_lanes(lost), V{}, lost);
  return flip_sign(abs(k * kLn2High<V> + (f - (log_shortfall(f) - small_terms))), x);
}

// log(1 + f) times a factor in two parts, plus `addend`. The leading bits of both meet exactly.
template <class V>
TL_INLINE V scaled_log1p(V f, V factor_high, V factor_low, V addend) {
  const V f_high = leading_bits(f);
  const V rest = f - f_high - log_shortfall(f);
  return f_high * factor_high + (rest * (factor_high + factor_low) + (f_high * factor_low + addend));
}

// Within 1.5 ULP.
template <class V>
TL_INLINE V log2(V x) {
  const auto [k, f] = split_binade(x);
  return k + scaled_log1p(f, constant<V, 0x1.714p0, 0x1.715476p0>,
                          constant<V, 0x1.47652cp-12, 0x1.4ae0bf85ddf44p-26>, V{});
}

// Within 1.5 ULP.
template <class V>
TL_INLINE V log10(V x) {
  const auto [k, f] = split_binade(x);
  const V high_of_k = k * constant<V, 0x1.344p-2, 0x1.34413509f6p-2>;
  const V low_of_k = k * constant<V, 0x1.3509f8p-18, 0x1.9fef311f12b36p-42>;
  return high_of_k + scaled_log1p(f, constant<V, 0x1.bcap-2, 0x1.bcb7b1p-2>,
                                  constant<V, 0x1.7b1526p-14, 0x1.49b9438ca9aaep-28>, low_of_k);
}

}  // namespace tensorlane::kernels::math
