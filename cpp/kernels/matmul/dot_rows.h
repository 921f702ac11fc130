#pragma once

// Dot products of dense rows with one vector. A reader takes a step along a row: it loads two vectors' worth
// of elements, widening them in registers. Each place in a step has a sum of its own, and these are added as
// a balanced tree of neighbours at the end.

#include "kernels/matmul/staging.h"
#include "kernels/simd/constant.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels::dots {

using namespace simd;

template <class V>
struct Halves {
  V first;
  V second;
};

// The lanes of two vectors at even places, and those at odd places.
template <class V>
TL_INLINE Halves<V> unzip(V a, V b) {
  if constexpr (kLanes<V> == 4) {
    return {shuffle<0, 2, 4, 6>(a, b), shuffle<1, 3, 5, 7>(a, b)};
  } else {
    return {shuffle<0, 2>(a, b), shuffle<1, 3>(a, b)};
  }
}

template <class V>
TL_INLINE V add_neighbours(V a, V b) {
  const auto [even, odd] = unzip(a, b);
  return even + odd;
}

template <class Byte>
TL_INLINE I16 load_eight(const std::byte* from) {
  return __builtin_convertvector(load<Vec<Byte, 8>>(from), I16);
}

// A reader that unzips gives the elements at even places first, and wants the vector likewise.
template <class Sum, size_t StepBytes, bool Unzips>
struct Reader {
  using V = Sum;
  static constexpr size_t kStepBytes = StepBytes;
  static constexpr bool kUnzips = Unzips;
  TL_INLINE static V times(V a, V b) { return a * b; }
};

template <class V>
struct Plain : Reader<V, 32, false> {
  TL_INLINE static Halves<V> read(const std::byte* from) { return {load<V>(from), load<V>(from + 16)}; }
};

struct Bfloat16AsFloat : Reader<F32, 16, true> {
  TL_INLINE static Halves<F32> read(const std::byte* from) {
    const auto pairs = load<U32>(from);
    return {as<F32>(pairs << 16), as<F32>(pairs & constant<U32, 0xFFFF0000>)};
  }
};

// Builds the upper and lower halves of eight floats at once. All is exact, and no float32 subnormal arises,
// on which some processors are a hundred times slower.
struct Float16AsFloat : Reader<F32, 16, false> {
  TL_INLINE static Halves<F32> read(const std::byte* from) {
    const auto bits = load<U16>(from);
    const auto shifted = as<U16>(as<I16>(bits) >> 3);
    const U16 lower = bits << 13;
    // Adding 1 to an exponent of all zeros or all ones leaves its upper four bits clear.
    const U16 next_exponent = bits + constant<U16, 0x0400>;
    if (bitmask(as<I8>((next_exponent & constant<U16, 0x7800>) == 0)) == 0) [[likely]] {
      const U16 without_sign_copies = shifted & constant<U16, 0x8FFF>;
      const U16 upper = without_sign_copies + constant<U16, (127 - 15) << 7>;
      return {as<F32>(zip_low(lower, upper)), as<F32>(zip_high(lower, upper))};
    }
    // Built 2^112 times too large, infinity and NaN keep their exponent. A subnormal is read as the normal
    // number 2^emin (1 + f), less 2^emin.
    const auto is_subnormal = as<U16>((bits & constant<U16, 0x7C00>) == 0);
    const U16 upper = shifted | constant<U16, 0x7000> | (is_subnormal & constant<U16, 0x0080>);
    const U16 excess = upper & is_subnormal & constant<U16, 0xFF80>;
    return {(as<F32>(zip_low(lower, upper)) - as<F32>(zip_low(U16{}, excess))) * constant<F32, 0x1p-112F>,
            (as<F32>(zip_high(lower, upper)) - as<F32>(zip_high(U16{}, excess))) * constant<F32, 0x1p-112F>};
  }
};

