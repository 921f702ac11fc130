// The powers 2, -1 and 1/2 are one operation, and so are rounded correctly. For float32, any other small
// multiple of 1/2 is a root, repeated squaring and a reciprocal in float64. That is within 2^-46 of the true
// value before its one rounding, and leaves float64's range only where the result leaves float32's.

#include "kernels/elementwise/simple_powers.h"

#include <cmath>

#include "kernels/elementwise/elementwise_table.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr double kLargestExponent = 64;

// Unlike sqrt, pow drops the sign of a zero or an infinity.
template <class V>
TL_INLINE V half_power(V x) {
  const V infinity = splat<V>(INFINITY);
  return select(x == -infinity, infinity, sqrt(x + V{}));
}

template <class V>
void run_half_power(const MapRun& run) {
  const auto [out, in, advance, groups, context] = run;
  constexpr size_t kGroupBytes = kGroup * sizeof(Lane<V>);
  for (size_t group = 0; group < groups; ++group) {
#pragma GCC unroll 2
    for (size_t at = 0; at < kGroupBytes; at += 16)
      store(out + group * kGroupBytes + at, half_power(load<V>(in[0] + group * advance[0] + at)));
  }
}

void run_small_power(const MapRun& run) {
  const auto [out, in, advance, groups, context] = run;
  const float exponent = load<F32>(in[1])[0];
  const auto halves = static_cast<unsigned>(2 * std::abs(exponent));
  constexpr size_t kAtOnce = 4;  // Vectors of float64, which are half a group.
  for (size_t half = 0; half < 2 * groups; ++half) {
    const std::byte* from = in[0] + half / 2 * advance[0] + half % 2 * 8 * kAtOnce;
    F64 square[kAtOnce];
    F64 power[kAtOnce];
    for (size_t i = 0; i < kAtOnce; i += 2) {
      const F32 x = load<F32>(from + 8 * i);
      square[i] = widen_low<F32, F64>(x);
      square[i + 1] = widen_high<F32, F64>(x);
    }
    for (F64& each : power) each = splat<F64>(1);
    if (halves % 2 != 0) {
      for (size_t i = 0; i < kAtOnce; ++i) {
        power[i] = half_power(square[i]);
        square[i] = abs(square[i]);
      }
    }
    for (unsigned left = halves / 2; left != 0; left /= 2) {
      if (left % 2 != 0) {
        for (size_t i = 0; i < kAtOnce; ++i) power[i] *= square[i];
      }
      for (F64& each : square) each *= each;
    }
    if (exponent < 0) {
      for (F64& each : power) each = 1 / each;
    }
    for (size_t i = 0; i < kAtOnce; i += 2)
      store(out + 8 * (half * kAtOnce + i), demote(power[i], power[i + 1]));
  }
}

}  // namespace

std::optional<MapTask> simple_power(double exponent, DType kernel_dtype) {
  const bool is_single = kernel_dtype == DType::Float32;
  if (exponent == 2 || exponent == -1) {
    const OpTraits& traits = traits_of(exponent == 2 ? Op::Square : Op::Reciprocal);
    return MapTask{traits.kernel_for(kernel_dtype), nullptr, traits.cost};
  }
  if (exponent == 0.5) return MapTask{is_single ? run_half_power<F32> : run_half_power<F64>, nullptr, 2};
  if (is_single && std::abs(exponent) <= kLargestExponent && 2 * exponent == std::floor(2 * exponent))
    return MapTask{run_small_power, nullptr, 4};
  return std::nullopt;
}

}  // namespace tensorlane::kernels
