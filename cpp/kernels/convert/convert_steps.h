#pragma once

// The steps from which a Converter is chained. Each has the signature of Converter::StepFunction.

#include "kernels/convert/convert.h"
#include "kernels/convert/minifloat.h"
#include "kernels/simd/nan.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels::steps {

using namespace simd;

// Zero in place of each NaN.
template <class V>
TL_INLINE V without_nan(V v) {
  return select(nan_lanes(v), V{}, v);
}

// One group in 32-bit lanes.
using Quad = std::array<I32, 4>;

template <class T>
TL_INLINE Quad load_widened(const std::byte* from) {
  if constexpr (sizeof(T) == 1) {
    const auto bytes = load<Vec<T>>(from);
    const auto low = widen_low(bytes);
    const auto high = widen_high(bytes);
    return {as<I32>(widen_low(low)), as<I32>(widen_high(low)), as<I32>(widen_low(high)),
            as<I32>(widen_high(high))};
  } else if constexpr (sizeof(T) == 2) {
    const auto low = load<Vec<T>>(from);
    const auto high = load<Vec<T>>(from + 16);
    return {as<I32>(widen_low(low)), as<I32>(widen_high(low)), as<I32>(widen_low(high)),
            as<I32>(widen_high(high))};
  } else {
    return {load<I32>(from), load<I32>(from + 16), load<I32>(from + 32), load<I32>(from + 48)};
  }
}

// Saturates to the range of T.
template <class T>
TL_INLINE void store_narrowed(std::byte* to, const Quad& q) {
  if constexpr (sizeof(T) == 1) {
    store(to, narrow<Vec<T>>(narrow<I16>(q[0], q[1]), narrow<I16>(q[2], q[3])));
  } else if constexpr (sizeof(T) == 2) {
    store(to, narrow<Vec<T>>(q[0], q[1]));
    store(to + 16, narrow<Vec<T>>(q[2], q[3]));
  } else {
    for (size_t i = 0; i < 4; ++i) store(to + 16 * i, q[i]);
  }
}

// Between elements of at most 32 bits: widen to 32-bit lanes, apply `Function` to their bits, narrow.
template <class From, class To, auto Function>
void through_lanes(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  for (; groups > 0; --groups, from += kGroup * sizeof(From), to += kGroup * sizeof(To)) {
    const Quad q = load_widened<From>(from);
    store_narrowed<To>(to, {Function(q[0]), Function(q[1]), Function(q[2]), Function(q[3])});
  }
}

TL_INLINE I32 unchanged(I32 v) { return v; }
TL_INLINE I32 truth(I32 v) { return (v != 0) & 1; }
TL_INLINE I32 int_to_float(I32 v) { return as<I32>(to_float(v)); }
TL_INLINE I32 float_to_int(I32 v) { return to_int(as<F32>(v)); }

template <int32_t Kept>
TL_INLINE I32 low_bits(I32 v) {
  return v & Kept;
}

template <class Format>
void widen_format(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  const FormatWidener<Format> widen;
  for (; groups > 0; --groups, from += kGroup * Format::kBits / 8, to += kGroup * 4) {
    const Quad q = load_widened<UIntOfSize<Format::kBits / 8>>(from);
    for (size_t i = 0; i < 4; ++i) store(to + 16 * i, widen(q[i]));
  }
}

template <class Format>
void narrow_format(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  const FormatNarrower<Format> narrowed;
  for (; groups > 0; --groups, from += kGroup * 4, to += kGroup * Format::kBits / 8) {
    const I16 low = narrowed(load<F32>(from), load<F32>(from + 16));
    const I16 high = narrowed(load<F32>(from + 32), load<F32>(from + 48));
    if constexpr (Format::kBits == 8) {
      store(to, narrow<U8>(low, high));
    } else {
      store(to, low);
      store(to + 16, high);
    }
  }
}

// With 64-bit elements on either side. The compiler vectorises those that wasm has instructions for.
template <class From, class To, auto Function>
void each_element(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
#pragma GCC unroll 2
  for (size_t i = 0; i < groups * kGroup; ++i) {
    store<To>(to + i * sizeof(To), Function(load<From>(from + i * sizeof(From))));
  }
}

template <class From, class To>
TL_INLINE To plain_cast(From value) {
  return static_cast<To>(value);
}

template <class From, class To>
inline constexpr auto kCast = each_element<From, To, plain_cast<From, To>>;

template <class From, class To>
inline constexpr auto kSaturate = each_element<From, To, saturating_cast<To, From>>;

inline void float32_to_float64(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  for (size_t i = 0; i < groups * 4; ++i) {
    const F32 v = load<F32>(from + 16 * i);
    store(to + 32 * i, widen_low<F32, F64>(v));
    store(to + 32 * i + 16, widen_high<F32, F64>(v));
  }
}

inline void float64_to_float32(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  for (size_t i = 0; i < groups * 4; ++i) {
    store(to + 16 * i, demote(load<F64>(from + 32 * i), load<F64>(from + 32 * i + 16)));
  }
}

