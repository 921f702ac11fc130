#pragma once

// 128-bit vectors, as compiler vector extensions: operators, comparisons and `v[i]` work on them directly.
// This file adds what has no operator. Each function is one wasm instruction, or natively a lane loop with
// the same result, so the native tests see the same bits.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#define TL_INLINE [[gnu::always_inline]] inline

// For a function among the kernels whose bytes matter more than its speed.
#ifdef __clang__
#define TL_SMALL [[clang::minsize]]
#else
#define TL_SMALL
#endif

namespace tensorlane::simd {

template <class T, int N>
struct VecOf {
  typedef T Type __attribute__((vector_size(N * sizeof(T))));  // NOLINT(modernize-use-using): GCC needs it.
};

template <class T, int N = 16 / sizeof(T)>
using Vec = typename VecOf<T, N>::Type;

using I8 = Vec<int8_t>;
using U8 = Vec<uint8_t>;
using I16 = Vec<int16_t>;
using U16 = Vec<uint16_t>;
using I32 = Vec<int32_t>;
using U32 = Vec<uint32_t>;
using I64 = Vec<int64_t>;
using U64 = Vec<uint64_t>;
using F32 = Vec<float>;
using F64 = Vec<double>;

template <class V>
using Lane = std::remove_cvref_t<decltype(std::declval<V>()[0])>;

template <class V>
inline constexpr int kLanes = sizeof(V) / sizeof(Lane<V>);

template <size_t Bytes>
using UIntOfSize = std::conditional_t<
    Bytes == 1, uint8_t,
    std::conditional_t<Bytes == 2, uint16_t, std::conditional_t<Bytes == 4, uint32_t, uint64_t>>>;

// The lanes of V as unsigned and as signed integers. A mask is all ones or all zeros in each lane.
template <class V>
using Bits = Vec<UIntOfSize<sizeof(Lane<V>)>>;
template <class V>
using Mask = Vec<std::make_signed_t<UIntOfSize<sizeof(Lane<V>)>>>;

template <class V>
concept FloatVec = std::is_floating_point_v<Lane<V>>;
template <class V>
concept IntegerVec = std::is_integral_v<Lane<V>>;

template <class To, class From>
TL_INLINE To as(From v) {
  return __builtin_bit_cast(To, v);
}

// Loads and stores need no alignment. V may be a scalar type too.
template <class V>
TL_INLINE V load(const void* from) {
  V v;
  std::memcpy(&v, from, sizeof(V));
  return v;
}

template <class V>
TL_INLINE void store(void* to, V v) {
  std::memcpy(to, &v, sizeof(V));
}

template <class V>
TL_INLINE V splat(Lane<V> value) {
  return value - V{};  // Not a sum, which would lose the sign of -0.
}

// Applies a scalar function to each lane, for what has no vector form.
template <class V, class Function, class... More>
TL_INLINE V each_lane(Function function, V v, More... more) {
  for (int i = 0; i < kLanes<V>; ++i) v[i] = static_cast<Lane<V>>(function(v[i], more[i]...));
  return v;
}

// Picks lanes of two vectors, numbered on from `a` into `b`.
template <int... Index, class V>
TL_INLINE V shuffle(V a, V b) {
  return __builtin_shufflevector(a, b, Index...);
}

template <int Half, class V, int... I>
TL_INLINE V zip(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  return shuffle<(Half * kLanes<V> / 2 + I / 2 + I % 2 * kLanes<V>)...>(a, b);
}

// a0 b0 a1 b1 ..., from the lower or the upper halves.
template <class V>
TL_INLINE V zip_low(V a, V b) {
  return zip<0>(a, b, std::make_integer_sequence<int, kLanes<V>>{});
}
template <class V>
TL_INLINE V zip_high(V a, V b) {
  return zip<1>(a, b, std::make_integer_sequence<int, kLanes<V>>{});
}

// Transposes a square of kLanes<V> rows in place.
template <class V>
TL_INLINE void transpose(V* rows) {
  constexpr int kCount = kLanes<V>;
#pragma GCC unroll 4
  for (int round = 1; round < kCount; round *= 2) {
    V next[kCount];
#pragma GCC unroll 8
    for (int i = 0; i < kCount / 2; ++i) {
      next[2 * i] = zip_low(rows[i], rows[i + kCount / 2]);
      next[2 * i + 1] = zip_high(rows[i], rows[i + kCount / 2]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) rows[i] = next[i];
  }
}

template <class V>
using Wider =
    Vec<std::conditional_t<std::is_signed_v<Lane<V>>, std::make_signed_t<UIntOfSize<2 * sizeof(Lane<V>)>>,
                           UIntOfSize<2 * sizeof(Lane<V>)>>>;

template <int Half, class To, class V, int... I>
TL_INLINE To convert_half(V v, std::integer_sequence<int, I...> /*lanes*/) {
  return __builtin_convertvector(__builtin_shufflevector(v, v, (Half * kLanes<To> + I)...), To);
}

// The lower or upper half, converted to lanes twice as wide.
template <class V, class To = Wider<V>>
TL_INLINE To widen_low(V v) {
  return convert_half<0, To>(v, std::make_integer_sequence<int, kLanes<To>>{});
}
template <class V, class To = Wider<V>>
TL_INLINE To widen_high(V v) {
  return convert_half<1, To>(v, std::make_integer_sequence<int, kLanes<To>>{});
}

TL_INLINE F32 to_float(I32 v) { return __builtin_convertvector(v, F32); }

// Two float64 vectors, rounded to one of float32.
TL_INLINE F32 demote(F64 low, F64 high) {
#ifdef __wasm_simd128__
  return as<F32>(shuffle<0, 2>(as<U64>(wasm_f32x4_demote_f64x2_zero(as<v128_t>(low))),
                               as<U64>(wasm_f32x4_demote_f64x2_zero(as<v128_t>(high)))));
#else
  return __builtin_convertvector(__builtin_shufflevector(low, high, 0, 1, 2, 3), F32);
#endif
}

// Truncates and saturates, with NaN as 0.
template <class To, class From>
TL_INLINE To saturating_cast(From value) {
  constexpr To kTopBit = std::numeric_limits<To>::max() / 2 + 1;
  constexpr From kPastHighest = From{2} * static_cast<From>(kTopBit);
  if (value >= kPastHighest) return std::numeric_limits<To>::max();
  if (value > static_cast<From>(std::numeric_limits<To>::min())) return static_cast<To>(value);
  return std::isnan(value) ? To{0} : std::numeric_limits<To>::min();
}

template <class V, class M>
TL_INLINE V select(M mask, V if_set, V if_clear) {
  return as<V>((as<U64>(mask) & as<U64>(if_set)) | (~as<U64>(mask) & as<U64>(if_clear)));
}

template <FloatVec V>
TL_INLINE V copysign(V magnitude, V sign) {
  return select(splat<V>(-0.0F), sign, magnitude);
}

#ifdef __wasm_simd128__
#define TL_FLOAT_OP(name, instruction, lane_function)                             \
  template <FloatVec V, class... More>                                            \
  TL_INLINE V name(V v, More... more) {                                           \
    if constexpr (kLanes<V> == 4) {                                               \
      return as<V>(wasm_f32x4_##instruction(as<v128_t>(v), as<v128_t>(more)...)); \
    } else {                                                                      \
      return as<V>(wasm_f64x2_##instruction(as<v128_t>(v), as<v128_t>(more)...)); \
    }                                                                             \
  }
#else
#define TL_FLOAT_OP(name, instruction, lane_function)                            \
  template <FloatVec V, class... More>                                           \
  TL_INLINE V name(V v, More... more) {                                          \
    return each_lane([](auto... x) { return lane_function(x...); }, v, more...); \
  }
#endif

template <class T>
T lane_minimum(T a, T b) {
  return a < b || std::isnan(a) || (a == b && std::signbit(a)) ? a : b;
}
template <class T>
T lane_maximum(T a, T b) {
  return -lane_minimum(-a, -b);
}

TL_FLOAT_OP(abs, abs, std::abs)
TL_FLOAT_OP(sqrt, sqrt, std::sqrt)
TL_FLOAT_OP(floor, floor, std::floor)
TL_FLOAT_OP(ceil, ceil, std::ceil)
TL_FLOAT_OP(trunc, trunc, std::trunc)
TL_FLOAT_OP(nearest, nearest, std::nearbyint)  // Halves go to even.
// IEEE 754's minimum and maximum: a NaN wins, and -0 is below 0. On x86 they take about eight instructions.
TL_FLOAT_OP(minimum, min, lane_minimum)
TL_FLOAT_OP(maximum, max, lane_maximum)
// As std::min and std::max, one instruction everywhere: if either is NaN, the result is the first.
TL_FLOAT_OP(min, pmin, std::min)
TL_FLOAT_OP(max, pmax, std::max)
#undef TL_FLOAT_OP

template <IntegerVec V>
TL_INLINE V min(V a, V b) {
  return b < a ? b : a;
}
template <IntegerVec V>
TL_INLINE V max(V a, V b) {
  return a < b ? b : a;
}
template <IntegerVec V>
TL_INLINE V minimum(V a, V b) {
  return min(a, b);
}
template <IntegerVec V>
TL_INLINE V maximum(V a, V b) {
  return max(a, b);
}

// Whether any bit is set.
template <class V>
TL_INLINE bool any(V v) {
#ifdef __wasm_simd128__
  return wasm_v128_any_true(as<v128_t>(v));
#else
  return (as<U64>(v)[0] | as<U64>(v)[1]) != 0;
#endif
}

// The top bit of each lane, with lane 0 lowest.
template <class V>
TL_INLINE uint32_t bitmask(V v) {
#ifdef __wasm_simd128__
  if constexpr (kLanes<V> == 16) return wasm_i8x16_bitmask(as<v128_t>(v));
  if constexpr (kLanes<V> == 8) return wasm_i16x8_bitmask(as<v128_t>(v));
  if constexpr (kLanes<V> == 4) return wasm_i32x4_bitmask(as<v128_t>(v));
  return wasm_i64x2_bitmask(as<v128_t>(v));
#else
  uint32_t bits = 0;
  for (int i = 0; i < kLanes<V>; ++i) bits |= static_cast<uint32_t>(as<Mask<V>>(v)[i] < 0) << i;
  return bits;
#endif
}

// Truncates and saturates, with NaN as 0.
TL_INLINE I32 to_int(F32 v) {
#ifdef __wasm_simd128__
  return as<I32>(wasm_i32x4_trunc_sat_f32x4(as<v128_t>(v)));
#else
  I32 result{};
  for (int i = 0; i < 4; ++i) result[i] = saturating_cast<int32_t>(v[i]);
  return result;
#endif
}

// Two vectors of I32 or I16 as one with lanes half as wide, saturated to the range of To's lanes.
template <class To, class V>
TL_INLINE To narrow(V low, V high) {
  static_assert(kLanes<To> == 2 * kLanes<V> && std::is_signed_v<Lane<V>> && kLanes<V> > 2);
#ifdef __wasm_simd128__
  const auto a = as<v128_t>(low);
  const auto b = as<v128_t>(high);
  if constexpr (std::is_same_v<To, I16>) return as<To>(wasm_i16x8_narrow_i32x4(a, b));
  if constexpr (std::is_same_v<To, U16>) return as<To>(wasm_u16x8_narrow_i32x4(a, b));
  if constexpr (std::is_same_v<To, I8>) return as<To>(wasm_i8x16_narrow_i16x8(a, b));
  return as<To>(wasm_u8x16_narrow_i16x8(a, b));
#else
  using Limits = std::numeric_limits<Lane<To>>;
  To result{};
  for (int i = 0; i < kLanes<To>; ++i) {
    const Lane<V> value = i < kLanes<V> ? low[i] : high[i - kLanes<V>];
    result[i] = static_cast<Lane<To>>(std::clamp<Lane<V>>(value, Limits::min(), Limits::max()));
  }
  return result;
#endif
}

// a0 b0 + a1 b1, a2 b2 + a3 b3, ...
TL_INLINE I32 dot_pairs(I16 a, I16 b) {
#ifdef __wasm_simd128__
  return as<I32>(wasm_i32x4_dot_i16x8(as<v128_t>(a), as<v128_t>(b)));
#else
  I32 result{};
  for (int i = 0; i < 4; ++i) {
    result[i] = static_cast<int32_t>(int64_t{a[2 * i]} * b[2 * i] + int64_t{a[2 * i + 1]} * b[2 * i + 1]);
  }
  return result;
#endif
}

// How many bits of each byte are set.
TL_INLINE U8 count_bits(U8 v) {
#ifdef __wasm_simd128__
  return as<U8>(wasm_i8x16_popcnt(as<v128_t>(v)));
#else
  return each_lane([](uint8_t bits) { return std::popcount(bits); }, v);
#endif
}

// table[index] in each byte, or 0 where the index is past 15.
TL_INLINE U8 swizzle(U8 table, U8 index) {
#ifdef __wasm_simd128__
  return as<U8>(wasm_i8x16_swizzle(as<v128_t>(table), as<v128_t>(index)));
#else
  return each_lane([&](uint8_t i) { return i < 16 ? table[i] : 0; }, index);
#endif
}

// Sixteen lanes of masks, 16 / kLanes<V> vectors of them, as one mask of bytes.
template <class V>
TL_INLINE I8 pack_masks(const V* masks) {
  if constexpr (kLanes<V> == 16) {
    return as<I8>(masks[0]);
  } else if constexpr (kLanes<V> == 8) {
    return narrow<I8>(as<I16>(masks[0]), as<I16>(masks[1]));
  } else if constexpr (kLanes<V> == 4) {
    return narrow<I8>(narrow<I16>(as<I32>(masks[0]), as<I32>(masks[1])),
                      narrow<I16>(as<I32>(masks[2]), as<I32>(masks[3])));
  } else {
    I32 halved[4];
    for (int i = 0; i < 4; ++i)
      halved[i] = shuffle<0, 2, 4, 6>(as<I32>(masks[2 * i]), as<I32>(masks[2 * i + 1]));
    return pack_masks(halved);
  }
}

}  // namespace tensorlane::simd
