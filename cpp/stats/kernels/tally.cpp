#include "stats/kernels/tally.h"

#include <algorithm>

namespace tensorlane::kernels {

void tally(int32_t* counts, const int32_t* bins, size_t count) {
  for (size_t i = 0; i < count; ++i) ++counts[bins[i]];
}

void tally(double* sums, const int32_t* bins, const double* weights, size_t count) {
  for (size_t i = 0; i < count; ++i) sums[bins[i]] += weights[i];
}

void tally(int32_t* counts, const Bins& bins, const double* values, size_t count) {
  const double* edges = bins.edges;
  const auto last = static_cast<int32_t>(bins.count - 1);
  const double low = edges[0];
  const double high = edges[bins.count];
  const double scale = static_cast<double>(bins.count) / (high - low);
  for (size_t i = 0; i < count; ++i) {
    const double x = values[i];
    if (!(x >= low && x <= high)) continue;
    const double guess = (x - low) * scale;
    int32_t bin = bins.are_even && guess < last ? static_cast<int32_t>(guess) : last;
    if (x < edges[bin] || (bin < last && x >= edges[bin + 1]))
      bin = static_cast<int32_t>(std::upper_bound(edges + 1, edges + bins.count, x) - edges - 1);
    ++counts[bin];
  }
}

}  // namespace tensorlane::kernels
