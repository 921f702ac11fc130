#pragma once

#include <cstddef>
#include <cstdint>

#include "audio/kernels/complex.h"

namespace tensorlane::kernels {

// A pass costs each point as many steps as its radix. Past this prime, Bluestein's method is faster.
inline constexpr size_t kLargestRadix = 61;

// The passes of a forward transform of `size` points.
struct FftPasses {
  size_t size;
  int count;
  uint8_t radices[32];  // 2, 4, 8 or an odd prime.
  // For each pass of radix r that leaves transforms of s points: the r roots of order r, then for each i from
  // 1 below s, the roots i, 2i, ... (r - 1)i of order rs.
  const std::byte* twiddles;
};

// Transforms each lane of `data` in place. `spare` has the same size.
template <class V>
void run_passes(const FftPasses& passes, Complex<V>* data, Complex<V>* spare);

}  // namespace tensorlane::kernels
