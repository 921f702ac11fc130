#include "vision/resample.h"

#include <memory>
#include <vector>

#include "kernels/threads/parallel.h"
#include "vision/kernels/blend_rows.h"
#include "vision/kernels/contest.h"
#include "vision/kernels/filter_columns.h"
#include "vision/kernels/filter_fixed_point.h"
#include "vision/kernels/filter_opencv.h"
#include "vision/kernels/sample_pixels.h"
#include "vision/resample_plan.h"
#include "vision/row_reader.h"

namespace tensorlane::vision {
namespace {

using kernels::Arithmetic;
using kernels::AxisResize;
using kernels::Weight;

// One thread's scratch, and the work on a row. Only the constructor allocates.
class RowMaker {
 public:
  explicit RowMaker(const ResamplePlan& plan)
      : plan_(plan),
        slots_(plan.rows.widest + (plan.arithmetic == Arithmetic::Float ? 0 : kernels::kRowsAtOnce - 1)),
        // One spare channel, which the filters for three write when there are two.
        ring_(Storage::allocate(4 * static_cast<int64_t>(plan.pitch) * (plan.channels + 1) * slots_)),
        held_(Storage::zeroed(8 * int64_t{slots_})),
        window_(Storage::allocate(int64_t{sizeof(std::byte*)} * slots_)) {
    if (plan.surround) {
      surrounded_.emplace(plan.source, *plan.surround, plan.gray_weights());
    } else {
      reader_.emplace(plan.source, plan.gray_weights(), plan.turned_offsets.as<int32_t>());
    }
    if (plan.arithmetic == Arithmetic::FixedPoint)
      pairs_ = Storage::allocate(kernels::fixed_point_scratch_bytes(plan.samples, plan.lanes));
    if (plan.route == Route::Contest)
      contenders_ = Storage::allocate(kernels::contenders_bytes(plan.pitch, plan.results));
    if (plan.writer.takes_floats()) return;
    const int64_t staged = static_cast<int64_t>(plan.pitch) * plan.results;
    blended_ = Storage::zeroed(4 * staged);
    converted_ = Storage::allocate(plan.writer.scratch_bytes(staged));
  }

  void make(int64_t item, int y) {
    const ResamplePlan& plan = plan_;
    target_ = plan.writer.target().at(item, 0, y);
    if (plan.route == Route::Copy) return store_words(read(item, plan.rows.taps.first[y])[0]);
    if (plan.route == Route::Pick) return store_words(picked_row(item, plan.rows.taps.first[y]));
    if (plan.route == Route::OpenCv) {
      filter_as_opencv(item, y);
      if (plan.stores_words) return store_words(ring_.data());
      unpack_words();
    } else if (plan.route == Route::Contest && plan.rows.taps.count[y] == 2) {
      return pick_winners(item, y);
    } else if (plan.route == Route::Ring || plan.route == Route::Contest) {
      blend(item, y);
    } else {
      filter_at_once(item, y);
    }
    if (!plan.writer.takes_floats()) store();
  }

 private:
  float* floats_of(int channel) const {
    if (plan_.writer.takes_floats())
      return reinterpret_cast<float*>(target_ + channel * plan_.writer.target().channel_stride);
    return blended_.as<float>() + channel * plan_.pitch;
  }

  PlaneRows read(int64_t item, int y) { return reader_ ? reader_->read(item, y) : surrounded_->read(y); }

  // The one or two rows of bytes that a row of results draws on. When an image grows, they are often the
  // last.
  const std::array<PlaneRows, 2>& read_pair(int64_t item, int y) {
    const int first = plan_.rows.taps.first[y];
    const bool has_two = plan_.rows.taps.count[y] == 2;
    const int64_t key = 2 * key_of(item, first) + (has_two ? 1 : 0);
    if (std::exchange(pair_key_, key) == key) return pair_;
    if (has_two && reader_) reader_->load_two(item, first);
    pair_[0] = read(item, first);
    pair_[1] = has_two ? read(item, first + 1) : pair_[0];
    return pair_;
  }

  void store_words(const std::byte* words) const {
    std::array<uint8_t, 4> order{};
    for (int channel = 0; channel < plan_.results; ++channel) order[channel] = plan_.rule(channel).source;
    kernels::pixels_from_words(target_, words, plan_.width, plan_.results, order);
  }

  const std::byte* picked_row(int64_t item, int y) {
    if (!hold(item, y))
      kernels::gather_samples(ring_.data(), 4, {read(item, y)[0], plan_.lanes.offsets, plan_.width}, 4);
    return ring_.data();
  }