// Truncates and saturates to `target`, an integer dtype of at most 32 bits, with NaN as 0, into 32-bit lanes.
// Adding 1.5 * 2^52 to a whole number leaves its two's complement at the bottom of the sum.
inline void float64_to_lanes(std::byte* to, const std::byte* from, size_t groups, DType target) {
  const F64 low = splat<F64>(static_cast<double>(lowest_of(target)));
  const F64 high = splat<F64>(static_cast<double>(highest_of(target)));
  const auto whole = [=](F64 v) { return as<I32>(trunc(min(max(without_nan(v), low), high)) + 0x1.8p52); };
  for (size_t i = 0; i < groups * 4; ++i) {
    store(to + 16 * i,
          shuffle<0, 2, 4, 6>(whole(load<F64>(from + 32 * i)), whole(load<F64>(from + 32 * i + 16))));
  }
}

// The integer part modulo 2^64. What is not finite gives 0, as in JavaScript's typed arrays.
TL_INLINE uint64_t wrap_to_64_bits(double value) {
  if (!std::isfinite(value)) return 0;
  const double magnitude = std::abs(value);
  const auto bits = static_cast<uint64_t>(magnitude - std::trunc(magnitude * 0x1p-64) * 0x1p64);
  return value < 0 ? -bits : bits;
}

// Rounding to odd: truncate, and set the last bit if anything was lost. Rounding that to a format at least
// two bits narrower gives what rounding the exact value would.
TL_INLINE float double_to_odd_float(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || std::isnan(value)) return nearest;
  return as<float>((as<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0)) | 1U);
}

// Past 2^24, the lowest eight bits fold into the ninth, which leaves a value that float32 holds.
TL_INLINE I32 int32_to_odd_float(I32 v) {
  const I32 folded = (v | ((v & 0xFF) + 0xFF)) & ~0xFF;
  const F32 nearest = to_float(v);
  return as<I32>(select(abs(nearest) < 0x1p24F, nearest, to_float(folded)));
}

template <class From>
TL_INLINE float integer_to_odd_float(From value) {
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
  const int excess = std::max(static_cast<int>(std::bit_width(magnitude)) - 24, 0);
  const uint64_t lost = magnitude & ((uint64_t{1} << excess) - 1);
  const auto result = static_cast<float>((magnitude - lost) | (lost != 0 ? uint64_t{1} << excess : 0));
  return value < 0 ? -result : result;
}

template <class V, class Function>
TL_INLINE void each_vector(std::byte* to, const std::byte* from, size_t groups, Function function) {
  for (size_t at = 0; at < groups * kGroup * sizeof(Lane<V>); at += 16)
    store(to + at, function(load<V>(from + at)));
}

template <class V>
TL_INLINE V round_half_away(V v) {
  // The largest value below one half: adding a half itself would carry that very value up to 1.
  const V almost_half = as<V>(as<Bits<V>>(splat<V>(0.5F)) - 1);
  return trunc(v + copysign(almost_half, v));
}

template <class V, Rounding Mode>
void round_floats(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  each_vector<V>(to, from, groups, [](V v) {
    if constexpr (Mode == Rounding::Floor) {
      return floor(v);
    } else if constexpr (Mode == Rounding::HalfEven) {
      return nearest(v);
    } else {
      return round_half_away(v);
    }
  });
}

// To the range of the integer dtype `target`.
template <class V>
void clamp_integers(std::byte* to, const std::byte* from, size_t groups, DType target) {
  using Limits = std::numeric_limits<Lane<V>>;
  const V low = splat<V>(static_cast<Lane<V>>(std::max<int64_t>(lowest_of(target), Limits::min())));
  const V high = splat<V>(static_cast<Lane<V>>(std::min<uint64_t>(highest_of(target), Limits::max())));
  each_vector<V>(to, from, groups, [=](V v) { return min(max(v, low), high); });
}

// To the finite range of the float dtype `target`. A NaN stays.
inline void clamp_floats(std::byte* to, const std::byte* from, size_t groups, DType target) {
  float largest = std::numeric_limits<float>::max();
  if (target == DType::Float16) largest = Float16::kLargest;
  if (target == DType::BFloat16) largest = BFloat16::kLargest;
  if (target == DType::Float8E4M3FN) largest = Float8E4M3FN::kLargest;
  if (target == DType::Float8E5M2) largest = Float8E5M2::kLargest;
  const F32 high = splat<F32>(largest);
  each_vector<F32>(to, from, groups, [=](F32 v) { return min(max(v, -high), high); });
}

template <class V>
void non_zero(std::byte* to, const std::byte* from, size_t groups, DType /*target*/) {
  constexpr size_t kVectors = kGroup / kLanes<V>;
  for (; groups > 0; --groups, from += 16 * kVectors, to += kGroup) {
    Mask<V> masks[kVectors];
    for (size_t i = 0; i < kVectors; ++i) masks[i] = as<Mask<V>>(load<V>(from + 16 * i) != 0);
    store(to, pack_masks(masks) & 1);
  }
}

}  // namespace tensorlane::kernels::steps
