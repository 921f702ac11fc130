#include "stats/kernels/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tensorlane::kernels {

bool tally(int32_t* counts, uint32_t length, const int32_t* bins, size_t count) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const auto bin = static_cast<uint32_t>(bins[i]);
    if (bin >= length) return false;
    ++counts[bin];
  }
  return true;
}

void tally(double* sums, const int32_t* bins, const double* weights, size_t count) {
  for (size_t i = 0; i < count; ++i) sums[bins[i]] += weights[i];
}

void tally(int32_t* counts, const Bins& bins, const double* values, size_t count) {
  const double* edges = bins.edges;
  const size_t guessed_bins = bins.are_even ? bins.count : 0;
  const double low = edges[0];
  const double high = edges[bins.count];
  const double scale = static_cast<double>(bins.count) / (high - low);
#pragma GCC unroll 2
  for (size_t i = 0; i < count; ++i) {
    const double x = values[i];
    // The sum has a whole number in its lowest bits. Out of range they may be anything, but the edges have
    // the last word.
    size_t bin = static_cast<uint32_t>(std::bit_cast<uint64_t>(std::floor((x - low) * scale) + 0x1.8p52));
    if (bin >= guessed_bins || !(x >= edges[bin]) || !(x < edges[bin + 1])) [[unlikely]] {
      if (!(x >= low && x <= high)) continue;
      bin = static_cast<size_t>(std::upper_bound(edges + 1, edges + bins.count, x) - edges - 1);
    }
    ++counts[bin];
  }
}

}  // namespace tensorlane::kernels
