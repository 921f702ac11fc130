#include "vision/sampler.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/error.h"
#include "kernels/loops/division.h"
#include "kernels/threads/parallel.h"
#include "vision/kernels/blend_rows.h"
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
    count_ = span.padded;
    origin_ = source_.pixels.at(span.item, 0, 0);
    plan_.positions.find(positions_, span);
    find_taps();
    const Raster& target = plan_.writer.target();
    for (int first = 0; first < plan_.results; first += kGroupChannels) {
      const int channels = std::min(plan_.results - first, kGroupChannels);
      std::byte* to = target.at(span.item, span.x, span.y) + first * target.channel_stride;
      if (plan_.sampling.rules.empty()) {
        blend(first, channels);
        for (int i = 0; i < channels; ++i) add_border(blended_ + i * count_, first + i);
        plan_.writer.write(to, {bytes_of(blended_), channels, count_, span.width}, scratch_);
      } else if constexpr (std::is_same_v<Real, float>) {
        make_by_rules(to, span.width);
      }
    }
  }

 private:
  static std::byte* bytes_of(Real* values) { return reinterpret_cast<std::byte*>(values); }
  kernels::SpanBlend<Real> span_blend() const { return {taps_[0], taps_[1], plan_.taps, count_}; }

  void find_taps() {
    const Border border = plan_.sampling.border;
    const std::array<kernels::SampledAxis, 2> axes = {
        {{source_.width, plan_.taps, border}, {source_.height, plan_.taps, border}}};
    is_inside_ = true;
    is_outside_ = false;
    for (int axis = 0; axis < 2; ++axis) {
      kernels::SpanTaps<Real>& taps = taps_[axis];
      taps.find(positions_[axis].data(), count_, axes[axis]);
      is_inside_ &= taps.lowest >= 0 && taps.highest < axes[axis].size;
      is_outside_ |= border == Border::Constant && (taps.highest < 0 || taps.lowest >= axes[axis].size);
    }
    if (is_outside_) return;
    for (int axis = 0; axis < 2 && !is_inside_; ++axis) taps_[axis].apply_border(count_, axes[axis]);
    find_offsets(source_.pixels, {0, 0}, 0);
  }

  void find_offsets(const Raster& plane, std::array<int, 2> phases, int shift) {
    for (int axis = 0; axis < 2; ++axis) {
      const auto stride = static_cast<int32_t>(axis == 0 ? plane.column_stride : plane.row_stride);
      for (int tap = 0; tap < plan_.taps; ++tap)
        kernels::offsets_of(offsets_[axis][tap], taps_[axis].pixels[tap], count_, stride, phases[axis],
                            shift);
    }
  }

  kernels::Places places(const std::byte* origin, int tap) const {
    return {origin, offsets_[0][tap % plan_.taps], offsets_[1][tap / plan_.taps], count_};
  }

  // Copies `width` bytes for each tap and result, `step` apart, into a row of kSpan for each tap.
  void gather(std::byte* to, size_t step, const std::byte* origin, int width) const {
    for (int tap = 0; tap < plan_.taps * plan_.taps; ++tap)
      kernels::gather_samples(to + tap * kSpan * step, step, places(origin, tap), width);
  }

  // As gather() into words, but two taps with each load. That takes small pixels side by side, and a span
  // whose loads all end inside their row. Returns whether it did.
  bool gather_in_pairs(const std::byte* origin, int pixel_bytes) {
    const ptrdiff_t step = source_.pixels.column_stride;
    if (plan_.taps == 1 || step < pixel_bytes || step > 4 || taps_[0].lowest < 0 ||
        (taps_[0].highest - int64_t{source_.width}) * step + kernels::kPairBytes > pixel_bytes)
      return false;
    for (int tap = 0; tap < plan_.taps * plan_.taps; tap += 2) {
      std::byte* left = bytes_of(samples_) + 4 * kSpan * tap;
      kernels::gather_pairs(left, left + 4 * kSpan, places(origin, tap), static_cast<int>(step));
    }
    return true;
  }

  void gather_words(const std::byte* origin, int channels) {
    const ptrdiff_t stride = source_.pixels.channel_stride;
    const bool is_packed = stride == 1 || channels == 1;
    if (is_packed && gather_in_pairs(origin, channels)) return;
    if (is_packed && source_.channels == 4) return gather(bytes_of(samples_), 4, origin, 4);
    for (int i = 0; i < channels; ++i) gather(bytes_of(samples_) + i, 4, origin + i * stride, 1);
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
    for (int tap = 0; tap < plan_.taps * plan_.taps; ++tap) {
      const std::byte* luma = scratch_ + tap * kSpan;
      kernels::words_from_yuv(bytes_of(samples_) + 4 * kSpan * tap, {luma, luma + kPlane, luma + 2 * kPlane},
                              count_, kernels::kOwnChroma, plan_.from_yuv);
    }
  }

  void gather_reals(const std::byte* origin) {
    const int width = width_of(source_.dtype);
    if (source_.dtype == DType::Float32 && gather_in_pairs(origin, 4)) return;
    if (plan_.widen.is_identity()) return gather(bytes_of(samples_), width, origin, width);
    for (int tap = 0; tap < plan_.taps * plan_.taps; ++tap) {
      kernels::gather_samples(scratch_, width, places(origin, tap), width);
      plan_.widen(samples_ + tap * kSpan, scratch_, count_);
    }
  }

  // A row of `blended_` for each of these channels of the source, without the share of a constant border.
  void blend(int first, int channels) {
    if (is_outside_) return;
    const std::byte* origin = origin_ + first * source_.pixels.channel_stride;
    if constexpr (std::is_same_v<Real, float>) {
      if (source_.dtype == DType::UInt8) {
        source_.chroma ? gather_yuv() : gather_words(origin, channels);
        return kernels::blend_words(blended_, bytes_of(samples_), channels, span_blend());
      }
    }
    for (int i = 0; i < channels; ++i) {
      gather_reals(origin + i * source_.pixels.channel_stride);
      span_blend().blend(blended_ + i * count_, samples_);
    }
  }

  bool meets_constant() const { return !is_inside_ && plan_.sampling.border == Border::Constant; }

  void add_border(Real* row, int channel) const {
    if (!meets_constant()) return;
    const std::span fill = plan_.sampling.fill;
    span_blend().add_border(row, static_cast<Real>(fill[fill.size() == 1 ? 0 : channel]), is_outside_);
  }

  void make_by_rules(std::byte* to, size_t width) {
    static constexpr auto kOne = std::bit_cast<kernels::Weight>(1.0F);
    blend(0, std::min(source_.channels, 3));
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
  bool is_inside_ = false;   // No tap of the span needs the border.
  bool is_outside_ = false;  // All its taps are a constant border.
  alignas(16) kernels::SpanPositions positions_;
  kernels::SpanTaps<Real> taps_[2];
  alignas(16) int32_t offsets_[2][kMostTaps][kSpan];
  alignas(16) Real samples_[kMostTaps * kMostTaps * kSpan];
  alignas(16) Real blended_[kGroupChannels * kSpan];
  alignas(16) std::byte scratch_[3 * kMostTaps * kMostTaps * kSpan];
};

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
      for (const int bottom = std::min(span.y + kTileRows, height); span.y < bottom; ++span.y)
        maker.make(span);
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

  // The pixels on one axis of the source that a target may draw on. Without a horizon in it, its image is
  // convex, and so lies between its corners.
  kernels::AxisResize reach(int axis, int size, const Shape& target, Border border) const {
    constexpr double kMargin = kMostTaps / 2 + 1;
    const kernels::AxisResize whole = {size, size, 0, size};
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < 4; ++i) {
      const Point corner = {static_cast<double>(i % 2 * (target[2] - 1)),
                            static_cast<double>(i / 2 * (target[1] - 1))};
      const double position = axis == 0 ? map_(corner).x : map_(corner).y;
      if (!(map_.divisor(corner) / map_.divisor({}) > 0) || !std::isfinite(position)) return whole;
      low = std::min(low, position - kMargin);
      high = std::max(high, position + kMargin);
    }
    if (border == Border::Reflect && (low < 0 || high > size - 1)) return whole;
    const auto clamped = [&](double position) {
      return static_cast<int>(std::clamp(position, 0.0, size - 1.0));
    };
    return {size, size, clamped(low), clamped(high) + 1 - clamped(low)};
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
  if (source.loader != nullptr) {
    const auto needed = [&](int axis, int size) {
      return AxisTaps(Filter::Nearest, kernels::Arithmetic::Float,
                      projection.reach(axis, size, target.shape(), sampling.border));
    };
    load_samples(source, needed(0, source.width), needed(1, source.height));
  }
  sample(source, projection, sampling, target);
}

}  // namespace tensorlane::vision
