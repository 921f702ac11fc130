#include "vision/sampler.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/error.h"
#include "kernels/loops/division.h"
#include "kernels/threads/parallel.h"
#include "vision/kernels/blend_rows.h"
#include "vision/kernels/pixel_words.h"
#include "vision/kernels/sample_pixels.h"
#include "vision/loading.h"

namespace tensorlane::vision {
namespace {

using kernels::kMostTaps;
using kernels::kSpan;

constexpr int kTileRows = 64;
constexpr int kGroupChannels = 4;  // Those that are made at once.

// What the threads share.
struct SamplePlan {
  const Source& source;
  const Positions& positions;
  const Sampling& sampling;
  int taps;
  int results;  // Channels of the target.
  kernels::Converter widen;
  kernels::YuvWeights from_yuv;
  RowWriter writer;
};

// One thread's scratch, which lives on its stack, and the work on a span.
template <class Real>
class SpanMaker {
 public:
  explicit SpanMaker(const SamplePlan& plan) : plan_(plan), source_(plan.source) {}

  void make(const Span& span) {
    blend_.count = count_ = span.padded;
    blend_.taps = plan_.taps * plan_.taps;
    origin_ = source_.pixels.at(span.item, 0, 0);
    plan_.positions.find(positions_, span);
    find_taps();
    const Raster& target = plan_.writer.target();
    for (int first = 0; first < plan_.results; first += kGroupChannels) {
      const int channels = std::min(plan_.results - first, kGroupChannels);
      std::byte* to = target.at(span.item, span.x, span.y) + first * target.channel_stride;
      if (plan_.sampling.rules.empty()) {
        make_channels(to, span.width, first, channels);
      } else if constexpr (std::is_same_v<Real, float>) {
        make_by_rules(to, span.width);
      }
    }
  }

 private:
  static std::byte* bytes_of(Real* values) { return reinterpret_cast<std::byte*>(values); }

  void find_taps() {
    const Border border = plan_.sampling.border;
    const std::array<kernels::SampledAxis, 2> axes = {
        {{source_.width, plan_.taps, border}, {source_.height, plan_.taps, border}}};
    is_inside_ = true;
    is_outside_ = has_squares_ = false;
    for (int axis = 0; axis < 2; ++axis) {
      kernels::SpanTaps<Real>& taps = taps_[axis];
      taps.find(positions_[axis].data(), count_, axes[axis]);
      is_inside_ &= taps.lowest >= 0 && taps.highest < axes[axis].size;
      is_outside_ |= border == Border::Constant && (taps.highest < 0 || taps.lowest >= axes[axis].size);
    }
    if (is_outside_) return;
    has_fixed_taps_ = is_inside_ && !source_.chroma;
    for (int axis = 0; axis < 2 && !has_fixed_taps_; ++axis) taps_[axis].apply_border(count_, axes[axis]);
    has_squares_ = has_fixed_taps_ && plan_.taps == 2 && source_.dtype == DType::UInt8 && !source_.backdrop &&
                   is_packed(source_.channels) && fits_pairs(source_.channels);
    if (!has_squares_) blend_.find_weights(taps_[0], taps_[1], plan_.taps);
    find_offsets(source_.pixels, {0, 0}, 0);
  }

  bool is_packed(int channels) const { return source_.pixels.channel_stride == 1 || channels == 1; }

  // Whether one load can fetch two taps. That takes small pixels side by side, and a span whose loads all end
  // inside their row.
  bool fits_pairs(int pixel_bytes) const {
    const ptrdiff_t step = source_.pixels.column_stride;
    return plan_.taps > 1 && step >= pixel_bytes && step <= 4 && taps_[0].lowest >= 0 &&
           (taps_[0].highest - int64_t{source_.width}) * step + kernels::kPairBytes <= pixel_bytes;
  }

  kernels::PixelSquares squares() const {
    const Raster& pixels = source_.pixels;
    return {places(origin_, 0), pixels.row_stride, static_cast<int>(pixels.column_stride), taps_[0],
            taps_[1]};
  }

  // `shift` is 1 for chroma.
  void find_offsets(const Raster& plane, std::array<int, 2> phases, int shift) {
    for (int tap = 0; tap < (has_fixed_taps_ ? 1 : blend_.taps); ++tap) {
      kernels::find_offsets(
          offsets_[tap], count_,
          {taps_[0].pixels[tap % plan_.taps], static_cast<int32_t>(plane.column_stride), phases[0]},
          {taps_[1].pixels[tap / plan_.taps], static_cast<int32_t>(plane.row_stride), phases[1]}, shift);
    }
  }

