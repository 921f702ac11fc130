#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// Writes the rows of dense (x, y) that are corners of their convex hull, clockwise on a screen from the
// rightmost, and returns how many. `rows` has room for 2 * count, and the scratch for `count`. It takes
// n log n steps, and only n for an outline, which is nearly sorted.
size_t find_hull(int32_t* rows, const double* points, size_t count, int32_t* scratch);

}  // namespace tensorlane::kernels
