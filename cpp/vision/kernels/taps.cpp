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

Window pillow_window(Filter filter, const AxisResize& axis, int result, double* weights) {
  const double step = static_cast<double>(axis.from) / axis.to;
  const double centre = (result + 0.5) * step;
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

// PyTorch keeps positions in float32, which far along an axis moves a weight by 1e-4, so we do too.
float torch_step(const AxisResize& axis) {
  return static_cast<float>(axis.from) / static_cast<float>(axis.to);
}

Window torch_window(Filter filter, const AxisResize& axis, int result, double* weights) {
  // Rounded once, as by the fused multiply-add of PyTorch's builds.
  const auto position = static_cast<float>(torch_step(axis) * (result + 0.5) - 0.5);
  const int reach = filter == Filter::Bicubic ? 2 : 1;
  const int leftmost = static_cast<int>(std::floor(position)) + 1 - reach;
  const auto on_axis = [&](int sample) { return std::clamp(sample, 0, axis.from - 1); };
  const int first = on_axis(leftmost);
  std::fill_n(weights, 4, 0);
  TL_ROLLED
  for (int sample = leftmost; sample < leftmost + 2 * reach; ++sample) {
    const double x = std::abs(sample - static_cast<double>(position));
    weights[on_axis(sample) - first] += filter == Filter::Bicubic ? cubic(x, -0.75) : triangle(x);
  }
  return {first, on_axis(leftmost + 2 * reach - 1) + 1 - first};
}

Window area_window(const AxisResize& axis, int result, double* weights) {
  const auto first = static_cast<int>(int64_t{result} * axis.from / axis.to);
  const auto end = static_cast<int>((int64_t{result + 1} * axis.from + axis.to - 1) / axis.to);
  TL_ROLLED
  for (int i = 0; i < end - first; ++i) weights[i] = 1;
  return {first, end - first};
}

Weight encode(double weight, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::Float) return std::bit_cast<Weight>(static_cast<float>(weight));
  return static_cast<int32_t>(weight * (1 << kFixedPointBits) + std::copysign(0.5, weight));
}

}  // namespace

int most_taps(Filter filter, const AxisResize& axis) {
  const double step = static_cast<double>(axis.from) / axis.to;
  double span = filter == Filter::Area ? step : 0;
  if (is_pillow(filter)) span = 2 * pillow_support(filter, step);
  return std::max(static_cast<int>(std::min<double>(span, axis.from)) + 2, 4);
}

void find_taps(Filter filter, Arithmetic arithmetic, const AxisResize& axis, const Taps& taps,
               double* scratch) {
  // Pillow's nearest filter adds up its steps, and their rounding errors decide which sample it picks.
  const double step = static_cast<double>(axis.from) / axis.to;
  double walked = step / 2;
  TL_ROLLED
  for (int result = 0; result < axis.begin + axis.count; ++result, walked += step) {
    if (result < axis.begin) continue;
    Window window{result, 1};
    scratch[0] = 1;
    if (axis.from == axis.to) {
      // Every filter leaves the axis as it is.
    } else if (filter == Filter::Nearest || filter == Filter::PillowNearest) {
      const double position = is_pillow(filter) ? walked : static_cast<float>(result) * torch_step(axis);
      window.first = std::min(static_cast<int>(position), axis.from - 1);
    } else if (filter == Filter::Area) {
      window = area_window(axis, result, scratch);
    } else {
      window = (is_pillow(filter) ? pillow_window : torch_window)(filter, axis, result, scratch);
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
