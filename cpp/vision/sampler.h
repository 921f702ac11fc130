#pragma once

// The one pass behind every warp. Unlike a resize it is not separable: each result has a position of its own
// in the source. So the target is made in tiles, which keep the source's rows in the cache at any angle, and
// a tile a span of a row at a time: positions, taps, samples, their blend, and the store.

#include <span>

#include "core/tensor.h"
#include "vision/homography.h"
#include "vision/kernels/sample_positions.h"
#include "vision/kernels/taps.h"
#include "vision/row_writer.h"
#include "vision/source.h"

namespace tensorlane::vision {

using kernels::Border;
using kernels::Filter;

struct Span {
  int64_t item;
  int x;
  int y;
  size_t width;
  size_t padded;  // The width, up to a multiple of kRowBlock.
};

// Where each result lies in the source.
class Positions {
 public:
  // Writes `padded` positions. Those past the width are sampled but not stored. It runs on any thread.
  virtual void find(kernels::SpanPositions& to, const Span& span) const = 0;

  // A part of the source that holds every pixel which these results draw on.
  virtual PixelRegion reach(const PixelRegion& /*results*/, const Source& source, Border /*border*/) const {
    return {0, 0, source.width, source.height};
  }

 protected:
  ~Positions() = default;
};

struct Sampling {
  Filter filter = Filter::Bilinear;
  Border border = Border::Constant;
  // For a constant border: one value, or one for each channel of the target.
  std::span<const double> fill = {};
  // By default, each channel as it is. With rules, the source is a picture of uint8 or float32.
  std::span<const ChannelRule> rules = {};
  bool to_gray = false;
};

// Refuses the filters that only a resize has.
int taps_of(Filter filter);

// `target` is [items, rows, columns, channels] with any strides, and does not overlap the source, whose
// pixels are all there. Dtypes that float32 does not hold are computed in float64.
void sample(const Source& source, const Positions& positions, const Sampling& sampling, const Tensor& target);

// The same with a matrix that takes the source to the target. Of a source that has a loader, it loads the
// rectangle that the target draws on.
void sample_warped(Source source, const Homography& map, const Sampling& sampling, const Tensor& target);

}  // namespace tensorlane::vision
