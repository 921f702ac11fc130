#pragma once

#include <cstdint>

#include "regions/kernels/runs.h"

namespace tensorlane::kernels {

// Replaces each run's root by the number of its region, from 1. Returns the last.
uint32_t number_regions(uint32_t* roots, uint32_t runs);

// A row for each region, the first for label 1.
struct RegionStatistics {
  int32_t* boxes;
  int32_t* areas;
  double* centroids;
};

// The sums of coordinates are exact, so a centroid is rounded once.
void measure_regions(const RegionStatistics& to, const RunTable& table, const uint32_t* labels);

}  // namespace tensorlane::kernels
