#pragma once

// Rows of packed pixels that were turned by a quarter, so that each row is a column in memory. They are
// gathered two at a time, and only from the columns that a filter reads. Only the constructor allocates.

#include "core/storage.h"
#include "vision/axis_taps.h"
#include "vision/source.h"

namespace tensorlane::vision {

class TurnedRows {
 public:
  static bool suits(const Source& source);

  // Closes the gaps between the windows of `columns`, which then count only the samples that are read. Gives
  // where those lie in a row of the source, from its first such sample.
  static Storage compact(AxisTaps& columns, const Source& source);

  // `offsets` is what compact() gave, and the source's width is the number of samples left.
  TurnedRows(const Source& source, const int32_t* offsets, size_t kept_rows);

  // A word for each pixel. It stays valid for `kept_rows` calls.
  const std::byte* read(int64_t item, int y);

 private:
  const Source& source_;
  const int32_t* offsets_;
  size_t pitch_;
  Storage pairs_;  // Of rows, used in turn.
  std::byte* pair_;
  const std::byte* second_ = nullptr;  // The pixel at which the last pair's other row starts.
};

}  // namespace tensorlane::vision
