#pragma once

// Counting into bins. It runs on one thread, in order, so sums depend on nothing but the values.

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// Stops, and returns false, at a bin that is not one of the `length`.
bool tally(int32_t* counts, uint32_t length, const int32_t* bins, size_t count);

// Every bin is in range.
void tally(double* sums, const int32_t* bins, const double* weights, size_t count);

// Bin i is from edges[i] up to edges[i + 1], which only the last bin includes. What is outside is left out.
struct Bins {
  const double* edges;
  size_t count;
  bool are_even;  // About equally wide, so that a product finds the bin or its neighbour.
};

void tally(int32_t* counts, const Bins& bins, const double* values, size_t count);

}  // namespace tensorlane::kernels
