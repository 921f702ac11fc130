#include "kernels/reduce/fold.h"

#include "kernels/convert/convert.h"
#include "kernels/simd/constant.h"
#include "kernels/simd/nan.h"
#include "kernels/simd/opaque.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// The vectors that make a group.
template <class V>
constexpr size_t kVectors = kGroup / kLanes<V>;

template <class V>
struct Sum {
  using Vector = V;
  static constexpr Lane<V> kIdentity = 0;
  TL_INLINE static V combine(V total, V value) { return total + value; }
};

template <class V>
struct Product {
  using Vector = V;
  static constexpr Lane<V> kIdentity = 1;
  TL_INLINE static V combine(V total, V value) { return total * value; }
};

struct SquaredDeviations : Sum<F64> {
  TL_INLINE static F64 term(F64 value, F64 center) { return (value - center) * (value - center); }
};

template <class V, bool Highest>
struct Extreme {
  using Vector = V;
  using Limits = std::numeric_limits<Lane<V>>;
  static constexpr Lane<V> kBottom = FloatVec<V> ? -Limits::infinity() : Limits::min();
  static constexpr Lane<V> kTop = FloatVec<V> ? Limits::infinity() : Limits::max();
  static constexpr Lane<V> kIdentity = Highest ? kBottom : kTop;

  // The bits of the total change only for a value that beats it. min and max keep a total that is NaN but
  // drop such a value, so that sets all bits, which is a NaN too.
  TL_INLINE static V combine(V total, V value) {
    const V best = Highest ? max(total, value) : min(total, value);
    if constexpr (FloatVec<V>) return as<V>(as<Mask<V>>(best) | nan_lanes(value));
    return best;
  }
};

template <class Op>
concept Centered = requires { &Op::term; };

template <class Op, class V>
TL_INLINE V load_term(const std::byte* from, V center) {
  if constexpr (Centered<Op>) return Op::term(load<V>(from), center);
  return load<V>(from);
}

// Set in the lanes of a group from `first` on.
template <class V>
TL_INLINE Mask<V> lanes_from(size_t first, size_t vector) {
  using Index = Lane<Mask<V>>;
  Mask<V> lanes{};
  for (size_t i = 0, lane = vector * kLanes<V>; i < kLanes<V>; ++i, ++lane)
    lanes[i] = static_cast<Index>(lane);
  return as<Mask<V>>(lanes >= static_cast<Index>(first));
}

template <class Op, class V>
TL_INLINE Lane<V> join_chains(V* chains) {
  constexpr size_t kLeft = std::max(4, kLanes<V>);
  constexpr size_t kLeftVectors = kLeft / kLanes<V>;
  for (size_t i = kLeftVectors; i < kVectors<V>; ++i)
    chains[i % kLeftVectors] = Op::combine(chains[i % kLeftVectors], chains[i]);
  V total = chains[0];
  for (size_t i = 1; i < kLeft; ++i)
    total = Op::combine(total, splat<V>(chains[i / kLanes<V>][i % kLanes<V>]));
  return total[0];
}

// Calls function(values, length, row, offset of the entry) for each block, in the order of memory.
template <class T, class Function>
TL_INLINE void for_each_block(const FoldRun& run, Function function) {
  const size_t last_start = (run.columns - 1) / kLongestLine * kLongestLine;
  const std::byte* line = run.values;
  for (size_t row = 0, start = 0, entry = 0; row < run.rows; entry += sizeof(T)) {
    const bool is_last = start == last_start;
    function(line + start * sizeof(T), is_last ? run.columns - last_start : kLongestLine, row, entry);
    start += kLongestLine;
    if (!is_last) continue;
    start = 0;
    line += run.row_stride;
    ++row;
  }
}

// The four chains of a float32 sum would wait for their own additions, so two rows are summed side by side.
template <class Op>
constexpr size_t kRowsAtOnce = std::is_same_v<Op, Sum<F32>> ? 2 : 1;