  kernels::Places places(const std::byte* origin, int tap) const {
    if (!has_fixed_taps_) return {origin, offsets_[tap], count_};
    const Raster& pixels = source_.pixels;
    return {origin + tap % plan_.taps * pixels.column_stride + tap / plan_.taps * pixels.row_stride,
            offsets_[0], count_};
  }

  // Copies `width` bytes for each tap and result, `step` apart, into a row of kSpan for each tap.
  void gather(std::byte* to, size_t step, const std::byte* origin, int width) const {
    for (int tap = 0; tap < blend_.taps; ++tap)
      kernels::gather_samples(to + tap * kSpan * step, step, places(origin, tap), width);
  }

  // As gather() into words, but two taps with each load, if they fit. Returns whether they did.
  bool gather_in_pairs(const std::byte* origin, int pixel_bytes) {
    if (!fits_pairs(pixel_bytes)) return false;
    const ptrdiff_t step = source_.pixels.column_stride;
    for (int tap = 0; tap < blend_.taps; tap += 2) {
      std::byte* left = bytes_of(samples_) + 4 * kSpan * tap;
      kernels::gather_pairs(left, left + 4 * kSpan, places(origin, tap), static_cast<int>(step));
    }
    return true;
  }

  void gather_words(const std::byte* origin, int channels) {
    const ptrdiff_t stride = source_.pixels.channel_stride;
    if (is_packed(channels) && gather_in_pairs(origin, channels)) return;
    if (is_packed(channels) && source_.channels == 4) return gather(bytes_of(samples_), 4, origin, 4);
    for (int i = 0; i < channels; ++i) gather(bytes_of(samples_) + i, 4, origin + i * stride, 1);
  }

  void gather_over_backdrop() {
    if (source_.channels == 4) {
      gather_words(origin_, 4);
    } else {
      for (int i = 0; i < 4; ++i)
        gather(bytes_of(samples_) + i, 4, origin_ + i / 3 * source_.pixels.channel_stride, 1);
    }
    for (int tap = 0; tap < blend_.taps; ++tap) {
      std::byte* words = bytes_of(samples_) + 4 * kSpan * tap;
      kernels::composite_words(words, words, count_, *source_.backdrop);
    }
  }

  // Each tap is rounded to RGB bytes, as in a resize.
  void gather_yuv() {
    constexpr size_t kPlane = kMostTaps * kMostTaps * kSpan;
    const Chroma& chroma = *source_.chroma;
    gather(scratch_, 1, origin_, 1);
    for (size_t i = 0; i < 2; ++i) {
      find_offsets(chroma.planes[i], {chroma.phase_x, chroma.phase_y}, 1);
      gather(scratch_ + (i + 1) * kPlane, 1, chroma.planes[i].data, 1);
    }
    for (int tap = 0; tap < blend_.taps; ++tap) {
      const std::byte* luma = scratch_ + tap * kSpan;
      kernels::words_from_yuv(bytes_of(samples_) + 4 * kSpan * tap, {luma, luma + kPlane, luma + 2 * kPlane},
                              count_, kernels::kOwnChroma, plan_.from_yuv);
    }
  }

  void gather_reals(const std::byte* origin) {
    const int width = width_of(source_.dtype);
    if (source_.dtype == DType::Float32 && gather_in_pairs(origin, 4)) return;
    if (plan_.widen.is_identity()) return gather(bytes_of(samples_), width, origin, width);
    for (int tap = 0; tap < blend_.taps; ++tap) {
      kernels::gather_samples(scratch_, width, places(origin, tap), width);
      plan_.widen(samples_ + tap * kSpan, scratch_, count_);
    }
  }

  // A row of `blended_` for each of these channels of the source, without the share of a constant border.
  void blend(int first, int channels) {
    if (is_outside_) return;
    const std::byte* origin = origin_ + first * source_.pixels.channel_stride;
    if constexpr (std::is_same_v<Real, float>) {
      if (has_squares_) return kernels::blend_squares(blended_, squares(), channels);
      if (source_.dtype == DType::UInt8) {
        if (source_.backdrop) {
          gather_over_backdrop();
        } else {
          source_.chroma ? gather_yuv() : gather_words(origin, channels);
        }
        return kernels::blend_words(blended_, bytes_of(samples_), channels, blend_);
      }
    }
    for (int i = 0; i < channels; ++i) {
      gather_reals(origin + i * source_.pixels.channel_stride);
      blend_.blend(blended_ + i * count_, samples_);
    }
  }

  bool meets_constant() const { return !is_inside_ && plan_.sampling.border == Border::Constant; }

