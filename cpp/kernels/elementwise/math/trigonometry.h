#pragma once

// |x| = n pi/2 + r, and the last two bits of n choose among the polynomials for sin(r) and cos(r) and their
// negatives. Within 2 ULP for any x.

#include "kernels/elementwise/math/common.h"

namespace tensorlane::kernels::math {

// Up to here n has 20 bits, so that its product with 33 bits of pi/2 is exact.
inline constexpr float kPlainAngleReach = 0x1p20F;

template <class V>
struct Quadrant {
  Bits<V> n;
  V r;
};

// Near a zero of the function r is all that is left of x, so pi/2 needs many more bits than x has.
template <bool IsPrecise = true>
TL_INLINE Quadrant<F64> split_quadrant(F64 x) {
  const F64 rounded = x * constant<F64, 2 / std::numbers::pi> + kRounder<F64>;
  const F64 n = rounded - kRounder<F64>;
  const F64 first = x - n * constant<F64, 0x1.921fb544p0>;
  if (!IsPrecise) return {as<U64>(rounded), first - n * constant<F64, 0x1.0b4611a626331p-34>};
  const F64 step = n * constant<F64, 0x1.0b4611a6p-34>;
  const F64 second = first - step;
  const F64 lost = first - second - step;
  return {as<U64>(rounded),
          second + (lost - n * constant<F64, 0x1.3198a2ep-69>)-n * constant<F64, 0x1.b839a252049c1p-104>};
}

TL_INLINE Quadrant<F32> split_quadrant(F32 x) {
  const auto low = split_quadrant<false>(promote_low(x));
  const auto high = split_quadrant<false>(promote_high(x));
  return {shuffle<0, 2, 4, 6>(as<U32>(low.n), as<U32>(high.n)), demote(low.r, high.r)};
}

// Larger angles need a thousand bits of pi, which the C library has.
template <class V>
[[gnu::noinline, gnu::cold]] V redo_far_lanes(V result, V x, bool is_cosine) {
  for (int i = 0; i < kLanes<V>; ++i) {
    const double angle = x[i];
    if (std::abs(angle) > kPlainAngleReach)
      result[i] = static_cast<Lane<V>>(is_cosine ? std::cos(angle) : std::sin(angle));
  }
  return result;
}

template <class V>
struct Wave {
  V sine;
  V cosine;
};

// For |r| <= pi/4.
template <class V>
TL_INLINE Wave<V> reduced_wave(V r) {
  const V square = r * r;
  return {r + r * square * polynomial<FitsOf<V>::kSin>(square),
          kOne<V> - (kHalf<V> * square - square * square * polynomial<FitsOf<V>::kCos>(square))};
}

template <bool IsCosine, class V>
TL_INLINE V sine_wave(V x) {
  const auto [n, r] = split_quadrant(abs(x));
  const auto [sine, cosine] = reduced_wave(r);
  const Bits<V> quadrant = IsCosine ? n + constant<Bits<V>, 1> : n;
  V result = flip_sign(select(-(quadrant & constant<Bits<V>, 1>), cosine, sine),
                       quadrant << (8 * sizeof(Lane<V>) - 2));
  if (!IsCosine) result = flip_sign(result, x);
  if (any(abs(x) > constant<V, kPlainAngleReach>)) [[unlikely]]
    return redo_far_lanes(result, x, IsCosine);
  return result;
}

template <class V>
TL_INLINE V sin(V x) {
  return sine_wave<false>(x);
}

template <class V>
TL_INLINE V cos(V x) {
  return sine_wave<true>(x);
}

}  // namespace tensorlane::kernels::math
