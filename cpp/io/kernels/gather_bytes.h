#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/dims.h"

namespace tensorlane::kernels {

// Runs of bytes in a file, as nested loops with the outermost first. They ascend, and do not overlap.
struct BytePattern {
  int64_t start = 0;
  int64_t run = 0;
  Dims counts = {};
  Dims steps = {};

  // Of the loops from `level` inwards: the bytes that they pick, and the distance from their first to their
  // end.
  int64_t size(int level = 0) const;
  int64_t reach(int level) const;
};

// `to` has room for all that the pattern picks. This fills in what lies in `chunk`, which starts at
// `position`.
void gather_bytes(std::byte* to, const BytePattern& pattern, std::span<const std::byte> chunk,
                  int64_t position);

}  // namespace tensorlane::kernels
