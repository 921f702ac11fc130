#include "vision/loading.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace tensorlane::vision {
namespace {

// Copying a gap of this many bytes costs about as much as one more call.
constexpr ptrdiff_t kBridgedGap = 1024;

// One axis of a plane. A pixel's sample is at (pixel + phase) >> shift.
struct PlaneAxis {
  const AxisTaps* taps;
  ptrdiff_t stride;
  int phase;
  int shift;

  // The lowest and the highest offset of the samples of pixels [begin, end).
  std::pair<int64_t, int64_t> reach(int begin, int end) const {
    const int64_t first = int64_t{(begin + phase) >> shift} * stride;
    const int64_t last = int64_t{(end - 1 + phase) >> shift} * stride;
    return stride < 0 ? std::pair(last, first) : std::pair(first, last);
  }
};

// Loads the part of each line in memory that the filter reaches, joining lines that are near each other.
void load_plane(Loader& loader, std::byte* origin, PlaneAxis along, PlaneAxis lines, int sample_bytes) {
  if (std::abs(along.stride) > std::abs(lines.stride)) std::swap(along, lines);
  const auto [left, right] = along.reach(along.taps->begin, along.taps->end);
  const auto load = [&](int64_t low, int64_t high) {
    std::byte* first = origin + static_cast<ptrdiff_t>(low);
    loader.load(first, first, static_cast<size_t>(high - low));
  };
  const kernels::Taps& taps = lines.taps->taps;
  int64_t run_low = 0;
  int64_t run_high = 0;
  int done_begin = 0;  // These lines are loaded, or in the run.
  int done_end = 0;
  for (int result = 0; result < lines.taps->results; ++result) {
    const int first = taps.first[result];
    const int end = first + taps.count[result];
    if (first < done_begin || first > done_end) done_begin = done_end = first;
    for (; done_end < end; ++done_end) {
      const int64_t line = lines.reach(done_end, done_end + 1).first;
      const int64_t low = line + left;
      const int64_t high = line + right + sample_bytes;
      if (run_high > run_low && (low > run_high + kBridgedGap || high < run_low - kBridgedGap)) {
        load(run_low, run_high);
        run_high = run_low;
      }
      const bool is_new = run_high == run_low;
      if (is_new || low < run_low) run_low = low;
      if (is_new || high > run_high) run_high = high;
    }
  }
  load(run_low, run_high);
}

}  // namespace

bool is_loadable_by_rows(const Source& source, const AxisTaps& columns) {
  const int64_t step = std::abs(source.pixels.column_stride);
  return step <= std::abs(source.pixels.row_stride) && step * (columns.end - columns.begin) >= kBridgedGap;
}

void load_samples(Source& source, const AxisTaps& columns, const AxisTaps& rows) {
  Loader* loader = std::exchange(source.loader, nullptr);
  if (loader == nullptr) return;
  const auto load = [&](const Raster& plane, int phase_x, int phase_y, int shift) {
    load_plane(*loader, plane.data, {&columns, plane.column_stride, phase_x, shift},
               {&rows, plane.row_stride, phase_y, shift}, source.chroma ? 1 : source.channels);
  };
  load(source.pixels, 0, 0, 0);
  if (!source.chroma) return;
  for (const Raster& plane : source.chroma->planes)
    load(plane, source.chroma->phase_x, source.chroma->phase_y, 1);
}

void load_region(Source& source, const PixelRegion& region) {
  if (source.loader == nullptr) return;
  const auto each_of = [](int size, int64_t begin, int64_t count) {
    return AxisTaps(kernels::Filter::Nearest, kernels::Arithmetic::Float,
                    {size, size, static_cast<int>(begin), static_cast<int>(count)});
  };
  load_samples(source, each_of(source.width, region.x, region.width),
               each_of(source.height, region.y, region.height));
}

}  // namespace tensorlane::vision
