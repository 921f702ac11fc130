#pragma once

// Logical on bool, bitwise on integers.

#include "kernels/elementwise/functors/lanes.h"

namespace tensorlane::kernels::functors {

struct And {
  template <IntegerVec V>
  TL_INLINE static V apply(V a, V b) {
    return a & b;
  }
};

struct Or {
  template <IntegerVec V>
  TL_INLINE static V apply(V a, V b) {
    return a | b;
  }
};

struct Xor {
  template <IntegerVec V>
  TL_INLINE static V apply(V a, V b) {
    return a ^ b;
  }
};

struct Not {
  template <IntegerVec V>
  TL_INLINE static V apply(V v) {
    return std::is_same_v<V, Truth> ? v ^ 1 : ~v;
  }
};

template <class V>
inline constexpr int kHighestBit = 8 * sizeof(Lane<V>) - 1;

// wasm shifts all lanes by one count. That is the usual case; otherwise each lane goes alone.
template <class V, class Shift>
TL_INLINE V shift_lanes(V v, V count, Shift shift) {
  if (!any(count ^ splat<V>(count[0]))) return shift(v, count[0] & kHighestBit<V>);
  return shift(v, count & kHighestBit<V>);
}

// As in NumPy, a count that is negative or past the width shifts everything out.
template <class V>
TL_INLINE auto is_shift_in_range(V count) {
  return (as<Bits<V>>(count) | kHighestBit<V>) == kHighestBit<V>;
}

struct ShiftLeft {
  template <WholeVec V>
  TL_INLINE static V apply(V v, V count) {
    const auto shifted = shift_lanes(wrapping(v), wrapping(count), [](auto a, auto n) { return a << n; });
    return select(is_shift_in_range(count), as<V>(shifted), V{});
  }
};

struct ShiftRight {
  template <WholeVec V>
  TL_INLINE static V apply(V v, V count) {
    return select(is_shift_in_range(count), shift_lanes(v, count, [](auto a, auto n) { return a >> n; }),
                  as<V>(v < 0));
  }
};

}  // namespace tensorlane::kernels::functors
