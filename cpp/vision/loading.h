#pragma once

// Pixels from JavaScript must be copied onto the heap, which can take longer than resizing them. So a source
// may point at empty room, and have a loader that fetches what belongs there. Only what the filter reads is
// fetched: into that room beforehand, or row by row into a buffer that stays in the cache.

#include <cstddef>

#include "vision/axis_taps.h"
#include "vision/source.h"

namespace tensorlane::vision {

// V8 copies into shared memory eight times as fast when both sides are aligned alike to 8 bytes, and the
// string instructions of some processors want as much as this.
inline constexpr int kLoadAlignment = 32;

class Loader {
 public:
  // Copies the bytes that belong at `first` to `to`. It is fastest if the two are equal modulo
  // kLoadAlignment. It runs only on the calling thread, and may throw.
  virtual void load(std::byte* to, const std::byte* first, size_t bytes) = 0;

 protected:
  ~Loader() = default;
};

// Whether the source's rows are lines in memory, and long enough to be worth a call each.
bool is_loadable_by_rows(const Source& source, const AxisTaps& columns);

// Loads every sample that has a weight into its place, after which the source has no loader.
void load_samples(Source& source, const AxisTaps& columns, const AxisTaps& rows);

// The same for all the pixels of a region, which lies inside.
void load_region(Source& source, const PixelRegion& region);

}  // namespace tensorlane::vision
