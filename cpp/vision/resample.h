#pragma once

// The one pass behind every image op. A source row is decoded and filtered horizontally when a row of
// results first needs it, and is kept in a ring that is as tall as the filter. Each row of results is blended
// from the ring, normalised, converted and stored. Rows that the filter skips are never read.

#include <span>

#include "core/tensor.h"
#include "vision/kernels/taps.h"
#include "vision/row_writer.h"
#include "vision/source.h"
#include "vision/surround.h"

namespace tensorlane::vision {

using kernels::Filter;

struct Resampling {
  Filter filter = Filter::Nearest;
  // The size that the whole source is resized to, and where that lies in the target, which it covers.
  PixelRegion picture{};
  // By default, each channel as it is.
  std::span<const ChannelRule> rules = {};
  // The first three channels become one, of grey.
  bool to_gray = false;
  // The target's one int32 channel is the position of the largest.
  bool argmax = false;
  // The target is 1 where its one channel is above zero, and otherwise 0.
  bool marks_positive = false;
  // See kernels::AxisResize.
  bool aligns_corners = false;
  // If present, its window stands for the source, which is one picture. It needs rules.
  std::optional<Surround> surround = std::nullopt;
  // If present, this part of the source is resized in place of the whole, as with the box of Pillow's resize.
  std::optional<Rect> box = std::nullopt;
};

// `target` is [items, rows, columns, channels] with any strides, and does not overlap the source. An integer
// dtype rounds halves to even, and saturates.
void resample(Source source, Resampling resampling, const Tensor& target);

}  // namespace tensorlane::vision
