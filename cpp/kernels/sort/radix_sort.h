#pragma once

// Sorting of signed integers in linear time, whatever their order.

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// The counters that one sort needs as scratch.
inline constexpr size_t kRadixCounters = 9 << 11;

// `spare` has room for `count` items.
void radix_sort(int32_t* items, int32_t* spare, size_t count, uint32_t* counters);

// Items that differ only in their lowest `payload_bits` must be in order already, which saves passes over
// them.
void radix_sort(int64_t* items, int64_t* spare, size_t count, uint32_t* counters, int payload_bits = 0);

}  // namespace tensorlane::kernels
