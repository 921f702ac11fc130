#pragma once

// All that is decided before a resampling starts, and that its threads share.

#include "vision/axis_taps.h"
#include "vision/resample.h"

namespace tensorlane::vision {

// The ring serves every case. The others are shorter ways to the same bits.
enum class Route : uint8_t { Ring, OneByOne, TwoByTwo, Copy };

struct ResamplePlan {
  ResamplePlan(const Source& whole, const Resampling& how, const kernels::AxisResize& across,
               const kernels::AxisResize& down, const Raster& raster, DType target_dtype, int64_t items);

  ChannelRule rule(int channel) const {
    return resampling.rules.empty() ? ChannelRule{channel} : resampling.rules[channel];
  }

  // Pillow's pipelines turn bytes grey before they resize. In floats the order does not matter, so it is done
  // where there are fewer pixels.
  bool mixes_gray() const {
    return resampling.to_gray && !(is_pillow(resampling.filter) && source.dtype == DType::UInt8);
  }

  Source source;  // Cropped to the columns that are read.
  const Resampling& resampling;
  kernels::Arithmetic arithmetic;
  AxisTaps rows;
  size_t width;
  size_t pitch;  // The width, padded.
  int results;   // Channels that are blended.
  int channels;  // Channels that are filtered.
  RowWriter writer;
  Storage lane_storage;
  kernels::LaneTaps lanes{};
  Storage short_storage;
  kernels::ShortWeights shorts{};
  Storage column_counts;
  Route route = Route::Ring;
  int64_t bands = 1;  // Of rows, for threads to share out.
};

}  // namespace tensorlane::vision