template <class Op, class V = typename Op::Vector>
void fold_along(const FoldRun& shared) {
  using T = Lane<V>;
  constexpr size_t kGroupBytes = kGroup * sizeof(T);
  constexpr size_t kRows = kRowsAtOnce<Op>;
  FoldRun run = shared;  // Stores cannot alias a copy.
  // A row's partner is half the run away. The middle one of an odd number is summed twice.
  run.rows = divide_up(shared.rows, kRows);
  const size_t rows_apart = shared.rows - run.rows;
  const ptrdiff_t values_apart = static_cast<ptrdiff_t>(rows_apart) * run.row_stride;
  const size_t entries_apart = rows_apart * blocks_in(run.columns) * sizeof(T);
  const auto in_row = [&](size_t r, const std::byte* first) {
    return r == 0 ? first : opaque(first + values_apart);
  };

  Mask<V> leftovers[kVectors<V>];
  for (size_t i = 0; i < kVectors<V>; ++i) leftovers[i] = lanes_from<V>(kGroup - run.columns % kGroup, i);
  for_each_block<T>(run, [&](const std::byte* block, size_t length, size_t row, size_t entry) {
    const V center = Centered<Op> ? splat<V>(load<T>(run.centers + row * sizeof(T))) : V{};
    V chains[kRows][kVectors<V>];
    const auto update = [&](const std::byte* group, auto next) {
      for (size_t r = 0; r < kRows; ++r) {
        const std::byte* from = in_row(r, group);
        for (size_t i = 0; i < kVectors<V>; ++i)
          chains[r][i] = next(i, chains[r][i], load_term<Op>(from + 16 * i, center));
      }
    };
    for (auto& of_row : chains) {
      for (V& chain : of_row) chain = constant<V, Op::kIdentity>;
    }
    const std::byte* last_group = block + length * sizeof(T) - kGroupBytes;
    if (length % kGroup != 0)
      update(last_group, [&](size_t i, V chain, V term) { return select(leftovers[i], term, chain); });
#pragma GCC unroll 1
    for (const std::byte* group = block; group <= last_group; group += kGroupBytes)
      update(group, [](size_t /*i*/, V chain, V term) { return Op::combine(chain, term); });
    for (size_t r = 0; r < kRows; ++r)
      store(run.totals + entry + r * entries_apart, join_chains<Op>(chains[r]));
  });
}

// Takes the columns in strips of up to four vectors, whose totals stay in registers.
template <class Op, bool Finds, class V = typename Op::Vector>
void fold_across(const FoldRun& run) {
  constexpr size_t kStrip = std::min<size_t>(kVectors<V>, 4);
  const auto [values, row_stride, rows, columns, totals, centers, positions, rows_before] = run;
  // The last strip may overlap the one before, so it starts from a copy of its totals.
  const size_t last = columns * sizeof(Lane<V>) - 16 * kStrip;
  std::byte last_totals[16 * kStrip];
  if (rows_before > 0) std::memcpy(last_totals, totals + last, sizeof last_totals);
  const I32 first_row = splat<I32>(~static_cast<int32_t>(rows_before));

  for (size_t at = 0;; at = std::min(at + 16 * kStrip, last)) {
    V chains[kStrip];
    V center[kStrip] = {};
    I32 found[kStrip];  // The last row that changed each total, with its bits inverted, which saves a step.
    for (size_t i = 0; i < kStrip; ++i) {
      chains[i] = constant<V, Op::kIdentity>;
      found[i] = ~I32{};
      if constexpr (Centered<Op>) center[i] = load<V>(centers + at + 16 * i);
    }
    if (rows_before > 0) {
      const std::byte* before = at == last ? last_totals : totals + at;
      for (size_t i = 0; i < kStrip; ++i) {
        chains[i] = load<V>(before + 16 * i);
        if constexpr (Finds) found[i] = ~load<I32>(positions + at + 16 * i);
      }
    }
    const std::byte* strip = values + at;
    I32 this_row = first_row;
#pragma GCC unroll 1
    for (size_t left = rows; left > 0; --left, strip += row_stride, this_row -= 1) {
      for (size_t i = 0; i < kStrip; ++i) {
        const V total = Op::combine(chains[i], load_term<Op>(strip + 16 * i, center[i]));
        if constexpr (Finds) {
          const I32 unchanged = as<I32>(as<Mask<V>>(total) == as<Mask<V>>(chains[i]));
          found[i] = min(found[i], this_row | unchanged);
        }
        chains[i] = total;
      }
    }
    for (size_t i = 0; i < kStrip; ++i) {
      store(totals + at + 16 * i, chains[i]);
      if constexpr (Finds) store(positions + at + 16 * i, ~found[i]);
    }
    if (at == last) return;
  }
}

