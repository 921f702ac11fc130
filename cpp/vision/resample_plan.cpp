#include "vision/resample_plan.h"

#include "kernels/threads/parallel.h"
#include "vision/kernels/blend_rows.h"
#include "vision/loading.h"

namespace tensorlane::vision {
namespace {

using kernels::Arithmetic;

// A thread that starts a band of rows must first fill its ring, so the taller the filter, the fewer the
// bands.
int64_t count_bands(const ResamplePlan& plan, int64_t items) {
  constexpr int64_t kRingsPerBand = 32;
  constexpr int64_t kMostBandsPerThread = 8;
  const int64_t threads = kernels::thread_count();
  const int64_t ring = plan.rows.widest;
  const int64_t filtered = std::min<int64_t>(plan.rows.end - plan.rows.begin, ring * plan.rows.results);
  const double products = static_cast<double>(items) * static_cast<double>(plan.pitch) * plan.channels *
                          static_cast<double>(filtered * plan.lanes.count + ring * plan.rows.results);
  if (threads == 1 || products < static_cast<double>(4 * kernels::grain_for(0))) return 1;
  return threads *
         std::clamp<int64_t>(items * filtered / (threads * ring * kRingsPerBand), 1, kMostBandsPerThread);
}

Route choose_route(const ResamplePlan& plan, bool keeps_size) {
  if (plan.source.dtype != DType::UInt8 || plan.resampling.to_gray) return Route::Ring;
  const auto keeps_values = [](const ChannelRule& rule) {
    return rule.gain == 1 && rule.bias == 0 && rule.quantization_scale == 0;
  };
  if (keeps_size && plan.writer.dtype() == DType::UInt8 && plan.writer.takes_pixels() &&
      std::ranges::all_of(plan.resampling.rules, keeps_values))
    return Route::Copy;
  if (plan.channels != 3 || plan.results != 3 || plan.arithmetic != Arithmetic::Float) return Route::Ring;
  const AxisTaps& rows = plan.rows;
  if (plan.lanes.count == 1 && rows.widest == 1) return Route::OneByOne;
  const bool is_two_by_two =
      plan.lanes.count == 2 && rows.widest <= 2 && rows.end - rows.begin > rows.results;
  return is_two_by_two && plan.resampling.filter == Filter::Bilinear ? Route::TwoByTwo : Route::Ring;
}

}  // namespace

ResamplePlan::ResamplePlan(const Source& whole, const Resampling& how, const kernels::AxisResize& across,
                           const kernels::AxisResize& down, const Raster& raster, DType target_dtype,
                           int64_t items)
    : source(whole),
      resampling(how),
      arithmetic(how.filter > Filter::PillowNearest && whole.dtype == DType::UInt8 ? Arithmetic::FixedPoint
                                                                                   : Arithmetic::Float),
      rows(how.filter, arithmetic, down),
      width(across.count),
      pitch((width + kernels::kRowBlock - 1) / kernels::kRowBlock * kernels::kRowBlock),
      results(how.rules.empty() ? whole.channels : static_cast<int>(how.rules.size())),
      channels(how.rules.empty() ? whole.channels : 1),
      writer(raster, target_dtype, results, how.argmax ? target_dtype : DType::Float32, how.rules) {
  for (const ChannelRule& channel : how.rules) channels = std::max(channels, channel.source + 1);
  if (mixes_gray()) channels = 3;

  const AxisTaps columns(how.filter, arithmetic, across);
  lane_storage = Storage::zeroed(4 * static_cast<int64_t>(pitch) * (columns.widest + 3));
  lanes = {lane_storage.as<int32_t>(), lane_storage.as<kernels::Weight>() + pitch, pitch, columns.widest};
  if (arithmetic == Arithmetic::Float) {
    kernels::spread_taps(columns.taps, across.count, columns.begin, columns.end, lanes);
  } else {
    lanes.count = columns.widest / 2 + 1;
    kernels::pair_taps(columns.taps, across.count, columns.begin, lanes);
  }
  if (how.filter == Filter::Area) {
    column_counts = Storage::zeroed(4 * static_cast<int64_t>(pitch));
    for (size_t x = 0; x < width; ++x)
      column_counts.as<float>()[x] = static_cast<float>(columns.taps.count[x]);
  }
  route = choose_route(*this, across.from == across.to && down.from == down.to);
  if (route == Route::TwoByTwo) {
    short_storage = Storage::allocate(4 * static_cast<int64_t>(pitch));
    shorts = kernels::shorten_weights(lanes, short_storage.as<kernels::Weight>());
  }
  bands = count_bands(*this, items);

  // Only the calling thread can load rows. Under a light filter, that still beats loading all for more
  // threads.
  const bool is_light = rows.widest <= 2 && rows.end - rows.begin >= rows.results;
  if (source.loader != nullptr && is_loadable_by_rows(source, columns) && (bands == 1 || is_light)) {
    bands = 1;
  } else {
    load_samples(source, columns, rows);
  }
  source.crop({columns.begin, 0, columns.end - columns.begin, source.height});
}

}  // namespace tensorlane::vision