  void add_border(Real* row, int channel) const {
    if (!meets_constant()) return;
    const std::span fill = plan_.sampling.fill;
    blend_.add_border(row, static_cast<Real>(fill[fill.size() == 1 ? 0 : channel]),
                      is_outside_ ? nullptr : taps_[0].coverage, taps_[1].coverage);
  }

  void make_channels(std::byte* to, size_t width, int first, int channels) {
    const RowWriter& writer = plan_.writer;
    if constexpr (std::is_same_v<Real, float>) {
      if (has_squares_ && writer.takes_pixels() && writer.dtype() == DType::UInt8) {
        kernels::blend_squares_to_words(scratch_, squares(), channels);
        return kernels::pixels_from_words(to, scratch_, width, channels, {0, 1, 2, 3});
      }
    }
    blend(first, channels);
    for (int i = 0; i < channels; ++i) add_border(blended_ + i * count_, first + i);
    writer.write(to, {bytes_of(blended_), channels, count_, width}, scratch_);
  }

  void make_by_rules(std::byte* to, size_t width) {
    static constexpr auto kOne = std::bit_cast<kernels::Weight>(1.0F);
    blend(0, source_.has_colors() ? 3 : 1);
    if (plan_.sampling.to_gray && !is_outside_) kernels::mix_gray(blended_, count_, source_.is_bgr);
    const RowWriter& writer = plan_.writer;
    for (int channel = 0; channel < plan_.results; ++channel) {
      const ChannelRule& rule = plan_.sampling.rules[channel];
      float* staged = samples_ + channel * count_;
      float* row = blended_ + rule.source * count_;
      if (meets_constant()) {
        // Channels may share a source, and yet differ in their fill.
        if (!is_outside_) std::copy_n(row, count_, staged);
        add_border(row = staged, channel);
      }
      const std::byte* rows[] = {bytes_of(row)};
      const bool is_direct = writer.takes_floats();
      kernels::blend_rows(
          is_direct ? reinterpret_cast<float*>(to + channel * writer.target().channel_stride) : staged,
          is_direct ? width : count_, kernels::Arithmetic::Float,
          {rows, 0, &kOne, 1, nullptr, rule.gain, rule.bias});
    }
    if (!writer.takes_floats())
      writer.write(to, {bytes_of(samples_), plan_.results, count_, width}, scratch_);
  }

  const SamplePlan& plan_;
  const Source& source_;
  const std::byte* origin_ = nullptr;  // Of the span's item.
  size_t count_ = 0;
  bool is_inside_ = false;       // No tap of the span needs the border.
  bool is_outside_ = false;      // All its taps are a constant border.
  bool has_fixed_taps_ = false;  // Each lies at one distance from the first, for all results.
  bool has_squares_ = false;     // They are also the four taps of kernels::PixelSquares.
  alignas(16) kernels::SpanPositions positions_;
  kernels::SpanTaps<Real> taps_[2];
  kernels::SpanBlend<Real> blend_;
  alignas(16) int32_t offsets_[kMostTaps * kMostTaps][kSpan];
  alignas(16) Real samples_[kMostTaps * kMostTaps * kSpan];
  alignas(16) Real blended_[kGroupChannels * kSpan];
  alignas(16) std::byte scratch_[3 * kMostTaps * kMostTaps * kSpan];
};

// Starts the source's pixels for a tile on their way to the cache, unless most of them will be skipped.
void fetch_early(const SamplePlan& plan, int64_t item, const PixelRegion& tile) {
  constexpr int64_t kMostBytesEachResult = 48;
  const Raster& pixels = plan.source.pixels;
  const auto [x, y, width, height] = plan.positions.reach(tile, plan.source, plan.sampling.border);
  const int64_t row_bytes = (width - 1) * pixels.column_stride + 1;
  if (pixels.column_stride > 0 && row_bytes * height <= kMostBytesEachResult * tile.width * tile.height)
    kernels::touch_rows(pixels.at(item, x, y), row_bytes, pixels.row_stride, static_cast<int>(height));
}

template <class Real>
void make_tiles(const SamplePlan& plan, const Shape& shape) {
  const auto height = static_cast<int>(shape[1]);
  const auto width = static_cast<size_t>(shape[2]);
  const auto across = static_cast<int64_t>(kernels::divide_up(width, kSpan));
  const auto down = static_cast<int64_t>(kernels::divide_up(height, kTileRows));
  const int64_t tile_cost = std::min(shape[1], int64_t{kTileRows}) * std::min(shape[2], int64_t{kSpan}) *
                            (8 + shape[3] * plan.taps * plan.taps);
  const auto make = [&](int64_t begin, int64_t end, int /*thread*/) {
    SpanMaker<Real> maker(plan);
    for (int64_t tile = begin; tile < end; ++tile) {
      const size_t left = static_cast<size_t>(tile % across) * kSpan;
      const size_t columns = std::min(width - left, kSpan);
      Span span{tile / across / down, static_cast<int>(left),
                static_cast<int>(tile / across % down) * kTileRows, columns,
                kernels::round_up(columns, kernels::kRowBlock)};
      const int rows = std::min(kTileRows, height - span.y);
      fetch_early(plan, span.item, {span.x, span.y, static_cast<int64_t>(columns), rows});
      for (const int bottom = span.y + rows; span.y < bottom; ++span.y) maker.make(span);
    }
  };
  kernels::parallel_for(shape[0] * down * across, kernels::grain_for(tile_cost), make);
}

// Offsets within an image are 32-bit.
void require_reachable(const Raster& plane, int width, int height) {
  const int64_t bytes = int64_t{std::abs(plane.column_stride)} * (width - 1) +
                        int64_t{std::abs(plane.row_stride)} * (height - 1);
  if (bytes > INT32_MAX)
    fail(ErrorCode::Limit, "the image spans {} bytes, past the limit of {}", bytes, INT32_MAX);
}

class Projection final : public Positions {
 public:
  explicit Projection(const Homography& to_source) : map_(to_source) {}

