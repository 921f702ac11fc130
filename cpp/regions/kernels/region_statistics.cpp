#include "regions/kernels/region_statistics.h"

#include <algorithm>

namespace tensorlane::kernels {

uint32_t number_regions(uint32_t* roots, uint32_t runs) {
  uint32_t count = 0;
#pragma GCC unroll 1
  for (uint32_t i = 0; i < runs; ++i) roots[i] = roots[i] == i ? ++count : roots[roots[i]];
  return count;
}

void measure_regions(const RegionStatistics& to, const RunTable& table, const uint32_t* labels) {
  size_t seen = 0;
  for (int32_t y = 0; y < table.rows; ++y) {
    for (uint32_t i = table.first[y]; i < table.first[y + 1]; ++i) {
      const auto [begin, end] = table.runs[i];
      const size_t region = labels[i] - 1;
      int32_t* box = to.boxes + 4 * region;
      double* sums = to.centroids + 2 * region;
      if (region == seen) {
        ++seen;
        box[0] = begin;
        box[1] = y;
        box[2] = to.areas[region] = 0;
        sums[0] = sums[1] = 0;
      }
      box[0] = std::min(box[0], begin);
      box[2] = std::max(box[2], end);
      box[3] = y + 1;
      to.areas[region] += end - begin;
      sums[0] += 0.5 * (begin + end - 1) * (end - begin);
      sums[1] += static_cast<double>(y) * (end - begin);
    }
  }
#pragma GCC unroll 1
  for (size_t i = 0; i < seen; ++i) {
    to.centroids[2 * i] /= to.areas[i];
    to.centroids[2 * i + 1] /= to.areas[i];
  }
}

}  // namespace tensorlane::kernels
