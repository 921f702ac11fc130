#pragma once

// Each gives a mask.

#include <functional>

#include "kernels/elementwise/functors/lanes.h"

namespace tensorlane::kernels::functors {

template <class Relation>
struct Comparison {
  template <class V>
  TL_INLINE static auto apply(V a, V b) {
    if constexpr (std::is_same_v<V, U64>) {
      // wasm compares 64-bit lanes as signed only. Flipping the top bit keeps the order.
      return Relation{}(as<I64>(a) ^ INT64_MIN, as<I64>(b) ^ INT64_MIN);
    } else {
      return Relation{}(a, b);
    }
  }
};

using Eq = Comparison<std::equal_to<>>;
using Ne = Comparison<std::not_equal_to<>>;
using Lt = Comparison<std::less<>>;
using Le = Comparison<std::less_equal<>>;
using Gt = Comparison<std::greater<>>;
using Ge = Comparison<std::greater_equal<>>;

struct IsNaN {
  template <class V>
  TL_INLINE static auto apply(V v) {
    return nan_lanes(v);
  }
};

struct IsInf {
  template <class V>
  TL_INLINE static auto apply(V v) {
    return as<Mask<V>>(v * 0 != 0) & ~nan_lanes(v);
  }
};

struct IsFinite {
  template <class V>
  TL_INLINE static auto apply(V v) {
    return v * 0 == 0;  // Zero times an infinity is NaN.
  }
};

}  // namespace tensorlane::kernels::functors
