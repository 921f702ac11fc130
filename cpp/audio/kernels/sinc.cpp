#include "audio/kernels/sinc.h"

#include <cstring>
#include <numbers>

#include "audio/kernels/complex.h"
#include "audio/kernels/math_in_place.h"

namespace tensorlane::kernels {

using namespace simd;

void make_sinc_taps(const SincShape& shape, double centre, double* taps, double* spare) {
  const size_t pairs = shape.taps / 2;
  auto* sines = reinterpret_cast<F64*>(taps);
  auto* window = reinterpret_cast<F64*>(spare);
  F64* angles = window + pairs;
  const double edge = std::numbers::pi * shape.crossings;
  F64 place = {0, 1};
#pragma GCC unroll 1
  for (size_t i = 0; i < pairs; ++i, place += 2) {
    sines[i] = angles[i] = (place - centre) * (std::numbers::pi * shape.cutoff);
    window[i] = shape.terms == 0 ? angles[i] / (2 * shape.crossings) : F64{};
  }
  apply_in_place(Op::Sin, DType::Float64, sines, shape.taps);
  if (shape.terms == 0) apply_in_place(Op::Cos, DType::Float64, window, shape.taps);
  // Horner's rule, with the taps in the inner loop, where they do not wait for each other.
  for (size_t term = shape.terms; term-- > 0;) {
#pragma GCC unroll 1
    for (size_t i = 0; i < pairs; ++i)
      window[i] = window[i] * (1 - angles[i] * angles[i] * (1 / (edge * edge))) + shape.series[term];
  }
#pragma GCC unroll 1
  for (size_t i = 0; i < pairs; ++i) {
    const F64 sinc = select(angles[i] == 0, splat<F64>(1), sines[i] / angles[i]);
    const F64 weight = sinc * (shape.terms == 0 ? window[i] * window[i] : window[i]) * shape.cutoff;
    sines[i] = select(abs(angles[i]) < edge, weight, F64{});
  }
}

// Four results at a time, each with its own lanes of partial sums, which one transposition adds up.
void apply_phases(const SincPhases& phases, std::byte* to, const std::byte* samples, size_t count) {
  with_vector(phases.dtype, [=]<class V>(V) mutable {
    constexpr size_t kAtOnce = kLanes<V>;
    constexpr size_t kWidth = sizeof(Lane<V>);
    const size_t row_bytes = phases.taps * kWidth;
    size_t phase = 0;
    for (size_t left = count; left > 0; left -= kAtOnce, to += sizeof(V)) {
      const std::byte* x[kAtOnce];
      const std::byte* w[kAtOnce];
      for (size_t k = 0; k < kAtOnce; ++k) {
        x[k] = samples + phases.starts[phase] * kWidth;
        w[k] = phases.weights + phase * row_bytes;
        // Lanes past the end repeat the last result.
        if (k + 1 < left && ++phase == phases.count) {
          phase = 0;
          samples += phases.advance * kWidth;
        }
      }
      V sums[kAtOnce] = {};
#pragma GCC unroll 1
      for (size_t at = 0; at < row_bytes; at += sizeof(V)) {
        for (size_t k = 0; k < kAtOnce; ++k) sums[k] += load<V>(x[k] + at) * load<V>(w[k] + at);
      }
      transpose(sums);
      V results = sums[0] + sums[1];
      if constexpr (kAtOnce == 4) results += sums[2] + sums[3];
      if (left < kAtOnce) {
        const V last = results;
        std::memcpy(to, &last, left * kWidth);
        break;
      }
      store(to, results);
    }
  });
}

}  // namespace tensorlane::kernels
