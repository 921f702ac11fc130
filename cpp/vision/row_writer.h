#pragma once

// The last step of every image pass: from a computed row for each channel to the target's dtype and strides.

#include <span>

#include "kernels/convert/convert.h"
#include "vision/source.h"

namespace tensorlane::vision {

// A channel of the result is a channel of the filtered source, times `gain`, plus `bias`.
struct ChannelRule {
  int source = 0;
  float gain = 1;
  float bias = -0.0F;
  float quantization_scale = 0;  // Zero for none.
  float zero_point = 0;
};

// A row for each of some channels, `pitch` elements apart, which is a multiple of kRowBlock.
struct ChannelRows {
  std::byte* first;
  int channels;
  size_t pitch;
  size_t width;
};

// An integer dtype rounds halves to even, and saturates.
class RowWriter {
 public:
  // `target` has `channels` of `dtype`, and rows arrive as `computed`.
  RowWriter(const Raster& target, DType dtype, int channels, DType computed,
            std::span<const ChannelRule> rules);

  const Raster& target() const { return target_; }
  DType dtype() const { return dtype_; }

  // Whether a channel's row can be computed in its place in the target, with no call of write().
  bool takes_floats() const { return dtype_ == DType::Float32 && target_.column_stride == 4; }

  // Whether a row of the target is dense pixels of up to four bytes.
  bool takes_pixels() const { return takes_pixels_; }

  // For so many elements of rows.
  int64_t scratch_bytes(int64_t elements) const {
    return converter_.is_identity() ? 0 : std::max(width_of(dtype_), 4) * elements;
  }

  // Quantizes the rows in place, as the rules say, and writes them at `to`.
  void write(std::byte* to, const ChannelRows& rows, std::byte* scratch) const;

 private:
  Raster target_;
  DType dtype_;
  bool takes_pixels_;
  std::span<const ChannelRule> rules_;
  kernels::Converter converter_;
};

}  // namespace tensorlane::vision