  void find(kernels::SpanPositions& to, const Span& span) const override {
    kernels::project_span(to, span.padded, map_.entries, map_.is_affine(), span.x, span.y);
  }

  // Without a horizon in it, the image of a rectangle is convex, and so lies between its corners.
  PixelRegion reach(const PixelRegion& results, const Source& source, Border border) const override {
    constexpr double kMargin = kMostTaps / 2.0 + 1;
    const PixelRegion whole = Positions::reach(results, source, border);
    const auto corner = [&](int i) {
      return Point{static_cast<double>(results.x + i % 2 * (results.width - 1)),
                   static_cast<double>(results.y + (i < 2 ? 0 : results.height - 1))};
    };
    Point low = {INFINITY, INFINITY};
    Point high = low * -1;
    for (int i = 0; i < 4; ++i) {
      const auto [x, y] = map_(corner(i));
      if (!(map_.divisor(corner(i)) / map_.divisor(corner(0)) > 0) || !std::isfinite(x + y)) return whole;
      low = {std::min(low.x, x - kMargin), std::min(low.y, y - kMargin)};
      high = {std::max(high.x, x + kMargin), std::max(high.y, y + kMargin)};
    }
    const auto within = [&](double first, double last, int size) -> std::pair<int64_t, int64_t> {
      if (border == Border::Reflect && (first < 0 || last > size - 1)) return {0, size};
      const auto begin = static_cast<int>(std::clamp(first, 0.0, size - 1.0));
      return {begin, static_cast<int>(std::clamp(last, 0.0, size - 1.0)) + 1 - begin};
    };
    const auto [x, width] = within(low.x, high.x, source.width);
    const auto [y, height] = within(low.y, high.y, source.height);
    return {x, y, width, height};
  }

 private:
  Homography map_;
};

}  // namespace

int taps_of(Filter filter) {
  if (filter > Filter::Bicubic) {
    fail(ErrorCode::InvalidArgument,
         "filter '{}' is for resizing; a warp takes 'nearest', 'bilinear' or 'bicubic'",
         kernels::kFilterNames[static_cast<size_t>(filter)]);
  }
  return 1 << static_cast<int>(filter);
}

void sample(const Source& source, const Positions& positions, const Sampling& sampling,
            const Tensor& target) {
  require_reachable(source.pixels, source.width, source.height);
  const DType computed = holding_float(source.dtype);
  const auto results = static_cast<int>(target.shape()[3]);
  const SamplePlan plan{source,
                        positions,
                        sampling,
                        taps_of(sampling.filter),
                        results,
                        {source.dtype, computed},
                        source.chroma ? source.chroma->to_rgb() : kernels::YuvWeights{},
                        {Raster::of(target), target.dtype(), results, computed, sampling.rules}};
  (computed == DType::Float64 ? make_tiles<double> : make_tiles<float>)(plan, target.shape());
}

void sample_warped(Source source, const Homography& map, const Sampling& sampling, const Tensor& target) {
  const Projection projection(map.inverse());
  load_region(source,
              projection.reach({0, 0, target.shape()[2], target.shape()[1]}, source, sampling.border));
  sample(source, projection, sampling, target);
}

}  // namespace tensorlane::vision
