#pragma once

// A functor is a struct with a static `apply` over vectors. The vector types that `apply` accepts decide the
// dtypes that the op takes. A unary one that gains by taking several vectors at once has `apply_each`
// instead.

#include "kernels/simd/nan.h"

namespace tensorlane::kernels::functors {

using namespace simd;

// Sixteen bools, each 0 or 1.
using Truth = U8;

template <class V>
concept NumberVec = !std::is_same_v<V, Truth>;
template <class V>
concept WholeVec = NumberVec<V> && IntegerVec<V>;

// The lanes in which to add and multiply: signed overflow is undefined, and unsigned wraps.
template <class V>
TL_INLINE auto wrapping(V v) {
  return as<std::conditional_t<FloatVec<V>, V, Bits<V>>>(v);
}

}  // namespace tensorlane::kernels::functors
