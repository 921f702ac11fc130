#include "vision/resample_plan.h"

#include "kernels/threads/parallel.h"
#include "vision/kernels/blend_rows.h"
#include "vision/kernels/filter_opencv.h"
#include "vision/loading.h"
#include "vision/turned_rows.h"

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

bool keeps_values(const ChannelRule& rule) {
  return rule.gain == 1 && rule.bias == 0 && rule.quantization_scale == 0;
}

bool has_opencv_integers(const ResamplePlan& plan) {
  return is_opencv_linear(plan.resampling.filter) && plan.makes_bytes();
}

Route choose_route(const ResamplePlan& plan, bool keeps_size) {
  // Finding the contenders between two rows pays if several rows of results lie between them.
  if (plan.resampling.argmax && plan.resampling.filter == Filter::Bilinear && plan.rows.widest == 2 &&
      plan.rows.results >= 2 * (plan.rows.end - plan.rows.begin))
    return Route::Contest;
  const bool reads_colors = plan.source.dtype == DType::UInt8 && !plan.resampling.to_gray;
  if (reads_colors && keeps_size && plan.stores_words) return Route::Copy;
  if (reads_colors && is_nearest(plan.resampling.filter) && plan.stores_words) return Route::Pick;
  if (has_opencv_integers(plan)) return Route::OpenCv;
  if (!reads_colors) return Route::Ring;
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
      surround(how.surround),
      resampling(how),
      arithmetic(is_pillow(how.filter) && !is_nearest(how.filter) && makes_bytes() ? Arithmetic::FixedPoint
                                                                                   : Arithmetic::Float),
      vertical(down),
      rows(how.filter, arithmetic, down),
      width(across.count),
      pitch((width + kernels::kRowBlock - 1) / kernels::kRowBlock * kernels::kRowBlock),
      results(how.rules.empty() ? whole.channels : static_cast<int>(how.rules.size())),
      channels(how.rules.empty() ? whole.channels : 1),
      writer(raster, target_dtype, results, how.argmax ? target_dtype : DType::Float32, how.rules) {
  for (const ChannelRule& channel : how.rules) channels = std::max(channels, channel.source + 1);
  if (mixes_gray()) channels = 3;
  stores_words =
      target_dtype == DType::UInt8 && writer.takes_pixels() && std::ranges::all_of(how.rules, keeps_values);

  AxisTaps columns(how.filter, arithmetic, across);
  const int first_column = columns.begin;
  if (!surround && TurnedRows::suits(source)) {
    load_samples(source, columns, rows);
    turned_offsets = TurnedRows::compact(columns, source);
  }
  samples = columns.end - columns.begin;
  lane_storage = Storage::zeroed(4 * static_cast<int64_t>(pitch) * (columns.widest + 3));
  lanes = {lane_storage.as<int32_t>(), lane_storage.as<kernels::Weight>() + pitch, pitch, columns.widest};
  if (has_opencv_integers(*this)) lanes.count = std::min(samples, 2);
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
  route = choose_route(*this, across.is_unchanged() && down.is_unchanged());
  if (route == Route::TwoByTwo || route == Route::OpenCv) {
    short_storage = Storage::allocate(4 * static_cast<int64_t>(pitch));
    shorts.pairs = short_storage.as<kernels::Weight>();
    if (route == Route::OpenCv) kernels::pair_opencv_weights(lanes, shorts.pairs);
    if (route == Route::TwoByTwo) shorts = kernels::shorten_weights(lanes, shorts.pairs);
  }
  bands = count_bands(*this, items);

  if (surround) {
    surround->window.x += columns.begin;
    surround->window.width = samples;
    load_region(source, SurroundedRows::reach(source, *surround));
    return;
  }
  // Only the calling thread can load rows. Under a light filter, that still beats loading all for more
  // threads.
  const bool is_light = rows.widest <= 2 && rows.end - rows.begin >= rows.results;
  if (source.loader != nullptr && is_loadable_by_rows(source, columns) && (bands == 1 || is_light)) {
    bands = 1;
  } else {
    load_samples(source, columns, rows);
  }
  source.crop({first_column, 0, samples, source.height});
}

}  // namespace tensorlane::vision
