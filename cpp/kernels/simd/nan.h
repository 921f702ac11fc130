#pragma once

#include "kernels/simd/simd.h"

namespace tensorlane::simd {

// A mask of the lanes that are NaN. Integers have none.
template <class V>
TL_INLINE Mask<V> nan_lanes(V v) {
  return as<Mask<V>>(v != v);  // NOLINT(misc-redundant-expression): only NaN differs from itself.
}

}  // namespace tensorlane::simd
