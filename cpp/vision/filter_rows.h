#pragma once

// What the blurs and morphology share: an image of any layout and dtype as planes of dense rows in the dtype
// that a filter computes in, a result of the same shape, and bands of rows for threads.

#include <optional>

#include "core/layout.h"
#include "core/tensor.h"
#include "kernels/convert/convert.h"
#include "vision/image_axes.h"
#include "vision/source.h"

namespace tensorlane::vision {

// float32, or float64 for a dtype that float32 does not hold. It refuses bool.
DType blurring_dtype(const Tensor& t);

// Refuses a side that is not from 1 to `most`.
void require_window(Size2d size, int64_t most);

// Rows [top, bottom) of one plane, and zeroed scratch of the thread's own, which it keeps between bands.
struct Band {
  int64_t plane;
  int top;
  int bottom;
  std::byte* scratch;
};

// A plane is an item with its channels, if they are the last axis, and otherwise one channel of an item.
class FilterRows {
 public:
  FilterRows(const Tensor& t, std::optional<ImageLayout> layout, DType computed);

  const Tensor& result() const { return result_; }
  DType computed() const { return computed_; }
  int width() const { return width_; }
  int height() const { return height_; }
  size_t channels() const { return channels_; }  // Of a plane.

  // The elements of a row with so many more pixels, up to a multiple of kFilterBlock.
  size_t padded(int more_pixels = 0) const;

  void read(std::byte* to, const Band& band, int y) const;

  // An integer dtype rounds halves to even.
  void write(const Band& band, int y, const std::byte* from) const;

  // Runs filter(band) on all rows, on all threads. Each band starts at a multiple of `step`. `cost` is in
  // vector instructions for 16 bytes.
  template <class Filter>
  void for_each_band(int step, int64_t cost, int64_t scratch_bytes, const Filter& filter) const {
    run(step, cost, scratch_bytes, &filter,
        [](const void* context, const Band& band) { (*static_cast<const Filter*>(context))(band); });
  }

 private:
  void run(int step, int64_t cost, int64_t scratch_bytes, const void* context,
           void (*filter)(const void* context, const Band& band)) const;
  int64_t staging_bytes() const;

  Tensor result_;
  DType computed_;
  Raster source_;
  int width_ = 0;
  int height_ = 0;
  size_t channels_ = 1;
  int64_t planes_in_item_ = 1;
  int64_t planes_ = 0;
  kernels::Converter widen_;
  kernels::Converter narrow_;
};

}  // namespace tensorlane::vision
