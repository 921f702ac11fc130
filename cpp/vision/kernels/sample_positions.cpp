#include "vision/kernels/sample_positions.h"

#include "kernels/simd/constant.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Far outside any picture, with room to count on in 32 bits.
constexpr double kFarthest = 1 << 29;

// A whole number plus this has its two's complement in the low 32 bits.
constexpr double kToInteger = 0x1.8p52;

template <class Real>
void cubic_weights(Real (&weights)[kMostTaps][kSpan], size_t count) {
  using V = Vec<Real>;
  const V one = splat<V>(1);
  const V a = splat<V>(-0.75);
  const auto near = [&](V t) { return ((a + 2) * t - (a + 3)) * t * t + one; };
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += kLanes<V>) {
    const V t = load<V>(weights[1] + i);
    const V rest = one - t;
    store(weights[0] + i, a * t * rest * rest);
    store(weights[1] + i, near(t));
    store(weights[2] + i, near(rest));
    store(weights[3] + i, a * rest * t * t);
  }
}

// NaN goes far outside too.
void bring_near(SpanPositions& positions, size_t count) {
  for (auto& axis : positions) {
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i += 2)
      store(&axis[i], min(max(constant<F64, -kFarthest>, load<F64>(&axis[i])), constant<F64, kFarthest>));
  }
}

}  // namespace

void project_span(SpanPositions& to, size_t count, const std::array<double, 9>& matrix, bool is_affine, int x,
                  int y) {
  const auto start = [&](int row) { return splat<F64>(matrix[3 * row + 1] * y + matrix[3 * row + 2]); };
  const F64 starts[] = {start(0), start(1), start(2)};
  const F64 steps[] = {splat<F64>(matrix[0]), splat<F64>(matrix[3]), splat<F64>(matrix[6])};
  F64 columns[] = {F64{0, 1} + static_cast<double>(x), F64{2, 3} + static_cast<double>(x)};
  const F64 four = constant<F64, 4>;
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    for (size_t half = 0; half < 2; ++half) {
      const F64 column = std::exchange(columns[half], columns[half] + four);
      F64 across = steps[0] * column + starts[0];
      F64 down = steps[1] * column + starts[1];
      if (!is_affine) {
        const F64 divisor = steps[2] * column + starts[2];
        across /= divisor;
        down /= divisor;
      }
      store(&to[0][i + 2 * half], across);
      store(&to[1][i + 2 * half], down);
    }
  }
  // Away from the horizon, all positions lie between the first and the last.
  const double first_divisor = starts[2][0] + steps[2][0] * x;
  const double last_divisor = starts[2][0] + steps[2][0] * (x + static_cast<double>(count - 1));
  const double ends =
      std::abs(to[0][0]) + std::abs(to[1][0]) + std::abs(to[0][count - 1]) + std::abs(to[1][count - 1]);
  if (!(first_divisor * last_divisor > 0 && ends < kFarthest)) bring_near(to, count);
}

void scale_grid(SpanPositions& positions, size_t count, const GridScaling& scaling) {
  const auto [sizes, align_corners, is_float32, is_nearest, border] = scaling;
  const auto rounded = [&](F64 v) { return is_float32 ? widen_low<F32, F64>(demote(v, v)) : v; };
  for (size_t axis = 0; axis < 2; ++axis) {
    const double extent = sizes[axis] - (align_corners ? 1 : 0);
    const double start = align_corners ? 0 : -0.5;
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i += 2) {
      F64 position = rounded(rounded(rounded(load<F64>(&positions[axis][i]) + 1) * (extent / 2)) + start);
      if (is_nearest && border == Border::Symmetric) {
        // Rounding halves to even does not commute with this mirror.
        const F64 distance = abs(position - start);
        const F64 within = distance - floor(distance / (2 * extent)) * (2 * extent);
        position = min(within, 2 * extent - within) + start;
      }
      store(&positions[axis][i], is_nearest ? nearest(position) : position);
    }
  }
  bring_near(positions, count);
}

template <class Real>
void SpanTaps<Real>::find(double* positions, size_t count, const SampledAxis& axis) {
  const int taps = axis.taps;
#pragma GCC unroll 1
  for (size_t i = 0; i < count && taps == 1; i += 2)
    store(positions + i, floor(load<F64>(positions + i) + 0.5));
  const F64 to_integer = splat<F64>(kToInteger - (taps == kMostTaps ? 1 : 0));
  const Vec<Real> one = constant<Vec<Real>, 1>;
  I32 least = splat<I32>(INT32_MAX);
  I32 most = splat<I32>(INT32_MIN);
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    F64 whole[2];
    F64 fraction[2];
    for (size_t half = 0; half < 2; ++half) {
      const F64 position = load<F64>(positions + i + 2 * half);
      whole[half] = floor(position);
      fraction[half] = position - whole[half];
    }
    const I32 first = shuffle<0, 2, 4, 6>(as<I32>(whole[0] + to_integer), as<I32>(whole[1] + to_integer));
    least = min(least, first);
    most = max(most, first);
    store(pixels[0] + i, first);
    const auto store_linear = [&](size_t at, Vec<Real> t) {
      store(weights[0] + at, one - t);
      store(weights[1] + at, t);
    };
    if constexpr (sizeof(Real) == 4) {
      store_linear(i, demote(fraction[0], fraction[1]));
    } else {
      store_linear(i, fraction[0]);
      store_linear(i + 2, fraction[1]);
    }
  }
  lowest = std::min({least[0], least[1], least[2], least[3]});
  highest = std::max({most[0], most[1], most[2], most[3]}) + taps - 1;
  if (taps == kMostTaps) cubic_weights(weights, count);
}

template <class Real>
void SpanTaps<Real>::apply_border(size_t count, const SampledAxis& axis) {
  const auto [size, taps, border] = axis;
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    const I32 firsts = load<I32>(pixels[0] + i);
    std::fill_n(coverage + i, 4, 1);
#pragma GCC unroll 1
    for (int tap = 1; tap < taps; ++tap) store(pixels[tap] + i, firsts + tap);
    for (uint32_t lanes = bitmask(firsts | (size - taps - firsts)); lanes != 0; lanes &= lanes - 1) {
      const size_t at = i + std::countr_zero(lanes);
      const int32_t first = pixels[0][at];
      Real inside = 0;
#pragma GCC unroll 1
      for (int tap = 0; tap < taps; ++tap) {
        pixels[tap][at] = pixel_for(first + tap, size, border);
        if (border == Border::Constant && pixels[tap][at] != first + tap) weights[tap][at] = 0;
        inside += weights[tap][at];
      }
      if (border == Border::Constant) coverage[at] = inside;
    }
  }
}

template struct SpanTaps<float>;
template struct SpanTaps<double>;

void find_offsets(int32_t* to, size_t count, const PlaneAxis& across, const PlaneAxis& down, int shift) {
  const auto part = [=](PlaneAxis axis) {
    return [=](size_t at) {
      const I32 pixels = load<I32>(axis.pixels + at);
      return (shift == 0 ? pixels : (pixels + axis.phase) >> shift) * axis.stride;
    };
  };
  const auto x = part(across);
  const auto y = part(down);
#pragma GCC unroll 2
  for (size_t i = 0; i < count; i += 4) store(to + i, x(i) + y(i));
}

}  // namespace tensorlane::kernels
