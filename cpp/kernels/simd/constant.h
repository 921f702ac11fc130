#pragma once

// Vector constants for inner loops. V8 builds a vector literal from a general register at every use, in three
// instructions, and recent versions do not move that out of a loop. Loading one from memory costs far less.

#include "kernels/simd/simd.h"

namespace tensorlane::simd {

// Never written. It is not const, so that the compiler cannot turn it into a literal again.
template <class V, Lane<V> Value>
inline constinit V constant_storage = Value - V{};

// `Value` in every lane, or `WideValue` if the lanes have 64 bits.
template <class V, auto Value, auto WideValue = Value>
inline constexpr const V &constant = constant_storage < V,
                         sizeof(Lane<V>) < 8 ? static_cast<Lane<V>>(Value)
                                             : static_cast<Lane<V>>(WideValue) > ;

}  // namespace tensorlane::simd
