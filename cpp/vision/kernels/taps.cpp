#include "vision/kernels/taps.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/simd/simd.h"

// The loops here are short, and run once a call.
#ifdef __clang__
#define TL_ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define TL_ROLLED
#endif

namespace tensorlane::kernels {
namespace {

struct Window {
  int first;
  int count;
};

double triangle(double x) { return std::max(1 - x, 0.0); }

// Keys' cubic. Pillow's bytes depend on the order of these operations.
double cubic(double x, double a) {
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

// sin(pi x) / (pi x), by Taylor's series about the nearest integer. It is within 1e-15, where a weight
// resolves 2e-7, and unlike a C library's it has the same bits everywhere.
double sinc(double x) {
  if (x == 0) return 1;
  const double whole = std::nearbyint(x);
  const double angle = (x - whole) * std::numbers::pi;
  double series = 1;
#pragma GCC unroll 10
  for (int n = 20; n > 0; n -= 2) series = 1 - angle * angle * (1.0 / (n * (n + 1))) * series;
  return (static_cast<int>(whole) % 2 == 0 ? angle : -angle) * series / (x * std::numbers::pi);
}

// How far a Pillow filter reaches, in samples. Shrinking widens it, which is its antialiasing.
double pillow_support(Filter filter, double step) {
  return (static_cast<int>(filter) - static_cast<int>(Filter::PillowNearest)) * std::max(step, 1.0);
}

// Pillow keeps the ends of a box in float32.
double pillow_start(const AxisResize& axis) { return static_cast<float>(axis.start()); }
double pillow_step(const AxisResize& axis) {
  const float length = static_cast<float>(axis.start() + axis.length()) - static_cast<float>(axis.start());
  return static_cast<double>(length) / axis.to;
}

Window pillow_window(Filter filter, const AxisResize& axis, int result, double* weights) {
  const double step = pillow_step(axis);
  const double centre = pillow_start(axis) + (result + 0.5) * step;
  const double support = pillow_support(filter, step);
  const double narrowing = 1 / std::max(step, 1.0);
  const int first = std::max(static_cast<int>(std::floor(centre - support + 0.5)), 0);
  const int count = std::min(static_cast<int>(std::floor(centre + support + 0.5)), axis.from) - first;
  double total = 0;
  TL_ROLLED
  for (int i = 0; i < count; ++i) {
    const double x = std::abs((first + i - centre + 0.5) * narrowing);
    if (filter == Filter::PillowLanczos) {
      weights[i] = x < 3 ? sinc(x) * sinc(x / 3) : 0;
    } else {
      weights[i] = filter == Filter::PillowBicubic ? cubic(x, -0.5) : triangle(x);
    }
    total += weights[i];
  }
  TL_ROLLED
  for (int i = 0; i < count; ++i) weights[i] /= total;
  return {first, count};
}

// Two taps around a position, or four of the cubic that PyTorch and OpenCV share. Those off the axis count
// for its nearest sample.
Window interpolating_window(bool is_cubic, int samples, double position, double* weights) {
  const int reach = is_cubic ? 2 : 1;
  // Further off the axis, nothing changes.
  position = std::clamp<double>(position, -reach, samples + reach);
  const int leftmost = static_cast<int>(std::floor(position)) + 1 - reach;
  const auto on_axis = [&](int sample) { return std::clamp(sample, 0, samples - 1); };
  const int first = on_axis(leftmost);
  std::fill_n(weights, 4, 0);
  TL_ROLLED
  for (int sample = leftmost; sample < leftmost + 2 * reach; ++sample) {
    const double x = std::abs(sample - position);
    weights[on_axis(sample) - first] += is_cubic ? cubic(x, -0.75) : triangle(x);
  }
  return {first, on_axis(leftmost + 2 * reach - 1) + 1 - first};
}

// PyTorch keeps positions in float32, which far along an axis moves a weight by 1e-4, so we do too.
float torch_step(const AxisResize& axis) {
  return static_cast<float>(axis.length()) / static_cast<float>(axis.to);
}

float torch_position(const AxisResize& axis, int result) {
  if (axis.aligns_corners) {
    const float step = static_cast<float>(axis.from - 1) / static_cast<float>(std::max(axis.to - 1, 1));
    return step * static_cast<float>(result);
  }
  // Rounded once, as by the fused multiply-add of PyTorch's builds.
  return static_cast<float>(axis.start() + torch_step(axis) * (result + 0.5) - 0.5);
}

// The samples that [low, high) touches.
Window window_over(double low, double high, int samples) {
  const int first = std::min(static_cast<int>(low), samples - 1);
  return {first, std::clamp(static_cast<int>(std::ceil(high)), first + 1, samples) - first};
}

Window area_window(const AxisResize& axis, int result, double* weights) {
  // Multiplying first keeps a whole number whole.
  const auto edge = [&](int at) { return axis.start() + at * axis.length() / axis.to; };
  const Window window = window_over(edge(result), edge(result + 1), axis.from);
  TL_ROLLED
  for (int i = 0; i < window.count; ++i) weights[i] = 1;
  return window;
}

// OpenCV inverts the scale, and the rounding of that decides which sample its nearest filter picks.
double opencv_step(const AxisResize& axis) { return 1 / (axis.to / axis.length()); }

// Each sample counts by how much of it the result covers. OpenCV leaves out slivers.
Window opencv_area_window(const AxisResize& axis, int result, double* weights) {
  constexpr double kSliver = 1e-3;
  const double low = axis.start() + result * opencv_step(axis);
  const double high = std::min<double>(low + opencv_step(axis), axis.from);
  const Window window = window_over(low, high, axis.from);
  TL_ROLLED
  for (int i = 0; i < window.count; ++i) {
    const double sample = window.first + i;
    const double covered = std::min(sample + 1, high) - std::max(sample, low);
    weights[i] = covered > kSliver ? covered / (high - low) : 0;
  }
  return window;
}

// `walked` is where Pillow's nearest filter has got to.
double nearest_position(Filter filter, const AxisResize& axis, int result, double walked) {
  if (filter == Filter::PillowNearest) return walked;
  if (filter == Filter::OpenCvNearest) return axis.start() + result * opencv_step(axis);
  return axis.start() + static_cast<float>(result) * torch_step(axis);
}

Window filter_window(Filter filter, const AxisResize& axis, int result, double* weights) {
  if (is_pillow(filter)) return pillow_window(filter, axis, result, weights);
  if (filter == Filter::Area) return area_window(axis, result, weights);
  if (filter == Filter::OpenCvArea) return opencv_area_window(axis, result, weights);
  if (!is_opencv(filter))
    return interpolating_window(filter == Filter::Bicubic, axis.from, torch_position(axis, result), weights);
  const auto [sample, fraction] = opencv_position(filter, axis, result);
  return interpolating_window(filter == Filter::OpenCvBicubic, axis.from, sample + double{fraction}, weights);
}

Weight encode(double weight, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::Float) return std::bit_cast<Weight>(static_cast<float>(weight));
  return static_cast<int32_t>(weight * (1 << kFixedPointBits) + std::copysign(0.5, weight));
}

}  // namespace

OpenCvPosition opencv_position(Filter filter, const AxisResize& axis, int result) {
  if (filter == Filter::OpenCvAreaEnlarging) {
    // The share of the result that lies past the end of the sample in which it starts.
    const double sample = std::floor(axis.start() + result * opencv_step(axis));
    const auto past =
        static_cast<float>(result + 1 - (sample + 1 - axis.start()) * (axis.to / axis.length()));
    return {static_cast<int>(sample), past <= 0 ? 0 : past - std::floor(past)};
  }
  const auto position = static_cast<float>(axis.start() + (result + 0.5) * opencv_step(axis) - 0.5);
  return {static_cast<int>(std::floor(position)), position - std::floor(position)};
}

int most_taps(Filter filter, const AxisResize& axis) {
  // One more, as OpenCV's step can be a rounding error past a whole number.
  double span = filter == Filter::Area || filter == Filter::OpenCvArea ? axis.step() + 1 : 0;
  if (is_pillow(filter)) span = 2 * pillow_support(filter, pillow_step(axis));
  return std::max(static_cast<int>(std::min<double>(span, axis.from)) + 2, 4);
}

void find_taps(Filter filter, Arithmetic arithmetic, const AxisResize& axis, const Taps& taps,
               double* scratch) {
  // Pillow's nearest filter adds up its steps, and their rounding errors decide which sample it picks.
  const double step = pillow_step(axis);
  double walked = pillow_start(axis) + step / 2;
  TL_ROLLED
  for (int result = 0; result < axis.begin + axis.count; ++result, walked += step) {
    if (result < axis.begin) continue;
    Window window{result, 1};
    scratch[0] = 1;
    if (axis.is_unchanged()) {
      // Every filter leaves the axis as it is.
    } else if (is_nearest(filter)) {
      window.first =
          std::min(static_cast<int>(nearest_position(filter, axis, result, walked)), axis.from - 1);
    } else {
      window = filter_window(filter, axis, result, scratch);
    }

    const double* weights = scratch;
    for (; window.count > 1 && weights[0] == 0; ++weights) window = {window.first + 1, window.count - 1};
    while (window.count > 1 && weights[window.count - 1] == 0) --window.count;
    const size_t at = result - axis.begin;
    taps.first[at] = window.first;
    taps.count[at] = window.count;
    TL_ROLLED
    for (int i = 0; i < window.count; ++i)
      taps.weights[at * taps.stride + i] = encode(weights[i], arithmetic);
  }
}

void spread_taps(const Taps& taps, int results, int begin, int end, const LaneTaps& lanes) {
  for (size_t at = 0; at < static_cast<size_t>(results); ++at) {
    // Near the end of the row the zeros come first, so that nothing is read past it.
    const int first = std::min(taps.first[at], end - lanes.count);
    lanes.offsets[at] = 4 * (first - begin);
    Weight* lane = lanes.weights + 4 * (at / 4 * lanes.count + (taps.first[at] - first)) + at % 4;
    TL_ROLLED
    for (int i = 0; i < taps.count[at]; ++i) lane[4 * i] = taps.weights[at * taps.stride + i];
  }
}

ShortWeights shorten_weights(const LaneTaps& lanes, Weight* pairs) {
  using namespace simd;
  size_t begin = lanes.results;
  TL_ROLLED
  for (; begin > 0; begin -= 4) {
    const F32 left = load<F32>(lanes.weights + 2 * begin - 8) * kShortWeightScale;
    const F32 right = load<F32>(lanes.weights + 2 * begin - 4) * kShortWeightScale;
    if (any((left != trunc(left)) | (right != trunc(right)))) break;
    store(pairs + begin - 4, (as<U32>(to_int(left)) & 0xFFFF) | as<U32>(to_int(right)) << 16);
  }
  return {pairs, begin};
}

void pair_taps(const Taps& taps, int results, int begin, const LaneTaps& lanes) {
  for (size_t at = 0; at < static_cast<size_t>(results); ++at) {
    const size_t first = taps.first[at] - begin;
    lanes.offsets[at] = static_cast<int32_t>(first / 2);
    TL_ROLLED
    for (int i = 0; i < taps.count[at]; ++i) {
      const Weight weight = taps.weights[at * taps.stride + i];
      const size_t tap = first % 2 + i;
      Weight* pair = lanes.weights + 2 * (at * lanes.count + tap / 2);
      pair[0] |= (weight >> kLowWeightBits & 0xFFFF) << tap % 2 * 16;
      pair[1] |= weight % (1 << kLowWeightBits) << tap % 2 * 16;
    }
  }
}

}  // namespace tensorlane::kernels