template <class Byte>
struct ByteAsFloat : Reader<F32, 8, true> {
  TL_INLINE static Halves<F32> read(const std::byte* from) {
    const I16 pairs = load_eight<Byte>(from);
    return {to_float(dot_pairs(pairs, as<I16>(constant<I32, 1>))), to_float(as<I32>(pairs) >> 16)};
  }
};

template <class Byte>
struct ByteAsInt16 : Reader<U32, 16, false> {
  TL_INLINE static Halves<U32> read(const std::byte* from) {
    return {as<U32>(load_eight<Byte>(from)), as<U32>(load_eight<Byte>(from + 8))};
  }
  TL_INLINE static U32 times(U32 a, U32 b) { return as<U32>(dot_pairs(as<I16>(a), as<I16>(b))); }
};

// Older V8 hoists all loads of a step, and with more rows it then spills the sums.
inline constexpr size_t kRowsAtOnce = 3;
inline constexpr size_t kVectorStepBytes = 32;

struct Task {
  Plane rows;  // Each is read to the end of its last step.
  size_t count;
  const std::byte* vector;
  size_t steps;
  const std::byte* last_mask;  // Clears the floats of the last step that lie past the row's end.
  std::byte* sums;             // Added to.
};

// The rows that go together are a third of the task apart: three long streams, which prefetch well.
template <class R>
void add_dot_products(const Task& task) {
  using V = typename R::V;
  using T = Lane<V>;
  const size_t distance = divide_up(task.count, kRowsAtOnce);
  const size_t last = (task.steps - 1) * R::kStepBytes;
  for (size_t first = 0; first < distance; ++first) {
    const std::byte* rows[kRowsAtOnce];
    for (size_t r = 0; r < kRowsAtOnce; ++r)
      rows[r] = task.rows.at(std::min(first + r * distance, task.count - 1), 0);
    Halves<V> sums[kRowsAtOnce] = {};
    const std::byte* vector = task.vector;
    const auto step = [&](size_t at, auto clean) {
      const auto [first_factors, second_factors] = Plain<V>::read(vector);
      // A reader with a branch is not unrolled unasked, and its sums would then live in memory.
#pragma GCC unroll 3
      for (size_t r = 0; r < kRowsAtOnce; ++r) {
        const Halves<V> elements = clean(R::read(rows[r] + at));
        sums[r].first += R::times(elements.first, first_factors);
        sums[r].second += R::times(elements.second, second_factors);
      }
      vector += kVectorStepBytes;
    };
#pragma GCC unroll 1
    for (size_t at = 0; at != last; at += R::kStepBytes) step(at, [](Halves<V> v) { return v; });
    // The vector is padded with zeros, but what follows a row may be infinite.
    const Halves<U32> mask = Plain<U32>::read(task.last_mask);
    step(last, [&](Halves<V> v) -> Halves<V> {
      if constexpr (IntegerVec<V>) return v;
      return {as<V>(as<U32>(v.first) & mask.first), as<V>(as<U32>(v.second) & mask.second)};
    });

    V totals[kRowsAtOnce];
    for (size_t r = 0; r < kRowsAtOnce; ++r) {
      totals[r] = R::kUnzips ? sums[r].first + sums[r].second : add_neighbours(sums[r].first, sums[r].second);
    }
    totals[0] = add_neighbours(totals[0], totals[1]);
    totals[1] = add_neighbours(totals[2], totals[2]);
    if constexpr (kLanes<V> == 4) totals[0] = add_neighbours(totals[0], totals[1]);
    for (size_t r = 0; r < kRowsAtOnce; ++r) {
      const size_t row = first + r * distance;
      if (row < task.count) reinterpret_cast<T*>(task.sums)[row] += totals[r / kLanes<V>][r % kLanes<V>];
    }
  }
}

struct Kernel {
  void (*run)(const Task&);
  size_t step_bytes;
  bool unzips;
};

template <class R>
inline constexpr Kernel kKernel = {add_dot_products<R>, R::kStepBytes, R::kUnzips};

}  // namespace tensorlane::kernels::dots
