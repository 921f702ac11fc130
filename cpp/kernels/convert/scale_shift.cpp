#include "kernels/convert/scale_shift.h"

#include "kernels/convert/convert_steps.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class V, class Function>
TL_INLINE void each_triple(const MapRun& run, Function function) {
  constexpr size_t kGroupBytes = kGroup * sizeof(Lane<V>);
  constexpr int kUnrolled = kLanes<V> == 4 ? 4 : 1;
  auto [values, scales, shifts] = run.in;
  const auto [value_step, scale_step, shift_step] = run.advance;
  std::byte* out = run.out;
  for (size_t left = run.groups; left > 0; --left, out += kGroupBytes) {
#pragma GCC unroll 1
    for (size_t first = 0; first < kGroupBytes; first += 16 * kUnrolled) {
      for (size_t at = first; at < first + 16 * kUnrolled; at += 16) {
        store(out + at, function(load<V>(values + at), load<V>(scales + at), load<V>(shifts + at)));
      }
    }
    values += value_step;
    scales += scale_step;
    shifts += shift_step;
  }
}

// Float64 has over twice the digits of float32, so a quotient rounded to both is the float32 quotient.
template <class V>
TL_INLINE V to_single_precision(V v) {
  if constexpr (kLanes<V> == 4) {
    return v;
  } else {
    return widen_low<F32, F64>(demote(v, v));
  }
}

template <class V>
void quantize(const MapRun& run) {
  const Rounding mode = *static_cast<const Rounding*>(run.context);
  each_triple<V>(run, [mode](V x, V scale, V zero_point) {
    V quotient = to_single_precision(x / scale);
    if (mode == Rounding::HalfEven) {
      quotient = nearest(quotient);
    } else if (mode == Rounding::HalfAway) {
      quotient = steps::round_half_away(quotient);
    } else {
      quotient = mode == Rounding::Floor ? floor(quotient) : trunc(quotient);
    }
    return steps::without_nan(quotient) + zero_point;
  });
}

template <class V>
void dequantize(const MapRun& run) {
  each_triple<V>(run, [](V q, V scale, V zero_point) { return to_single_precision(q - zero_point) * scale; });
}

template <class V>
void normalize(const MapRun& run) {
  each_triple<V>(run, [](V x, V deviation, V mean) { return (x - mean) / deviation; });
}

}  // namespace

MapKernel quantize_kernel(bool wide) { return wide ? quantize<F64> : quantize<F32>; }
MapKernel dequantize_kernel(bool wide) { return wide ? dequantize<F64> : dequantize<F32>; }
MapKernel normalize_kernel(bool wide) { return wide ? normalize<F64> : normalize<F32>; }

}  // namespace tensorlane::kernels
