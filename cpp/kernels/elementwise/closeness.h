#pragma once

#include "kernels/loops/map.h"

namespace tensorlane::kernels {

// A value is close to its reference if they differ by at most absolute + relative * |reference|.
struct Tolerance {
  double relative = 1e-5;
  double absolute = 1e-8;
  bool equal_nan = false;
};

// Whether each float64 of in[0] is close to that of in[1]. The context is a Tolerance. An infinity is close
// only to itself.
void is_close_kernel(const MapRun& run);

}  // namespace tensorlane::kernels