// A NaN among the values means that the total is one, so any NaN is a match.
template <class V>
void find_along(const FoldRun& shared) {
  using T = Lane<V>;
  const FoldRun run = shared;
  for_each_block<T>(run, [&](const std::byte* block, size_t length, size_t /*row*/, size_t entry) {
    const V total = splat<V>(load<T>(run.totals + entry));
    for (size_t at = 0;; at = std::min(at + kGroup, length - kGroup)) {
      Mask<V> matches[kVectors<V>];
      for (size_t i = 0; i < kVectors<V>; ++i) {
        const V value = load<V>(block + at * sizeof(T) + 16 * i);
        matches[i] = as<Mask<V>>(value == total) | nan_lanes(value);
      }
      const uint32_t lanes = bitmask(pack_masks(matches));
      // The second test ends the search if another thread has changed the values meanwhile.
      if (lanes == 0 && at != length - kGroup) continue;
      return store(run.positions + entry, static_cast<int32_t>(at + std::countr_zero(lanes) % kGroup));
    }
  });
}

template <class Op>
constexpr FoldKernels kKernels = {fold_along<Op>, fold_across<Op, false>};

template <class V, bool Highest>
constexpr FoldKernels kFindingKernels = {
    fold_along<Extreme<V, Highest>>, fold_across<Extreme<V, Highest>, false>,
    find_along<std::conditional_t<FloatVec<V>, V, Bits<V>>>, fold_across<Extreme<V, Highest>, true>};

template <bool Highest>
FoldKernels extreme_kernels(DType dtype) {
  switch (dtype) {
    case DType::UInt8:
      return kKernels<Extreme<U8, Highest>>;
    case DType::Int32:
      return kFindingKernels<I32, Highest>;
    case DType::Int64:
      return kFindingKernels<I64, Highest>;
    case DType::UInt64:
      return kFindingKernels<U64, Highest>;
    case DType::Float32:
      return kFindingKernels<F32, Highest>;
    case DType::Float64:
      return kFindingKernels<F64, Highest>;
    default:
      __builtin_trap();
  }
}

// Integers wrap, so their sign does not matter.
template <template <class> class Op>
FoldKernels arithmetic_kernels(DType dtype) {
  if (!is_float(dtype)) return kKernels<Op<U64>>;
  return dtype == DType::Float32 ? kKernels<Op<F32>> : kKernels<Op<F64>>;
}

}  // namespace

FoldKernels fold_kernels(Fold fold, DType dtype) {
  switch (fold) {
    case Fold::Sum:
      return dtype == DType::Int32 ? kKernels<Sum<U32>> : arithmetic_kernels<Sum>(dtype);
    case Fold::Product:
      return arithmetic_kernels<Product>(dtype);
    case Fold::Min:
      return extreme_kernels<false>(dtype);
    case Fold::Max:
      return extreme_kernels<true>(dtype);
    default:
      return kKernels<SquaredDeviations>;
  }
}

}  // namespace tensorlane::kernels