  // This route keeps no rows, so the ring takes its words: a row of them for each four channels.
  void filter_as_opencv(int64_t item, int y) {
    const ResamplePlan& plan = plan_;
    const auto [top, bottom] = read_pair(item, y);
    // Past an end of the axis both weights fall on one row, but each product is still cut short by itself.
    const float fraction =
        kernels::opencv_position(plan.resampling.filter, plan.vertical, plan.vertical.begin + y).fraction;
    for (int plane = 0; 4 * plane < plan.channels; ++plane) {
      kernels::filter_opencv_words(ring_.data() + 4 * plan.pitch * plane, {top[plane], bottom[plane]},
                                   fraction, plan.lanes, plan.shorts.pairs);
    }
  }

  void unpack_words() const {
    for (int channel = 0; channel < plan_.results; ++channel) {
      const ChannelRule rule = plan_.rule(channel);
      kernels::floats_from_words(floats_of(channel), ring_.data() + 4 * plan_.pitch * (rule.source / 4),
                                 plan_.width, rule.source % 4, rule.gain, rule.bias);
    }
  }

  void filter_at_once(int64_t item, int y) {
    const kernels::Taps& taps = plan_.rows.taps;
    const Weight* weights = taps.weights + y * taps.stride;
    const auto [top, bottom] = read_pair(item, y);
    kernels::FusedRow job{};
    job.rows = {top[0], bottom[0]};
    job.row_weights = {weights[0], taps.count[y] == 2 ? weights[1] : 0};
    for (int channel = 0; channel < 3; ++channel) {
      const ChannelRule rule = plan_.rule(channel);
      job.to[rule.source] = floats_of(channel);
      job.gains[rule.source] = rule.gain;
      job.biases[rule.source] = rule.bias;
    }
    if (plan_.route == Route::OneByOne) return kernels::pick_samples(job, plan_.lanes, plan_.width);
    kernels::filter_two_by_two(job, plan_.lanes, plan_.shorts, plan_.width);
  }

  void blend(int64_t item, int y) {
    const ResamplePlan& plan = plan_;
    const kernels::Taps& taps = plan.rows.taps;
    auto* window = window_.as<const std::byte*>();
    for (int i = 0; i < taps.count[y]; ++i) window[i] = filtered_row(item, taps.first[y] + i);
    for (int channel = 0; channel < plan.results; ++channel) {
      const ChannelRule rule = plan.rule(channel);
      kernels::blend_rows(floats_of(channel), plan.width, plan.arithmetic,
                          {window, 4 * plan.pitch * rule.source, taps.weights + y * taps.stride,
                           taps.count[y], plan.column_counts.as<float>(), rule.gain, rule.bias,
                           plan.makes_bytes() && !is_nearest(plan.resampling.filter)});
    }
  }

  void pick_winners(int64_t item, int y) {
    const ResamplePlan& plan = plan_;
    const int first = plan.rows.taps.first[y];
    const kernels::ScoreRows rows{filtered_row(item, first), filtered_row(item, first + 1), plan.pitch};
    if (std::exchange(pair_key_, key_of(item, first)) != key_of(item, first))
      kernels::find_contenders(contenders_.as<int32_t>(), rows, plan.results);
    kernels::argmax_of_blend(blended_.as<int32_t>(), rows, plan.rows.taps.weights + y * plan.rows.taps.stride,
                             contenders_.as<int32_t>());
    plan.writer.write(target_, {blended_.data(), 1, plan.pitch, plan.width}, converted_.data());
  }

  std::byte* slot_of(int y) const {
    return ring_.data() + y % slots_ * (plan_.channels + 1) * 4 * plan_.pitch;
  }

  // Never zero.
  int64_t key_of(int64_t item, int y) const { return item * plan_.vertical.from + y + 1; }

  // Marks a row as being in the ring, and returns whether it was already.
  bool hold(int64_t item, int y) {
    const int64_t key = key_of(item, y);
    return std::exchange(held_.as<int64_t>()[y % slots_], key) == key;
  }

  const std::byte* filtered_row(int64_t item, int y) {
    if (hold(item, y)) return slot_of(y);
    if (plan_.arithmetic == Arithmetic::Float) {
      filter_in_floats(item, y);
    } else {
      filter_in_fixed_point(item, y);
    }
    return slot_of(y);
  }

  void filter_in_floats(int64_t item, int y) {
    const ResamplePlan& plan = plan_;
    const size_t channel_bytes = 4 * plan.pitch;
    std::byte* row = slot_of(y);
    const PlaneRows words = read(item, y);
    const bool is_float = plan.source.dtype == DType::Float32;
    for (int channel = 0, plane = 0; channel < plan.channels; channel += is_float ? 1 : 4, ++plane) {
      const kernels::ColumnFilter filter =
          is_float ? kernels::float_filter(plan.lanes.count)
                   : kernels::byte_filter(std::min(plan.channels - channel, 4), plan.lanes.count);
      filter(row + channel * channel_bytes, words[plane], plan.lanes);
    }
    if (plan.mixes_gray()) kernels::mix_gray(reinterpret_cast<float*>(row), plan.pitch, plan.source.is_bgr);
  }

