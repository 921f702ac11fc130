#pragma once

// Exact or correctly rounded operations. Integers wrap.

#include "kernels/elementwise/functors/lanes.h"
#include "kernels/elementwise/math/remainder.h"

namespace tensorlane::kernels::functors {

struct Add {
  template <NumberVec V>
  TL_INLINE static V apply(V a, V b) {
    return as<V>(wrapping(a) + wrapping(b));
  }
  TL_INLINE static Truth apply(std::same_as<Truth> auto a, Truth b) { return a | b; }
};

struct Sub {
  template <NumberVec V>
  TL_INLINE static V apply(V a, V b) {
    return as<V>(wrapping(a) - wrapping(b));
  }
};

struct Mul {
  template <class V>
  TL_INLINE static V apply(V a, V b) {
    return as<V>(wrapping(a) * wrapping(b));
  }
};

struct Div {
  template <FloatVec V>
  TL_INLINE static V apply(V a, V b) {
    return a / b;
  }
};

struct RSub {
  template <NumberVec V>
  TL_INLINE static V apply(V a, V b) {
    return Sub::apply(b, a);
  }
};

struct RDiv {
  template <FloatVec V>
  TL_INLINE static V apply(V a, V b) {
    return b / a;
  }
};

struct CopySign {
  template <FloatVec V>
  TL_INLINE static V apply(V magnitude, V sign) {
    return copysign(magnitude, sign);
  }
};

template <class V>
struct Division {
  V quotient;
  V remainder;
};

// Python's divmod: the quotient is floored, and the remainder has the divisor's sign. An integer zero is
// refused before any kernel runs; here it only must not trap.
template <class T>
Division<T> divide_floored(T a, T b) {
  if (b == 0) return {0, 0};
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return {static_cast<T>(-static_cast<uint64_t>(a)), 0};
  const T remainder = a % b;
  if (remainder != 0 && (remainder < 0) != (b < 0)) return {a / b - 1, remainder + b};
  return {a / b, remainder};
}

// The same for floats. Flooring a / b would be wrong where that quotient rounds up to a whole number.
template <FloatVec V>
TL_INLINE Division<V> divide_floats(V a, V b) {
  using namespace math;
  const V truncated = math::fmod(a, b);
  const auto crosses_zero = (truncated != 0) & ((truncated < 0) ^ (b < 0));
  const V quotient = (a - truncated) / b - select(crosses_zero, kOne<V>, V{});
  const V whole = floor(quotient) + select(quotient - floor(quotient) > kHalf<V>, kOne<V>, V{});
  return {select(b == 0, a / b, flip_sign(abs(whole), as<Bits<V>>(a) ^ as<Bits<V>>(b))),
          flip_sign(abs(select(crosses_zero, truncated + b, truncated)), b)};
}

// A quotient of 32-bit integers in float64 is never rounded up to a whole number, so its floor is exact.
// Adding 1.5 * 2^52 leaves that, modulo 2^32, in the low bits.
TL_INLINE I32 floored_quotient(I32 a, I32 b) {
  const F64 low = floor(widen_low<I32, F64>(a) / widen_low<I32, F64>(b)) + 0x1.8p52;
  const F64 high = floor(widen_high<I32, F64>(a) / widen_high<I32, F64>(b)) + 0x1.8p52;
  return shuffle<0, 2, 4, 6>(as<I32>(low), as<I32>(high));
}

template <class V>
Division<V> divide_each_lane(V a, V b) {
  Division<V> result{};
#pragma GCC unroll 1
  for (int i = 0; i < kLanes<V>; ++i) {
    const auto [quotient, remainder] = divide_floored<Lane<V>>(a[i], b[i]);
    result.quotient[i] = quotient;
    result.remainder[i] = remainder;
  }
  return result;
}

// Below 2^50, the same holds for 64-bit integers, and the same sum converts them both ways.
template <class V>
TL_INLINE Division<V> divide_wide_lanes(V a, V b) {
  constexpr uint64_t kBelow = std::is_signed_v<Lane<V>> ? uint64_t{1} << 49 : 0;
  if (any(((as<U64>(a) + kBelow) | (as<U64>(b) + kBelow)) >> 50 != 0)) [[unlikely]]
    return divide_each_lane(a, b);
  constexpr auto kShift = std::bit_cast<uint64_t>(0x1.8p52);
  const auto real = [](V whole) { return as<F64>(as<U64>(whole) + kShift) - 0x1.8p52; };
  const auto whole = [](F64 value) { return as<V>(as<U64>(value + 0x1.8p52) - kShift); };
  const F64 quotient = floor(real(a) / real(b));
  return {whole(quotient), whole(real(a) - quotient * real(b))};
}

template <class V>
TL_INLINE Division<V> divide_lanes(V a, V b) {
  if constexpr (FloatVec<V>) {
    return divide_floats(a, b);
  } else if constexpr (std::is_same_v<V, I32>) {
    const I32 quotient = floored_quotient(a, b);
    return {quotient, Sub::apply(a, Mul::apply(quotient, b))};
  } else {
    return divide_wide_lanes(a, b);
  }
}

struct FloorDiv {
  template <NumberVec V>
  TL_INLINE static V apply(V a, V b) {
    return divide_lanes(a, b).quotient;
  }
};

struct Mod {
  template <NumberVec V>
  TL_INLINE static V apply(V a, V b) {
    return divide_lanes(a, b).remainder;
  }
};

struct Minimum {
  template <class V>
  TL_INLINE static V apply(V a, V b) {
    return minimum(a, b);
  }
};

struct Maximum {
  template <class V>
  TL_INLINE static V apply(V a, V b) {
    return maximum(a, b);
  }
};

struct Clip {
  template <class V>
  TL_INLINE static V apply(V v, V low, V high) {
    if constexpr (FloatVec<V>) {
      // min and max keep a NaN value but drop a NaN bound; all bits set is a NaN again.
      return as<V>(as<Mask<V>>(min(max(v, low), high)) | nan_lanes(low) | nan_lanes(high));
    } else {
      return min(max(v, low), high);
    }
  }
};

struct Neg {
  template <NumberVec V>
  TL_INLINE static V apply(V v) {
    return as<V>(-wrapping(v));
  }
};

struct Abs {
  template <class V>
  TL_INLINE static V apply(V v) {
    if constexpr (FloatVec<V>) {
      return abs(v);
    } else if constexpr (std::is_signed_v<Lane<V>>) {
      return max(v, Neg::apply(v));
    } else {
      return v;
    }
  }
};

// As in NumPy, the bits of the magnitude.
struct BitCount {
  template <IntegerVec V>
  TL_INLINE static V apply(V v) {
    if constexpr (std::is_same_v<V, Truth>) return v;
    // The product adds up a lane's bytes in its highest one.
    const auto of_bytes = as<Bits<V>>(count_bits(as<U8>(Abs::apply(v))));
    return as<V>(of_bytes * as<Bits<V>>(splat<U8>(1)) >> (8 * sizeof(Lane<V>) - 8));
  }
};

struct Sign {
  template <NumberVec V>
  TL_INLINE static V apply(V v) {
    return select(v > 0, splat<V>(1), select(v < 0, Neg::apply(splat<V>(1)), select(v == 0, V{}, v)));
  }
};

struct Square {
  template <NumberVec V>
  TL_INLINE static V apply(V v) {
    return Mul::apply(v, v);
  }
};

struct Relu {
  template <NumberVec V>
  TL_INLINE static V apply(V v) {
    return select(v <= 0, V{}, v);
  }
};

// Rounding leaves integers as they are.
#define TL_ROUNDING_FUNCTOR(Name, function)          \
  struct Name {                                      \
    template <class V>                               \
    TL_INLINE static V apply(V v) {                  \
      if constexpr (FloatVec<V>) return function(v); \
      return v;                                      \
    }                                                \
  }
TL_ROUNDING_FUNCTOR(Floor, floor);
TL_ROUNDING_FUNCTOR(Ceil, ceil);
TL_ROUNDING_FUNCTOR(Round, nearest);
TL_ROUNDING_FUNCTOR(Trunc, trunc);
#undef TL_ROUNDING_FUNCTOR

}  // namespace tensorlane::kernels::functors
