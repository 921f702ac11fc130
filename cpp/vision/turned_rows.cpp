#include "vision/turned_rows.h"

#include <cstdlib>
#include <limits>
#include <vector>

#include "vision/kernels/pixel_words.h"
#include "vision/kernels/sample_pixels.h"

namespace tensorlane::vision {

bool TurnedRows::suits(const Source& source) {
  const int64_t pixel_bytes = std::abs(source.pixels.row_stride);
  const int64_t line_bytes = std::abs(source.pixels.column_stride);
  return source.dtype == DType::UInt8 && !source.chroma && source.pixels.channel_stride == 1 &&
         source.channels >= 3 && source.channels <= pixel_bytes && pixel_bytes <= 4 &&
         line_bytes > pixel_bytes && line_bytes * source.width <= std::numeric_limits<int32_t>::max();
}

Storage TurnedRows::compact(AxisTaps& columns, const Source& source) {
  const kernels::Taps& taps = columns.taps;
  std::vector<int32_t> places(columns.end - columns.begin);
  for (int result = 0; result < columns.results; ++result)
    std::fill_n(places.begin() + (taps.first[result] - columns.begin), taps.count[result], 1);

  // The gathers work in whole vectors.
  Storage offsets = Storage::zeroed(4 * (std::ssize(places) + 4));
  int32_t count = 0;
  for (int32_t sample = 0; sample < std::ssize(places); ++sample) {
    if (std::exchange(places[sample], count) != 0)
      offsets.as<int32_t>()[count++] = sample * static_cast<int32_t>(source.pixels.column_stride);
  }
  for (int result = 0; result < columns.results; ++result)
    taps.first[result] = places[taps.first[result] - columns.begin];
  columns.begin = 0;
  columns.end = count;
  return offsets;
}

TurnedRows::TurnedRows(const Source& source, const int32_t* offsets, size_t kept_rows)
    : source_(source),
      offsets_(offsets),
      pitch_(4 * (source.width + kernels::kWordSlack)),
      pairs_(Storage::zeroed(2 * static_cast<int64_t>(kept_rows) * static_cast<int64_t>(pitch_))),
      pair_(pairs_.data()) {}

const std::byte* TurnedRows::read(int64_t item, int y) {
  const std::byte* pixel = source_.pixels.at(item, 0, y);
  if (pixel == second_) return pair_ + pitch_;
  pair_ += 2 * pitch_;
  if (pair_ == pairs_.data() + pairs_.size()) pair_ = pairs_.data();

  const auto step = static_cast<int>(source_.pixels.row_stride);
  const auto count = static_cast<size_t>(source_.width);
  // A load reaches into a third pixel.
  const bool is_inside = y > 0 && y + 2 < source_.height;
  second_ = is_inside ? pixel + step : nullptr;
  if (!is_inside) {
    for (int channel = 0; channel < source_.channels; ++channel)
      kernels::gather_samples(pair_ + channel, 4, {pixel + channel, offsets_, count}, 1);
  } else if (step > 0) {
    kernels::gather_pairs(pair_, pair_ + pitch_, {pixel, offsets_, count}, step);
  } else {
    kernels::gather_pairs(pair_ + pitch_, pair_, {second_, offsets_, count}, -step);
  }
  return pair_;
}

}  // namespace tensorlane::vision
