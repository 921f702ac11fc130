#pragma once

// Moves elements of 1, 2, 4 or 8 bytes from places that a table of offsets picks.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "kernels/loops/loop_plan.h"

namespace tensorlane::kernels {

// Turns dense indices of an integer dtype into byte offsets on an axis, counting negative ones from its end.
// Returns the position of the first that is out of range, or -1.
int64_t indices_to_offsets(ptrdiff_t* offsets, const std::byte* indices, DType dtype, size_t count,
                           int64_t extent, ptrdiff_t stride);

// Turns row-major positions in a shape into byte offsets. `strides` count elements of `width` bytes.
void positions_to_offsets(ptrdiff_t* positions, size_t count, const Shape& shape, const Dims& strides,
                          int width);

// Each element of `to` is the one that lies its offset past the matching element of `from`.
void gather(const Shape& shape, const Strided& to, const Strided& from, const Strided& offsets);

// How many bytes are not zero, and their positions in order, counted from `first`.
size_t count_true(const uint8_t* mask, size_t size);
void list_true(int32_t* positions, const uint8_t* mask, size_t size, int32_t first);

// Writes the index in `shape`, which has an axis at least, of each of the ascending row-major positions.
void unravel(int32_t* indices, const int32_t* positions, size_t count, const Shape& shape);

}  // namespace tensorlane::kernels
