// A hybrid radix sort. A run is first surveyed for the bits in which its items differ. If those bits make two
// digits, or a few and the run fits the cache, it is sorted from the lowest digit up. Otherwise it is split
// by its highest digit, and each part is surveyed anew. Short runs are ranked by comparing all pairs. No
// branch depends on the order of two items, and an item is moved a bounded number of times.

#include "kernels/sort/radix_sort.h"

#include "kernels/simd/opaque.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

constexpr int kWidestDigit = 11;
constexpr int kMostLowPasses = 4;
constexpr size_t kCachedBytes = 192 << 10;
constexpr size_t kDigitBlock = 256;
constexpr size_t kItemsAtOnce = 8;

// Nested splits share out at most 64 bits, and the innermost sort needs one more table.
static_assert(kRadixCounters >= (64 / kWidestDigit + 2) << kWidestDigit);

template <class T>
constexpr size_t kShortRun = 256 / sizeof(T);

// An item goes after all that are smaller, and after its equals that came before. `to` may be `from`.
// In wasm, memcpy is a call into the engine, which would cost more than sorting a few items.
template <class T>
[[gnu::noinline, clang::no_builtin("memcpy", "memset")]] void rank_sort(T* to, const T* from, size_t count) {
  using V = Vec<T>;
  constexpr size_t kVectors = 4;
  constexpr size_t kBlock = kVectors * kLanes<V>;
  T items[kShortRun<T>];
  T ranks[kShortRun<T>];
  uint8_t taken[kShortRun<T>];
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i) {
    items[i] = from[i];
    taken[i] = 0;
  }
#pragma GCC unroll 1
  for (size_t first = 0; first < count; first += kBlock) {
    V smaller[kVectors] = {};
#pragma GCC unroll 1
    for (size_t j = 0; j < count; ++j) {
      for (size_t v = 0; v < kVectors; ++v) {
        smaller[v] -= as<V>(splat<V>(items[j]) < load<V>(items + first + v * kLanes<V>));
      }
    }
    for (size_t v = 0; v < kVectors; ++v) store(ranks + first + v * kLanes<V>, smaller[v]);
  }
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i) {
    const auto rank = static_cast<size_t>(ranks[i]);
    to[rank + taken[rank]++] = items[i];
  }
}

// Replaces each counter with the sum of those before it. `count` is a multiple of 4.
void start_offsets(uint32_t* counters, size_t count) {
  U32 carried{};
#pragma GCC unroll 1
  for (uint32_t* at = counters; at != counters + count; at += 4) {
    const auto own = load<U32>(at);
    U32 through = own + as<U32>(as<U64>(own) << 32);
    through += as<U32>(shuffle<0, 2>(U64{}, as<U64>(shuffle<1, 1, 1, 1>(through, through)))) + carried;
    store(at, through - own);
    carried = shuffle<3, 3, 3, 3>(through, through);
  }
}

template <class T>
class RadixSorter {
 public:
  explicit RadixSorter(int payload_bits) : payload_bits_(payload_bits) {}

  // Leaves the sorted run at `target`, which is `items` or `spare`.
  void sort(T* items, T* spare, T* target, size_t count, uint32_t* counters) const {
    if (count <= kShortRun<T>) return rank_sort(target, items, count);
    if (!std::is_sorted(items, items + count)) {
      const Spread spread = survey(items, count);
      const int bits = spread.end_bit - spread.first_bit;
      // Wider digits would spend more on their counters than on the items.
      const int magnitude = std::bit_width(count);
      const int widest = std::clamp(magnitude, 8, kWidestDigit);
      const int passes = (bits + widest - 1) / widest;
      if (passes > 2 && (passes > kMostLowPasses || count * sizeof(T) > kCachedBytes)) {
        return split(items, spare, target, count, counters, spread, std::min(magnitude - 2, kWidestDigit));
      }
      const int width = std::max((bits + passes - 1) / passes, 2);
      for (int shift = spread.first_bit; shift < spread.end_bit; shift += width) {
        distribute(spare, items, count, counters, {spread.base, shift, width});
        std::swap(items, spare);
      }
    }
    if (items != target) std::memcpy(target, items, count * sizeof(T));
  }

 private:
  using Unsigned = std::make_unsigned_t<T>;

  // With `base` taken off, the items differ only in the bits from `first_bit` up to `end_bit`.
  struct Spread {
    Unsigned base;
    int first_bit;
    int end_bit;
  };

  struct Digit {
    Unsigned base;
    int shift;
    int width;

    size_t values() const { return size_t{1} << width; }
  };

