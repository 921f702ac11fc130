#pragma once

// A window onto a picture that reaches past its edges. The padded picture is never stored: each row gets its
// margins when it is read.

#include <array>

#include "vision/kernels/border.h"
#include "vision/row_reader.h"

namespace tensorlane::vision {

struct Surround {
  PixelRegion window;  // In the pixels of the picture.
  kernels::Border border;
  std::array<float, 3> fill;  // For a constant border, in the order of the picture's channels.
};

// The first three values as a pixel of bytes, rounded and saturated.
uint32_t word_of(const std::array<float, 3>& color);

// One thread's rows of a window. Only the constructor allocates.
class SurroundedRows {
 public:
  // The pixels of `source` that the window draws on.
  static PixelRegion reach(const Source& source, const Surround& surround);

  // `source` has no loader.
  SurroundedRows(const Source& source, const Surround& surround, std::optional<kernels::GrayWeights> gray);

  // As RowReader::read(), but a grey source of floats has three planes too.
  PlaneRows read(int y);

 private:
  void widen(uint32_t* to, const std::byte* row, uint32_t fill) const;

  const Source& source_;
  const Surround& surround_;
  PixelRegion reach_;
  RowReader reader_;              // Of the columns in `reach_`.
  std::array<uint32_t, 3> fill_;  // A word for each plane.
  Storage rows_;  // kKeptRows rows of bytes, used in turn, or the planes of one row of floats.
  size_t turn_ = 0;
};

}  // namespace tensorlane::vision
