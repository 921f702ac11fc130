#pragma once

// All that is decided before a resampling starts, and that its threads share.

#include "vision/axis_taps.h"
#include "vision/resample.h"

namespace tensorlane::vision {

// The ring serves every case but OpenCV's bilinear filter on bytes. The rest are shorter ways to the same
// bits.
enum class Route : uint8_t { Ring, OpenCv, OneByOne, TwoByTwo, Copy, Pick, Contest };

struct ResamplePlan {
  ResamplePlan(const Source& whole, const Resampling& how, const kernels::AxisResize& across,
               const kernels::AxisResize& down, const Raster& raster, DType target_dtype, int64_t items);

  ChannelRule rule(int channel) const {
    return resampling.rules.empty() ? ChannelRule{channel} : resampling.rules[channel];
  }

  // Whether the filter makes bytes of bytes, as those of Pillow and OpenCV do.
  bool makes_bytes() const {
    return resampling.filter >= Filter::PillowNearest && source.dtype == DType::UInt8;
  }

  // Their pipelines turn bytes grey before they resize. In floats the order does not matter, so it is done
  // where there are fewer pixels.
  bool mixes_gray() const { return resampling.to_gray && !makes_bytes(); }
  std::optional<kernels::GrayWeights> gray_weights() const {
    if (!resampling.to_gray || mixes_gray()) return std::nullopt;
    return is_opencv(resampling.filter) ? kernels::kOpenCvGray : kernels::kPillowGray;
  }

  // Of the source, or of its surround, only the columns that are read are left.
  Source source;
  std::optional<Surround> surround;
  int samples = 0;         // The number of those columns.
  Storage turned_offsets;  // If the source is read through TurnedRows.
  const Resampling& resampling;
  kernels::Arithmetic arithmetic;
  kernels::AxisResize vertical;
  AxisTaps rows;
  size_t width;
  size_t pitch;  // The width, padded.
  int results;   // Channels that are blended.
  int channels;  // Channels that are filtered.
  RowWriter writer;
  bool stores_words = false;  // The target has the bytes of the filtered pixels as they are.
  Storage lane_storage;
  kernels::LaneTaps lanes{};
  Storage short_storage;
  kernels::ShortWeights shorts{};
  Storage column_counts;
  Route route = Route::Ring;
  int64_t bands = 1;  // Of rows, for threads to share out.
};

}  // namespace tensorlane::vision
