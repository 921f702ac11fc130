#pragma once

// e^x = 2^n e^r, where n is the whole number nearest to x / ln(2), and e^r - 1 is a polynomial.

#include "kernels/elementwise/math/common.h"

namespace tensorlane::kernels::math {

// Beyond this, e^x is zero or infinite.
template <class V>
inline constexpr const V& kExpReach = constant<V, 120, 800>;

template <class V>
TL_INLINE V clamp_exponent(V x) {
  return clamp(x, -kExpReach<V>, kExpReach<V>);
}

// 2^n, for a whole number n.
template <class V>
struct PowerOfTwo {
  TL_INLINE static PowerOfTwo nearest(V exponent) { return {exponent + kBiasedRounder<V>}; }
  TL_INLINE static PowerOfTwo near_exp(V x) { return nearest(x * constant<V, std::numbers::log2e>); }

  TL_INLINE V exponent() const { return biased - kBiasedRounder<V>; }

  // It must be a normal number.
  TL_INLINE V value() const { return as<V>(as<Bits<V>>(biased) << kFractionBits<V>); }

  // x 2^n in two steps, of which only the last can round, overflow or underflow.
  TL_INLINE V scale(V x) const {
    const PowerOfTwo half = nearest(exponent() * kHalf<V>);
    return x * half.value() * PowerOfTwo{biased - half.exponent()}.value();
  }

  // x - n ln(2), whose first step is exact.
  TL_INLINE V reduce(V x) const { return x - exponent() * kLn2High<V> - exponent() * kLn2Low<V>; }

  V biased;
};

template <class V>
TL_INLINE V reduced_expm1(V r) {
  return r + r * r * polynomial<FitsOf<V>::kExp>(r);
}

// Replaces each vector with its exponential: within 1.1 ULP, subnormal results included. One exponential is
// a long chain of steps that wait for each other, so several at once, stage by stage, are faster.
template <class V, size_t N>
TL_INLINE void exp_each(V (&x)[N]) {
  PowerOfTwo<V> powers[N];
  V remainders[N];
  const auto split = [&](size_t i, V value) {
    powers[i] = PowerOfTwo<V>::near_exp(value);
    remainders[i] = powers[i].reduce(value);
  };
  V largest{};
  for (size_t i = 0; i < N; ++i) {
    split(i, x[i]);
    largest = max(largest, abs(x[i]));
  }
  const bool has_normal_powers = !any(largest > constant<V, 87, 708>);
  if (!has_normal_powers) [[unlikely]] {
    for (size_t i = 0; i < N; ++i) split(i, clamp_exponent(x[i]));
  }
  for (size_t i = 0; i < N; ++i) x[i] = kOne<V> + reduced_expm1(remainders[i]);
  if (has_normal_powers) [[likely]] {
    for (size_t i = 0; i < N; ++i) x[i] *= powers[i].value();
  } else {
    for (size_t i = 0; i < N; ++i) x[i] = powers[i].scale(x[i]);
  }
}

// 1 / (1 + e) or e / (1 + e), where e = e^-|x| cannot overflow. Within 3 ULP.
template <class V, size_t N>
TL_INLINE void sigmoid_each(V (&x)[N]) {
  V e[N];
  for (size_t i = 0; i < N; ++i) e[i] = -abs(x[i]);
  exp_each(e);
  for (size_t i = 0; i < N; ++i) x[i] = select(x[i] < 0, e[i], kOne<V>) / (kOne<V> + e[i]);
}

// 2^n (e^r - 1) + (2^n - 1), at half the size so that 2^n cannot overflow. Within 2 ULP.
template <class V>
TL_INLINE V expm1(V x) {
  const V bounded = clamp(x, constant<V, -40>, constant<V, 89, 710>);
  const auto power = PowerOfTwo<V>::near_exp(bounded);
  const V half_power = PowerOfTwo<V>{power.biased - kOne<V>}.value();
  const V half = half_power * reduced_expm1(power.reduce(bounded)) + (half_power - kHalf<V>);
  return select(abs(x) < constant<V, 0x1p-60>, x, half + half);
}

// m / (m + 2), where m = e^(2|x|) - 1, so nothing cancels near zero. Within 3 ULP.
template <class V>
TL_INLINE V tanh(V x) {
  const V twice = min(abs(x + x), constant<V, 40>);
  const auto power = PowerOfTwo<V>::near_exp(twice);
  const V m = power.value() * reduced_expm1(power.reduce(twice)) + (power.value() - kOne<V>);
  return flip_sign(m / (m + kTwo<V>), x);
}

}  // namespace tensorlane::kernels::math
