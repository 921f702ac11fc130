#pragma once

// What the math functions share. They take vectors of float32 or float64, use no fused multiply-add, and give
// each lane a result that does not depend on its neighbours. Errors are in units in the last place (ULP).

#include <numbers>

#include "kernels/elementwise/math/coefficients.h"
#include "kernels/simd/constant.h"

namespace tensorlane::kernels::math {

using namespace simd;

template <class V>
using FitsOf = Fits<Lane<V>>;
template <class V>
using LimitsOf = std::numeric_limits<Lane<V>>;

template <class V>
inline constexpr int kFractionBits = LimitsOf<V>::digits - 1;

template <class V>
inline constexpr const V& kOne = constant<V, 1>;
template <class V>
inline constexpr const V& kTwo = constant<V, 2>;
template <class V>
inline constexpr const V& kHalf = constant<V, 0.5>;
template <class V>
inline constexpr const V& kInfinity = constant<V, LimitsOf<V>::infinity()>;

// Adding this rounds a small number to a whole one, and leaves that in the low bits.
template <class V>
inline constexpr const V& kRounder = constant<V, 0x1.8p23, 0x1.8p52>;

// The same, and the low bits are then an exponent field.
template <class V>
inline constexpr const V& kBiasedRounder = constant<V, 0x1.8p23 + 127, 0x1.8p52 + 1023>;

// ln(2) in two positive parts. The first times any exponent is exact.
template <class V>
inline constexpr const V& kLn2High = constant<V, 0x1.62ep-1, 0x1.62e42fefa2p-1>;
template <class V>
inline constexpr const V& kLn2Low = constant<V, 0x1.0bfbe8p-15, 0x1.9ef35793c7673p-41>;

// The terms from `First` on, at most `Count` of them, which is a power of two.
template <const auto& Coefficients, size_t First, size_t Count, class V>
TL_INLINE V estrin(const V* powers) {
  constexpr size_t kLower = Count / 2;
  if constexpr (Count == 1) {
    return constant<V, Coefficients[First]>;
  } else if constexpr (First + kLower >= Coefficients.size()) {
    return estrin<Coefficients, First, kLower>(powers);
  } else if constexpr (Count == 8 && Coefficients.size() - First <= 6) {
    // Three pairs do without the fourth power.
    return estrin<Coefficients, First, 2>(powers) + powers[1] * estrin<Coefficients, First + 2, 4>(powers);
  } else {
    return estrin<Coefficients, First, kLower>(powers) +
           powers[std::countr_zero(kLower)] * estrin<Coefficients, First + kLower, kLower>(powers);
  }
}

// By Estrin's scheme, whose short chains let the processor overlap the steps. Lowest power first.
template <const auto& Coefficients, class V>
TL_INLINE V polynomial(V x) {
  static_assert(Coefficients.size() <= 16);
  V powers[4] = {x};
  for (int i = 1; i < 4; ++i) powers[i] = powers[i - 1] * powers[i - 1];
  return estrin<Coefficients, 0, 16>(powers);
}

// The first bits of the significand: by default half of them, so that a product of two such is exact.
template <int Digits = 0, class V>
TL_INLINE V leading_bits(V x) {
  constexpr int kDropped = LimitsOf<V>::digits - (Digits > 0 ? Digits : LimitsOf<V>::digits / 2);
  return as<V>(as<Bits<V>>(x) & constant<Bits<V>, (~uint64_t{0} << kDropped)>);
}

// A NaN stays.
template <class V>
TL_INLINE V clamp(V x, V low, V high) {
  return min(max(x, low), high);
}

// `x`, negated where the sign bit of `sign` is set.
template <class V, class S>
TL_INLINE V flip_sign(V x, S sign) {
  return as<V>(as<Bits<V>>(x) ^ (as<Bits<V>>(sign) & as<Bits<V>>(constant<V, -0.0>)));
}

TL_INLINE F64 promote_low(F32 x) { return widen_low<F32, F64>(x); }
TL_INLINE F64 promote_high(F32 x) { return promote_low(shuffle<2, 3, 2, 3>(x, x)); }

}  // namespace tensorlane::kernels::math
