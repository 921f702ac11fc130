#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// Dense, with no more rows than columns, and without NaN or -infinity.
struct Costs {
  const double* values;
  size_t rows;
  size_t columns;
};

constexpr int64_t assignment_scratch_bytes(int64_t rows, int64_t columns) { return 8 * rows + 24 * columns; }

// Finds the assignment of least cost, by Jonker and Volgenant's shortest augmenting paths in Crouse's
// rectangular form: rows x rows x columns steps at worst. A column that is left over has row -1. Returns the
// number of rows, or else the first for which no column can be found.
size_t assign_rows(const Costs& costs, int32_t* column_of, int32_t* row_of, std::byte* scratch);

}  // namespace tensorlane::kernels