  // Counts each item under its digit, and if `Moves` puts it at the place that its counter held. Digits are
  // cut out a block at a time and as vectors, which halves the instructions of the scalar loop.
  template <bool Moves>
  TL_INLINE static void count_items(T* to, const T* items, size_t count, uint32_t* counters, Digit digit) {
    uint32_t offsets[kDigitBlock];
    for (const T* const end = items + count; items != end;) {
      const size_t block = std::min<size_t>(end - items, kDigitBlock);
      find_counters(offsets, items, block, digit);
      const uint32_t* offset = offsets;
#pragma GCC unroll 1
      for (const T* stop = items + block / kItemsAtOnce * kItemsAtOnce; items != stop;
           items += kItemsAtOnce, offset += kItemsAtOnce) {
        count_group<Moves, kItemsAtOnce>(to, items, offset, counters);
      }
#pragma GCC unroll 1
      for (; offset != offsets + block; ++items, ++offset) count_group<Moves, 1>(to, items, offset, counters);
    }
  }

  // In three stages, which is faster than item by item: no counter is loaded right after an item is stored.
  template <bool Moves, size_t Count>
  TL_INLINE static void count_group(T* to, const T* items, const uint32_t* offsets, uint32_t* counters) {
    uint32_t* own[Count];
    uint32_t places[Count];
    for (size_t i = 0; i < Count; ++i) {
      own[i] = reinterpret_cast<uint32_t*>(reinterpret_cast<std::byte*>(counters) + opaque(offsets[i]));
    }
    for (size_t i = 0; i < Count; ++i) places[i] = (*own[i])++;
    if constexpr (Moves) {
      for (size_t i = 0; i < Count; ++i) to[places[i]] = items[i];
    }
  }

  // In bytes.
  [[gnu::noinline]] static void find_counters(uint32_t* offsets, const T* items, size_t count, Digit digit) {
    using V = Vec<Unsigned>;
    const auto mask = static_cast<uint32_t>(digit.values() - 1);
    const auto shifted = [&](const T* from) { return as<U32>((load<V>(from) - digit.base) >> digit.shift); };
    const T* const end = items + count;
#pragma GCC unroll 1
    for (; end - items >= 4; items += 4, offsets += 4) {
      U32 digits = shifted(items);
      if constexpr (sizeof(T) == 8) digits = shuffle<0, 2, 4, 6>(digits, shifted(items + 2));
      store(offsets, (digits & mask) << 2);
    }
#pragma GCC unroll 1
    for (; items != end; ++items) *offsets++ = ((*items - digit.base) >> digit.shift & mask) << 2;
  }

  Spread survey(const T* items, size_t count) const {
    using V = Vec<T>;
    const V last = load<V>(items + count - kLanes<V>);
    const V sample = splat<V>(items[0]);
    V lows = last;
    V highs = last;
    V changes = last ^ sample;
#pragma GCC unroll 1
    for (size_t i = 0; i + kLanes<V> < count; i += kLanes<V>) {
      const V v = load<V>(items + i);
      lows = min(lows, v);
      highs = max(highs, v);
      changes |= v ^ sample;
    }
    T low = lows[0];
    T high = highs[0];
    Unsigned changed = 0;
    for (int lane = 0; lane < kLanes<V>; ++lane) {
      low = std::min<T>(low, lows[lane]);
      high = std::max<T>(high, highs[lane]);
      changed |= changes[lane];
    }
    const Unsigned key_mask = ~Unsigned{0} << payload_bits_;
    const Unsigned base = low & key_mask;
    return {base, std::countr_zero<Unsigned>(changed & key_mask),
            static_cast<int>(std::bit_width<Unsigned>(high - base))};
  }

  // A stable counting sort by one digit. Each counter is left at the end of its items.
  [[gnu::noinline]] static void distribute(T* to, const T* from, size_t count, uint32_t* counters,
                                           Digit digit) {
    std::memset(counters, 0, digit.values() * sizeof(uint32_t));
    count_items<false>(to, from, count, counters, digit);
    start_offsets(counters, digit.values());
    count_items<true>(to, from, count, counters, digit);
  }

  void split(T* items, T* spare, T* target, size_t count, uint32_t* counters, Spread spread,
             int width) const {
    const Digit digit{spread.base, spread.end_bit - width, width};
    distribute(spare, items, count, counters, digit);
    size_t begin = 0;
    for (size_t value = 0; value < digit.values(); ++value) {
      const size_t end = counters[value];
      if (end > begin)
        sort(spare + begin, items + begin, target + begin, end - begin, counters + digit.values());
      begin = end;
    }
  }

  int payload_bits_;
};

}  // namespace

void radix_sort(int32_t* items, int32_t* spare, size_t count, uint32_t* counters) {
  RadixSorter<int32_t>(0).sort(items, spare, items, count, counters);
}

void radix_sort(int64_t* items, int64_t* spare, size_t count, uint32_t* counters, int payload_bits) {
  RadixSorter<int64_t>(payload_bits).sort(items, spare, items, count, counters);
}

}  // namespace tensorlane::kernels