  // This row and the next three. Past the end, the last is repeated.
  void filter_in_fixed_point(int64_t item, int y) {
    static_assert(kernels::kRowsAtOnce <= kKeptRows);
    const ResamplePlan& plan = plan_;
    const auto row_at = [&](int i) { return std::min(y + i, plan.rows.end - 1); };
    std::array<PlaneRows, kernels::kRowsAtOnce> words;
    for (int i = 0; i < kernels::kRowsAtOnce; ++i) {
      hold(item, row_at(i));
      words[i] = read(item, row_at(i));
    }
    kernels::FixedPointRows rows{{}, static_cast<size_t>(plan.samples), {}, 0, pairs_.data()};
    for (int channel = 0; channel < plan.channels; channel += 4) {
      rows.channels = std::min(plan.channels - channel, 4);
      for (int i = 0; i < kernels::kRowsAtOnce; ++i) {
        rows.from[i] = words[i][channel / 4];
        rows.to[i] = slot_of(row_at(i)) + channel * 4 * plan.pitch;
      }
      kernels::filter_fixed_point(rows, plan.lanes);
    }
  }

  void store() const {
    const ResamplePlan& plan = plan_;
    if (plan.resampling.argmax) kernels::argmax_rows(blended_.as<float>(), plan.pitch, plan.results);
    if (plan.resampling.marks_positive) kernels::mark_positive(blended_.as<float>(), plan.width);
    const int channels = plan.resampling.argmax ? 1 : plan.results;
    plan.writer.write(target_, {blended_.data(), channels, plan.pitch, plan.width}, converted_.data());
  }

  const ResamplePlan& plan_;
  std::optional<RowReader> reader_;  // One of these two.
  std::optional<SurroundedRows> surrounded_;
  std::array<PlaneRows, 2> pair_{};
  int64_t pair_key_ = 0;
  std::byte* target_ = nullptr;  // The row that is being made.
  int slots_;
  Storage ring_;
  Storage held_;  // Which row each slot of the ring holds, or zero.
  Storage window_;
  Storage pairs_;
  Storage contenders_;
  Storage blended_;
  Storage converted_;
};

}  // namespace

void resample(Source source, Resampling resampling, const Tensor& target) {
  const auto axis = [&](int64_t from, int64_t to, int64_t start, int64_t count) {
    return AxisResize{static_cast<int>(from),  static_cast<int>(to), static_cast<int>(-start),
                      static_cast<int>(count), std::nullopt,         resampling.aligns_corners};
  };
  const PixelRegion& picture = resampling.picture;
  std::optional<Surround>& surround = resampling.surround;
  const PixelRegion window = surround ? surround->window : PixelRegion{0, 0, source.width, source.height};
  AxisResize across = axis(window.width, picture.width, picture.x, target.shape()[2]);
  AxisResize down = axis(window.height, picture.height, picture.y, target.shape()[1]);
  if (const std::optional<Rect>& box = resampling.box) {
    across.box = {box->x, box->width};
    down.box = {box->y, box->height};
  }
  if (resampling.filter == Filter::OpenCvArea && std::min(across.step(), down.step()) < 1)
    resampling.filter = Filter::OpenCvAreaEnlarging;
  Raster raster = Raster::of(target);
  // Pillow shrinks a very tall image vertically first, which changes what it rounds.
  if (is_pillow(resampling.filter) && down.from > int64_t{100} * across.from && down.to < down.from) {
    source.transpose();
    raster.transpose();
    std::swap(across, down);
    if (surround) surround->window = {window.y, window.x, window.height, window.width};
  }

  const ResamplePlan plan(source, resampling, across, down, raster, target.dtype(), target.shape()[0]);
  const int64_t rows = target.shape()[0] * down.count;
  const int64_t bands = plan.bands;
  std::vector<std::unique_ptr<RowMaker>> makers(bands == 1 ? 1 : kernels::thread_count());
  for (auto& maker : makers) maker = std::make_unique<RowMaker>(plan);
  const auto make_bands = [&](int64_t begin, int64_t end, int thread) {
    for (int64_t row = rows * begin / bands; row < rows * end / bands; ++row)
      makers[thread]->make(row / down.count, static_cast<int>(row % down.count));
  };
  // A loader may throw, which a task may not.
  if (bands == 1) return make_bands(0, 1, 0);
  kernels::parallel_for(bands, 1, make_bands);
}

}  // namespace tensorlane::vision
