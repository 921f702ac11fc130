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

}  // namespace

void project_span(SpanPositions& to, size_t count, const std::array<double, 9>& matrix, bool is_affine, int x,
                  int y) {
  const auto start = [&](int row) { return splat<F64>(matrix[3 * row + 1] * y + matrix[3 * row + 2]); };
  const F64 starts[] = {start(0), start(1), start(2)};
  const F64 steps[] = {splat<F64>(matrix[0]), splat<F64>(matrix[3]), splat<F64>(matrix[6])};
  F64 column = F64{0, 1} + static_cast<double>(x);
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 2, column += constant<F64, 2>) {
    F64 across = steps[0] * column + starts[0];
    F64 down = steps[1] * column + starts[1];
    if (!is_affine) {
      const F64 divisor = steps[2] * column + starts[2];
      across /= divisor;
      down /= divisor;
    }
    store(&to[0][i], across);
    store(&to[1][i], down);
  }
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
}

template <class Real>
void SpanTaps<Real>::find(const double* positions, size_t count, const SampledAxis& axis) {
  const int taps = axis.taps;
  const F64 shift = splat<F64>(taps == 1 ? 0.5 : 0);
  const F64 low = constant<F64, -kFarthest>;
  const F64 high = constant<F64, kFarthest>;
  const F64 to_integer = splat<F64>(kToInteger - (taps == kMostTaps ? 1 : 0));
  const Vec<Real> one = constant<Vec<Real>, 1>;
  const I32 next = constant<I32, 1>;
  I32 least = splat<I32>(INT32_MAX);
  I32 most = splat<I32>(INT32_MIN);
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    F64 whole[2];
    F64 fraction[2];
    for (size_t half = 0; half < 2; ++half) {
      const F64 position = min(max(low, load<F64>(positions + i + 2 * half) + shift), high);
      whole[half] = floor(position);
      fraction[half] = position - whole[half];
    }
    const I32 first = shuffle<0, 2, 4, 6>(as<I32>(whole[0] + to_integer), as<I32>(whole[1] + to_integer));
    least = min(least, first);
    most = max(most, first);
    store(pixels[0] + i, first);
    store(pixels[1] + i, first + next);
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
  if (taps < kMostTaps) return;
  cubic_weights(weights, count);
#pragma GCC unroll 1
  for (size_t i = 0; i < count; i += 4) {
    for (int tap = 2; tap < kMostTaps; ++tap) store(pixels[tap] + i, load<I32>(pixels[0] + i) + tap);
  }
}

template <class Real>
void SpanTaps<Real>::apply_border(size_t count, const SampledAxis& axis) {
  const auto [size, taps, border] = axis;
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i) {
    coverage[i] = 1;
    const int32_t first = pixels[0][i];
    if (first >= 0 && first + taps <= size) continue;
    Real inside = 0;
#pragma GCC unroll 1
    for (int tap = 0; tap < taps; ++tap) {
      pixels[tap][i] = pixel_for(first + tap, size, border);
      if (border != Border::Constant) continue;
      if (pixels[tap][i] != first + tap) weights[tap][i] = 0;
      inside += weights[tap][i];
    }
    if (border == Border::Constant) coverage[i] = inside;
  }
}

template struct SpanTaps<float>;
template struct SpanTaps<double>;

void offsets_of(int32_t* to, const int32_t* pixels, size_t count, int32_t stride, int phase, int shift) {
  for (size_t i = 0; i < count; i += 16) {
    for (size_t k = i; k < i + 16; k += 4) store(to + k, ((load<I32>(pixels + k) + phase) >> shift) * stride);
  }
}

}  // namespace tensorlane::kernels
