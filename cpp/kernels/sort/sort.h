#pragma once

// Sorting and selection within dense rows. The order is stable in both directions: -0 ties with 0, and NaN
// ties with NaN and comes last.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

struct SortRows {
  const std::byte* values;
  DType dtype;  // Of 32 or 64 bits.
  size_t length;
  bool descending;
};

// The scratch of one thread, a multiple of 16 bytes.
int64_t sort_scratch_bytes(const SortRows& rows);
int64_t rank_scratch_bytes(const SortRows& rows, size_t wanted);

// Writes the rows from `begin` to `end`, sorted, to the same rows of `sorted`.
void sort_rows(const SortRows& rows, size_t begin, size_t end, std::byte* sorted, std::byte* scratch);

// Writes the positions of the `wanted` elements that sort first, at least one, to the same rows of
// `positions`, and unless it is null the elements to `chosen`. Only the contenders for those places are
// sorted.
void rank_rows(const SortRows& rows, size_t begin, size_t end, size_t wanted, int32_t* positions,
               std::byte* chosen, std::byte* scratch);

}  // namespace tensorlane::kernels
